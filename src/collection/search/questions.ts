import type { CallOptions } from '../../core/call.ts';
import { GroundwireError } from '../../core/errors.ts';
import { checkLimit } from '../../core/limits.ts';
import { demandQuestion, type Question, questionText } from '../../core/question.ts';
import { demand } from '../../core/validate.ts';
import { validateVector } from '../../guard/validate.ts';
import { type Collection, loadEmbedder, loadIndexSettings } from '../collection.ts';
import { loadBoilerplateRemover } from '../indexing/boilerplate.ts';

export type { Question };

export interface EmbeddedQuestion {
  /** Without boilerplate. */
  readonly text?: string;
  /** As given or embedded: neither repaired nor normalised. */
  readonly vector: ArrayLike<number>;
}

export function validateQuestion(collection: Pick<Collection, 'options'>, question: Question): void {
  demandQuestion(question);
  const text = questionText(question);
  const hasVector = typeof question === 'object' && question.vector !== undefined;
  if (!hasVector && text!.trim() === '') throw new GroundwireError('INVALID_INPUT', 'The question is blank.');
  checkLimit('maxQuestionLength', text?.length ?? 0, 'the question', collection.options.limits);
}

export function validateQuestions(collection: Collection, questions: readonly Question[]): void {
  demand(Array.isArray(questions), 'The questions', 'a list', questions, 'INVALID_INPUT');
  for (const question of questions) validateQuestion(collection, question);
}

/** The questions must be valid. Their vectors are checked here, where the index's dimensions are known. */
export async function embedQuestions(
  collection: Collection,
  questions: readonly Question[],
  options: CallOptions,
): Promise<EmbeddedQuestion[]> {
  const remove = await loadBoilerplateRemover(collection);
  const parts = questions.map((question) => {
    const text = questionText(question)?.trim();
    // A question that is all boilerplate is about the boilerplate.
    const bare = text ? remove(text).trim() || text : undefined;
    return { text: bare, vector: typeof question === 'string' ? undefined : question.vector };
  });
  const texts = parts.flatMap(({ text, vector }) => (vector ? [] : text!));
  const embedder = texts.length > 0 ? await loadEmbedder(collection) : undefined;
  if (texts.length > 0 && !embedder) {
    const message =
      'This index holds vectors that were given to it. Give the question as a vector, or name their embedder.';
    throw new GroundwireError('INVALID_INPUT', message);
  }
  const vectors = (await embedder?.embed(texts, { ...options, kind: 'question' })) ?? [];
  const dimensions = (await loadIndexSettings(collection))?.dimensions;
  let used = 0;
  return parts.map(({ text, vector = vectors[used++]! }, index) => {
    validateVector(vector, questions.length > 1 ? `question ${index + 1}` : 'the question', { dimensions });
    return { text, vector };
  });
}
