import type { Span } from '../core/document.ts';
import { checkLimit, type Limits } from '../core/limits.ts';
import { demand } from '../core/validate.ts';
import { sum } from '../math/statistics.ts';

type ContextPassage = string | { readonly id?: string; readonly title?: string; readonly text: string };

export interface VerifyInput {
  /** Lets a bare "Paris" or "No" be understood. It never counts as evidence. */
  readonly question?: string;
  readonly answer: string;
  readonly context: string | readonly ContextPassage[];
  /** The log-probability of each token of the answer, for CGS's token confidence. */
  readonly logprobs?: readonly number[];
}

/** An answer to check, after validation. */
export interface Case extends Pick<VerifyInput, 'answer' | 'logprobs'> {
  readonly question: string;
  readonly passages: readonly string[];
  /** One for each passage. */
  readonly ids?: readonly (string | undefined)[];
  readonly titles?: readonly (string | undefined)[];
  /** Where the answer was cut from, if it is `ask`'s own quotation. */
  readonly excerpts?: readonly Excerpt[];
}

/** A range of a passage that the answer has too, from the offset `at`. */
export interface Excerpt extends Span {
  readonly passage: number;
  readonly at: number;
}

export interface Quoting {
  readonly answer: string;
  readonly excerpts: readonly Excerpt[];
}

const QUOTINGS = new WeakMap<object, Quoting>();

/**
 * Says where in this context `ask` cut its answer, so that checking that answer needs no model. What lies between the
 * excerpts is the document's own headings, lead-ins and headers.
 */
export function markExcerpts(context: VerifyInput['context'], quoting: Quoting | undefined): void {
  if (quoting && typeof context !== 'string') QUOTINGS.set(context, quoting);
}

/** The mark, for passing to another thread with the context. */
export function quotingOf(context: VerifyInput['context']): Quoting | undefined {
  return QUOTINGS.get(context as object);
}

const MAX_NAME = 2000;
const FOR_DATA = '(for structured data, pass JSON.stringify(data))';

/** The texts of a context that is known to be valid. */
export function passagesOf(context: VerifyInput['context']): string[] {
  return [context].flat().map((passage) => (typeof passage === 'string' ? passage : passage.text));
}

export function caseOf(input: VerifyInput, limits: Partial<Limits> | undefined): Case {
  const check = (holds: boolean, name: string, requirement: string, value: unknown): void =>
    demand(holds, name, requirement, value, 'INVALID_INPUT');
  check(Object(input) === input, 'The input', 'an object with `answer` and `context`', input);
  const { answer, context } = input;
  const question = input.question ?? '';
  const logprobs = input.logprobs ?? undefined;
  check(typeof question === 'string', '`question`', 'a string', question);
  check(typeof answer === 'string', '`answer`', 'a string', answer);
  check(
    typeof context === 'string' || Array.isArray(context),
    '`context`',
    `a string or a list of passages ${FOR_DATA}`,
    context,
  );
  const passages = [context].flat().map((passage, index) => {
    const text = typeof passage === 'string' ? passage : passage?.text;
    check(
      typeof text === 'string',
      `Passage ${index} of \`context\``,
      `a string or have \`text\` ${FOR_DATA}`,
      passage,
    );
    return text;
  });
  const areLogs =
    logprobs === undefined ||
    (Array.isArray(logprobs) && logprobs.every((value) => typeof value === 'number' && value <= 1e-6));
  check(areLogs, '`logprobs`', 'a list of numbers, none above 0', logprobs);
  checkLimit('maxQuestionLength', question.length, 'the question', limits);
  checkLimit('maxAnswerLength', answer.length, 'the answer', limits);
  checkLimit('maxContextLength', sum(passages.map(({ length }) => length)), 'the context', limits);
  // Rows of a database often have a null title or a numeric id.
  const each = (key: 'id' | 'title'): (string | undefined)[] =>
    [context].flat().map((passage) => {
      const value: unknown = typeof passage === 'string' ? undefined : passage[key];
      return typeof value === 'string' || typeof value === 'number' ? String(value).slice(0, MAX_NAME) : undefined;
    });
  const marked = quotingOf(context);
  const isCopied = ({ passage, start, end, at }: Excerpt): boolean =>
    answer.startsWith(passages[passage]!.slice(start, end), at);
  const excerpts =
    marked?.answer === answer && answer.trim() && marked.excerpts.every(isCopied) ? marked.excerpts : undefined;
  return { question, answer, passages, ids: each('id'), titles: each('title'), excerpts, logprobs };
}
