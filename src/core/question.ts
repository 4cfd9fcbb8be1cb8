import { GroundwireError } from './errors.ts';
import { demand } from './validate.ts';

/** With a vector, the text isn't embedded, but still serves keywords and the reranker. */
export type Question = string | { readonly text?: string; readonly vector?: ArrayLike<number> };

/** A question may be a row with fields of its own, but those that would narrow a search must not be ignored. */
const NARROWING = ['where', 'collection'];

export function demandQuestion(question: Question): void {
  if (typeof question === 'string') return;
  const fields: Record<string, unknown> = Object(question);
  demand(
    typeof fields.text === 'string' || (fields.text === undefined && fields.vector !== undefined),
    'A question',
    'a string, or an object with its words in the field `text`, or with a `vector`',
    question,
    'INVALID_INPUT',
  );
  const misplaced = NARROWING.find((key) => fields[key] !== undefined);
  if (misplaced)
    throw new GroundwireError('INVALID_OPTION', `\`${misplaced}\` is an option, not a field of a question.`);
}

export function questionText(question: Question): string | undefined {
  return typeof question === 'string' ? question : question?.text;
}
