import type { Json } from '../../core/document.ts';
import { invalid } from '../problems.ts';
import { findCell, numbersField, preview, textField, VECTOR } from './fields.ts';
import { parseList } from './literals.ts';
import type { Cell, FieldNames, RowFields } from './row.ts';

export interface QuestionRow {
  readonly text?: string;
  readonly vector?: number[];
  /** The ids of the documents that answer the question. Empty when none does. */
  readonly relevant?: string[];
  /** The conversation before the question, as it was written. */
  readonly messages?: Json[];
}

const TEXT: FieldNames = ['text', 'question', 'query', 'userinput'];
const RELEVANT: FieldNames = ['relevant'];

export const QUESTION_FIELDS: RowFields = {
  names: [...TEXT, ...VECTOR, ...RELEVANT],
  required: [[...TEXT, ...VECTOR]],
  allowsPlainLines: true,
};

export function questionOf(cells: readonly Cell[]): QuestionRow {
  // A line of text, or a string in a JSON list, has no name.
  const [name, value] = cells[0] ?? [];
  const isBare = cells.length === 1 && name === '' && typeof value === 'string';
  const text = (isBare ? value : textField(cells, TEXT))?.trim();
  const vector = numbersField(cells, VECTOR);
  if (!text && !vector) throw invalid(`\`text\` is ${text === undefined ? 'missing' : 'empty'}`);
  const relevant = relevantOf(cells);
  const messages = messagesOf(cells);
  return {
    ...(text && { text }),
    ...(vector && { vector }),
    ...(relevant && { relevant }),
    ...(messages && { messages }),
  };
}

function messagesOf(cells: readonly Cell[]): Json[] | undefined {
  const [name, value = ''] = findCell(cells, ['messages']) ?? [];
  if (value === '') return undefined;
  const list = typeof value === 'string' ? parseList(value) : value;
  if (!Array.isArray(list)) throw invalid(`\`${name}\` must be a list of { role, content }, not ${preview(value)}`);
  return list;
}

function relevantOf(cells: readonly Cell[]): string[] | undefined {
  const [name, value = ''] = findCell(cells, RELEVANT) ?? [];
  if (value === '') return undefined;
  const list = typeof value === 'string' && value.startsWith('[') ? parseList(value) : [value].flat();
  if (!list?.every((id) => typeof id === 'string' || typeof id === 'number')) {
    throw invalid(`\`${name}\` must be an id or a list of ids such as ["a.md", "b.md"], not ${preview(value)}`);
  }
  // A file's name can hold a comma too, so splitting would be a guess.
  if (list[0] === value && /[,;|\n]/.test(String(value))) {
    throw invalid(`\`${name}\` could be one id or several in ${preview(value)}; write it as ["a.md", "b.md"]`);
  }
  return list.map((id) => String(id).trim());
}
