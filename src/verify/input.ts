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
  readonly excerpt?: Excerpt;
}

export interface Excerpt {
  readonly passage: number;
  readonly start: number;
}

const EXCERPTS = new WeakMap<object, Excerpt>();

/** Says where in this context `ask` cut its answer, with what governs it, so that checking that answer needs no model. */
export function markExcerpt(context: VerifyInput['context'], excerpt: Excerpt): void {
  if (typeof context !== 'string') EXCERPTS.set(context, excerpt);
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
  const marked = EXCERPTS.get(context as object);
  const excerpt =
    marked && answer.trim() && passages[marked.passage]?.startsWith(answer, marked.start) ? marked : undefined;
  return { question, answer, passages, ids: each('id'), titles: each('title'), excerpt, logprobs };
}
