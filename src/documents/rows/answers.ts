import type { Json } from '../../core/document.ts';
import { invalid } from '../problems.ts';
import { findCell, idOf, numbersField, preview, textField } from './fields.ts';
import { parseList } from './literals.ts';
import { type Cell, type FieldNames, isObject, plainName, type RowFields } from './row.ts';

type ContextPassage = string | { readonly id?: string; readonly title?: string; readonly text: string };

export interface AnswerRow {
  readonly question: string;
  readonly answer: string;
  readonly context: string | ContextPassage[];
  readonly logprobs?: number[];
  /** 1 when the context does not support the answer. */
  readonly label?: 0 | 1;
  readonly group?: string;
}

const QUESTION: FieldNames = ['question', 'query', 'userinput'];
const ANSWER: FieldNames = ['answer', 'response'];
const CONTEXT: FieldNames = ['context', 'contexts', 'retrievedcontexts'];
const PASSAGE_TEXT: FieldNames = ['text', 'pagecontent'];
const LOGPROBS: FieldNames = ['logprobs'];
const LABEL: FieldNames = ['label'];
const GROUP: FieldNames = ['group'];

export const ANSWER_FIELDS: RowFields = {
  names: [...QUESTION, ...ANSWER, ...CONTEXT, ...LOGPROBS, ...LABEL],
  required: [ANSWER, CONTEXT],
  allowsPlainLines: false,
};

const SUPPORTED = /^(?:false|no|n|f|supported|grounded|faithful|consistent|nothallucinated)$/;
const UNSUPPORTED =
  /^(?:true|yes|y|t|(?:un|not)(?:supported|grounded|faithful)|inconsistent|contradicted|hallucinat(?:ed|ion))$/;

/** How R, pandas and people write that there is no label. */
const UNLABELLED = /^(?:na|n\/a|nan|null|)$/;

interface AnswerOptions {
  readonly labels: boolean;
  /** In CSV a list can only come as text, so a context that reads as a list is one. In JSON it is what it is. */
  readonly isDelimited?: boolean;
}

export function answerOf(cells: readonly Cell[], { labels, isDelimited }: AnswerOptions): AnswerRow {
  const answer = textField(cells, ANSWER);
  if (answer === undefined) throw invalid('`answer` is missing');
  const context = findCell(cells, CONTEXT);
  if (!context) throw invalid('`context` is missing');
  const question = textField(cells, QUESTION) ?? '';
  // A spreadsheet's line of totals or notes would otherwise pass as an answer with no claims.
  if (isDelimited && !question && !answer && !context[1]) throw invalid('the row has no question, answer or context');
  const logprobs = numbersField(cells, LOGPROBS);
  const label = labelOf(cells, labels);
  const group = textField(cells, GROUP)?.trim();
  return {
    question,
    answer,
    context: contextOf(isDelimited ? unpackList(context) : context[1]),
    ...(logprobs && { logprobs }),
    ...(label !== undefined && { label }),
    ...(group && { group }),
  };
}

/** Whether the row is one of a log. */
export function isLogged(cells: readonly Cell[]): boolean {
  return ['gate', 'status', 'verification'].every((field) => cells.some(([name]) => name === field));
}

/** A log also has the questions that were refused. In any other file, a missing answer is a fault. */
export function isUnanswered(cells: readonly Cell[]): boolean {
  return isLogged(cells) && cells.some(([name, value]) => name === 'answer' && value === null);
}

export function isLabelled(cells: readonly Cell[]): boolean {
  return (findCell(cells, LABEL)?.[1] ?? '') !== '';
}

function unpackList([name, value]: Cell): Json {
  // Prose can begin with a bracket too: "[1] Smith says".
  if (typeof value !== 'string' || !/^\s*\[\s*["'{\]]/.test(value)) return value;
  const list = parseList(value);
  if (!list) throw invalid(`\`${name}\` begins like a list but is not one, and may be cut short: ${preview(value)}`);
  return list;
}

function contextOf(value: Json): AnswerRow['context'] {
  return Array.isArray(value) ? value.map(passageOf) : asText(value);
}

function passageOf(value: Json): ContextPassage {
  const cells = isObject(value) ? Object.entries(value) : [];
  const text = findCell(cells, PASSAGE_TEXT)?.[1];
  if (typeof text !== 'string') return asText(value);
  const id = idOf(cells);
  const title = findCell(cells, ['title'])?.[1];
  return { ...(id && { id }), ...(typeof title === 'string' && { title }), text };
}

/** Structured data, such as a tool's result, is a context too. */
function asText(value: Json): string {
  return typeof value === 'string' ? value : value === null ? '' : JSON.stringify(value);
}

function labelOf(cells: readonly Cell[], isRequired: boolean): 0 | 1 | undefined {
  const [name, value = ''] = findCell(cells, LABEL) ?? [];
  const text = (typeof value === 'string' ? value : JSON.stringify(value)).normalize('NFKC');
  const number = /\d/.test(text) ? Number(text.replace(',', '.')) : undefined;
  const word = plainName(text);
  if (number === 0 || SUPPORTED.test(word)) return 0;
  if (number === 1 || UNSUPPORTED.test(word)) return 1;
  if (UNLABELLED.test(word) || !isRequired) return undefined;
  throw invalid(`\`${name}\` is ${preview(value)}; use 1 for an unsupported answer and 0 for a supported one`);
}
