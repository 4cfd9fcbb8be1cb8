import { type INTERPRET, type Interpretation, interpret } from '../../conversation/interpret/interpret.ts';
import type { CallOptions } from '../../core/call.ts';
import { questionText } from '../../core/question.ts';
import type { Where } from '../../store/store.ts';
import { type Collection, loadEmbedder } from '../collection.ts';
import { loadBoilerplateRemover } from '../indexing/boilerplate.ts';
import { corpusOf } from './corpus.ts';
import type { Question } from './questions.ts';

export interface InterpretOptions {
  /**
   * "message", the default, finds the questions in a message, and mends their typos and acronyms. "words" mends them in
   * the message as a whole, and "off" searches for it as typed.
   */
  readonly interpret?: (typeof INTERPRET)[number];
}

/** Undefined for a question that is searched as it is. The question must be valid. */
export async function interpretQuestion(
  collection: Collection,
  question: Question,
  options: InterpretOptions & CallOptions & { readonly where?: Where },
): Promise<Interpretation | undefined> {
  // A vector stands for the question as it was asked.
  const hasVector = typeof question === 'object' && question.vector !== undefined;
  if (hasVector || options.interpret === 'off' || !(await loadEmbedder(collection))) return undefined;
  const text = (await loadBoilerplateRemover(collection))(questionText(question)!).trim();
  const corpus = corpusOf(collection, options.where, options);
  const found = text ? await interpret(text, corpus, options.interpret) : undefined;
  const isAsTyped = !found || (found.steps.length + found.warnings.length === 0 && found.parts[0]!.chances === 1);
  return isAsTyped ? undefined : found;
}
