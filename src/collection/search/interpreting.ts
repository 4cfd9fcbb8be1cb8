import { type INTERPRET, type Interpretation, interpret } from '../../conversation/interpret/interpret.ts';
import type { CallOptions } from '../../core/call.ts';
import { mapPaced } from '../../core/paced.ts';
import { questionText } from '../../core/question.ts';
import type { Where } from '../../store/store.ts';
import { type Collection, loadEmbedder } from '../collection.ts';
import { loadBoilerplateRemover } from '../indexing/boilerplate.ts';
import { corpusOf, readCorpus } from './corpus.ts';
import type { Question } from './questions.ts';

export interface InterpretOptions {
  /**
   * "message", the default, finds the questions in a message, and mends their typos and acronyms. "words" mends them in
   * the message as a whole, and "off" searches for it as typed.
   */
  readonly interpret?: (typeof INTERPRET)[number];
}

type Options = InterpretOptions & CallOptions & { readonly where?: Where };

/** Undefined for a question that is searched as it is. The question must be valid. */
export async function interpretQuestion(
  collection: Collection,
  question: Question,
  options: Options,
): Promise<Interpretation | undefined> {
  return (await interpretQuestions(collection, [question], options))[0];
}

export async function interpretQuestions(
  collection: Collection,
  questions: readonly Question[],
  options: Options,
): Promise<(Interpretation | undefined)[]> {
  const { interpret: depth, where, signal } = options;
  if (depth === 'off' || !(await loadEmbedder(collection))) return questions.map(() => undefined);
  const remove = await loadBoilerplateRemover(collection);
  const corpus = await (questions.length > 1 ? readCorpus : corpusOf)(collection, where, { signal });
  return mapPaced(questions, async (question) => {
    // A vector stands for the question as it was asked.
    const text = typeof question === 'object' && question.vector ? '' : remove(questionText(question)!).trim();
    if (text === '') return undefined;
    const found = await interpret(text, corpus, depth);
    return found.steps.length + found.warnings.length > 0 || found.parts[0]!.chances > 1 ? found : undefined;
  });
}
