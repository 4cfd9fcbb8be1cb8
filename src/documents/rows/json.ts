import type { Json, Location } from '../../core/document.ts';
import type { Limits } from '../../core/limits.ts';
import { createLineCounter, linesOf } from '../encoding.ts';
import { checkNesting } from '../nesting.ts';
import { errorAtLine, invalid } from '../problems.ts';
import { rowsOfColumns } from './json-columns.ts';
import { type Outline, outlineJson } from './json-outline.ts';
import { parseJson } from './literals.ts';
import { type Cell, isObject, plainName, type RawRow } from './row.ts';

const SAMPLED_LINES = 20;
const COMMENT = /^(?:\/\/|#)/;

export function looksLikeJson(bytes: Buffer): boolean {
  const [first = '', second = ''] = firstLinesOf(bytes);
  return /^(?:\{|\[\s*[{"\]])/.test(`${first} ${second}`);
}

/**
 * Reads JSON Lines, a list, objects one after another, or an object that wraps a list: the content decides, since
 * all of them get saved as .json and as .jsonl. A lone object with one of `rowNames` is a row, or holds columns.
 */
export function readJsonRows(bytes: Buffer, rowNames: readonly string[], limits?: Partial<Limits>): Iterable<RawRow> {
  // Parsed as they are used, so that a large corpus is not in memory twice.
  if (isOneObjectPerLine(bytes)) return { [Symbol.iterator]: () => readLines(bytes, limits) };

  const lineAt = createLineCounter(bytes);
  const textOf = ({ start, end }: Outline): string => bytes.toString('utf8', start, end);
  const readValue = (value: Outline): RawRow => parseRow(textOf(value), { line: lineAt(value.start) }, limits);
  const readItems = (list: Outline): RawRow[] =>
    list.children.map((item, index) => parseRow(textOf(item), { line: lineAt(item.start), row: index + 1 }, limits));
  const readMember = (member: Outline): RawRow[] => {
    if (member.opener === '[' && member.children[0]?.opener === '{') {
      return readItems(member).map((row) => ({ ...row, listName: member.key }));
    }
    return [{ ...parseRow(`{${textOf(member)}\n}`, { line: lineAt(member.start) }, limits), isAside: true }];
  };
  const readLoneValue = (value: Outline): RawRow[] => {
    const whole = readValue(value);
    const columns = rowsOfColumns(Object.fromEntries(whole.cells));
    const rows = columns?.map((cells, index) => {
      const line = lineAt((value.children[0]!.children[index] ?? value).start);
      return { line, location: { line, row: index + 1 }, cells };
    });
    return rows ?? [whole];
  };
  const isRow = (value: Outline): boolean =>
    value.children.some((member) => rowNames.includes(plainName(member.key ?? '')));

  const values = outlineJson(bytes);
  return values.flatMap((value) => {
    const isWrapper = value.opener === '{' && values.length === 1 && value.isClosed && !isRow(value);
    if (isWrapper) return value.children.flatMap(readMember);
    if (value.opener !== '[') return values.length === 1 ? readLoneValue(value) : [readValue(value)];
    const rows = readItems(value);
    if (value.isClosed) return rows;
    if (rows.at(-1)?.error) return rows.with(-1, { ...rows.at(-1)!, unparsed: undefined });
    const line = lineAt(value.end);
    return [...rows, failedRow({ line }, invalid('the list is never closed; the file may be cut short'))];
  });
}

function firstLinesOf(bytes: Buffer): string[] {
  const lines: string[] = [];
  for (const line of linesOf(bytes)) {
    // Only the ends of a line matter, and it may be a whole corpus long.
    const ends = line.length > 400 ? Buffer.concat([line.subarray(0, 200), line.subarray(-200)]) : line;
    const text = ends.toString().trim();
    if (text && !COMMENT.test(text) && lines.push(text) === SAMPLED_LINES) break;
  }
  return lines;
}

function isOneObjectPerLine(bytes: Buffer): boolean {
  const lines = firstLinesOf(bytes);
  if (lines.length < 2 || /^\[|[[{]$/.test(lines[0]!)) return false;
  const isWholeObject = (line: string): boolean => line.startsWith('{') && /\},?$/.test(line);
  return (
    lines.filter(isWholeObject).length >= lines.length / 2 || (isWholeObject(lines[0]!) && lines[1]!.startsWith('{'))
  );
}

function* readLines(bytes: Buffer, limits?: Partial<Limits>): Generator<RawRow> {
  let line = 0;
  for (const content of linesOf(bytes)) {
    line++;
    const text = content.toString().trim();
    if (text && !COMMENT.test(text)) yield parseRow(text, { line }, limits);
  }
}

function parseRow(text: string, location: Location & { line: number }, limits?: Partial<Limits>): RawRow {
  try {
    const value = parseJson(text);
    checkNesting(value, 'the row', limits);
    return { line: location.line, location, cells: cellsOf(value) };
  } catch (error) {
    return { ...failedRow(location, error), unparsed: text };
  }
}

function failedRow(location: Location & { line: number }, error: unknown): RawRow {
  return { line: location.line, location, cells: [], error: errorAtLine(location.line, error) };
}

function cellsOf(value: Json): Cell[] {
  return isObject(value) ? Object.entries(value) : [['', value]];
}
