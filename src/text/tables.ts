import type { Span } from '../core/document.ts';
import { trimSpan } from './sentences.ts';
import { keywordsOf, wordsOf } from './words.ts';

export interface Cell extends Span {
  readonly text: string;
}

/** The cells of one line of a table, with their offsets in it. A delimiter inside quotes doesn't count. */
export function cellsOf(line: string, delimiter: string): Cell[] {
  const cells: Cell[] = [];
  let quoted = false;
  for (let start = 0, index = 0; index <= line.length; index++) {
    if (line[index] === '"' && delimiter !== '|') quoted = !quoted;
    if (index < line.length && (quoted || line[index] !== delimiter || line[index - 1] === '\\')) continue;
    const span = trimSpan(line, start, index);
    cells.push({ ...span, text: line.slice(span.start, span.end).replace(/^"(.*)"$/, '$1') });
    start = index + 1;
  }
  if (delimiter !== '|') return cells;
  return cells.slice(Number(line.startsWith('|')), line.endsWith('|') ? -1 : undefined);
}

/** A column's, row's or key's name is repeated with each value, so a long one would outgrow the text many times. */
export function shortName(name: string): string {
  return name.length > 200 ? name.slice(0, 200).replace(/[\uD800-\uDBFF]$/, '') : name;
}

/** The line of dashes under a Markdown table's header. */
export function isRule(line: string): boolean {
  return /^[\s|:-]+$/.test(line) && line.includes('-');
}

/** A cell with an amount, a date or the like, and no words. */
export function isFigure(text: string): boolean {
  return /\d/.test(text) && !/\p{L}/u.test(text);
}

/** "Plan: Basic; Seats: 5", as the readers write a row. */
export function isRecord(line: string): boolean {
  return /^[^:;\n]{1,200}: [^\n]{0,400}?; [^:;\n]{1,200}: /.test(line);
}

/** Whether a question, given as its stems, has every word of a row's first value. */
export function namesRow(asked: ReadonlySet<string>, row: string): boolean {
  const first = row.startsWith('|') ? (cellsOf(row, '|')[0]?.text ?? '') : row.split(';', 1)[0]!.split(': ').at(-1)!;
  const stems = keywordsOf(first);
  return stems.length > 0 && stems.every((stem) => asked.has(stem));
}

/** A row that holds sentences may answer a question that doesn't name it. */
export function isProse(row: string): boolean {
  return wordsOf(row).filter(({ content, form }) => !content && !/^(?:yes|no|.)$/.test(form)).length >= 3;
}
