import { isFigure } from '../../text/tables.ts';
import { errorAtLine, invalid } from '../problems.ts';
import { splitRecords } from './records.ts';
import { type Cell, plainName, type RawRow } from './row.ts';

export interface DelimitedTable {
  /** The column names, and the line that they are on. Undefined for a file with nothing in it. */
  readonly header?: { readonly line: number; readonly names: readonly string[] };
  readonly rows: RawRow[];
  /** Set when the first row looks like those below it, and so was read as one of them. */
  readonly lacksHeader?: boolean;
}

interface Layout {
  readonly delimiter: string;
  readonly headerLine: number;
  /** How many of the expected names the header has. */
  readonly known: number;
  readonly width: number;
  /** The share of records below the header that are as wide as it is. */
  readonly agreement: number;
}

const DELIMITERS = ['\t', ';', ',', '|'];
/** Occurs in no text, so that commas in a file of one column stay in the value. */
const NO_DELIMITER = '\0';
const SAMPLED_BYTES = 2 ** 17;
const SAMPLED_RECORDS = 100;
/** Excel's own way of naming the delimiter. */
const DELIMITER_HINT = /^"?sep=(.)"?\n/i;

/** Reads CSV with any common delimiter. `expectedNames`, in plain form, help to find the header below a title. */
export function readDelimitedRows(
  bytes: Buffer,
  expectedNames: readonly string[],
  mayLackHeader = false,
): DelimitedTable {
  const hint = DELIMITER_HINT.exec(bytes.toString('utf8', 0, 16));
  const body = hint ? bytes.subarray(Buffer.byteLength(hint[0]) - 1) : bytes;
  const layout = chooseLayout(body.subarray(0, SAMPLED_BYTES), hint ? [hint[1]!] : DELIMITERS, expectedNames);
  if (!layout) return { rows: [] };

  const records = splitRecords(body, layout.delimiter);
  const first = records.findIndex(({ line }) => line === layout.headerLine);
  const [names = [], ...below] = records.slice(first, first + SAMPLED_RECORDS).map(({ values }) => values ?? []);
  const lacksHeader = mayLackHeader && layout.known === 0 && looksLikeData(names, below);
  const rows = records.flatMap(({ line, values, text }, index): RawRow[] => {
    const place = { line, location: { row: hint ? index : index + 1 } };
    if (values && filledCount(values) === 0) return [];
    if (line < layout.headerLine) return [{ ...place, cells: cellsOf([], values ?? []), isAside: true }];
    if (!values)
      return [
        { ...place, cells: [], unparsed: text, error: errorAtLine(line, invalid('a quote is opened and not closed')) },
      ];
    if (lacksHeader) return [{ ...place, cells: cellsOf([], values) }];
    // The header comes again where files were joined.
    if (names.every((name, column) => name === values[column])) return [];

    const cells = cellsOf(names, values);
    if (filledCount(values.slice(names.length)) === 0) return [{ ...place, cells }];
    const cause = `the row has ${values.length} cells but the header has ${names.length}`;
    const fix = `put quotes around values that contain ${JSON.stringify(layout.delimiter)}`;
    return [{ ...place, cells, error: errorAtLine(line, invalid(`${cause}; ${fix}`)) }];
  });
  return { header: { line: layout.headerLine, names }, rows, lacksHeader };
}

/** It has figures, each above others of its sort. A header may have years or dates, but then above amounts. */
function looksLikeData(first: readonly string[], below: readonly (readonly string[])[]): boolean {
  const sortOf = (value: string): string => {
    if (!isFigure(value)) return 'text';
    return /^(?:19|20)\d\d$/.test(value) ? 'year' : /\d[-/:]\d|^\d+\.\d+\.\d{4}$/.test(value) ? 'date' : 'amount';
  };
  const figures = [...first.entries()].filter(([, value]) => isFigure(value));
  const isLikeThoseBelow = ([column, value]: [number, string]): boolean => {
    const values = below.flatMap((row) => row[column] || []);
    return values.filter((other) => sortOf(other) === sortOf(value)).length >= values.length / 2;
  };
  // pandas numbers the columns that have no names.
  const isNumbering = figures.length > 1 && figures.every(([, value], index) => value === String(index));
  return !isNumbering && figures.length > 0 && figures.filter(isLikeThoseBelow).length >= figures.length / 2;
}

function chooseLayout(sample: Buffer, delimiters: string[], expectedNames: readonly string[]): Layout | undefined {
  const layouts = delimiters.flatMap((delimiter) => layoutWith(sample, delimiter, expectedNames) ?? []);
  const fit = ({ width, agreement }: Layout): number => (width > 1 ? agreement : 0.5);
  const [best] = layouts.sort((a, b) => b.known - a.known || fit(b) - fit(a) || b.width - a.width);
  return best?.width === 1 ? { ...best, delimiter: NO_DELIMITER } : best;
}

function layoutWith(sample: Buffer, delimiter: string, expectedNames: readonly string[]): Layout | undefined {
  const records = splitRecords(sample, delimiter, SAMPLED_RECORDS)
    .slice(0, SAMPLED_RECORDS)
    .flatMap(({ line, values }) => (values && filledCount(values) > 0 ? [{ line, values }] : []));
  const filled = records.map(({ values }) => filledCount(values));
  const known = records.map(
    ({ values }) => new Set(values.map(plainName).filter((name) => expectedNames.includes(name))).size,
  );

  // A cell that says "text" further down is data, unless all above it is narrower, as a title is,
  // or its row is the only one with such names and has several.
  const isOnlyOne = new Set(records.filter((_, index) => known[index]).map(({ values }) => values.join())).size === 1;
  const canBeHeader = (index: number): boolean =>
    (isOnlyOne && known[index]! > 1) || filled.slice(0, index).every((count) => count < Math.max(2, filled[index]!));
  const scores = known.map((count, index) => (canBeHeader(index) ? count : 0));
  const bestScore = Math.max(0, ...scores);
  const usual = filled.toSorted((a, b) => a - b)[filled.length >> 1] ?? 0;
  const index = bestScore > 0 ? scores.indexOf(bestScore) : filled.findIndex((count) => count > usual / 2);

  const header = records[index];
  if (!header) return undefined;
  const width = header.values.length;
  const below = records.slice(index + 1);
  const agreement = below.filter(({ values }) => values.length === width).length / Math.max(1, below.length);
  return { delimiter, headerLine: header.line, known: bestScore, width, agreement };
}

function cellsOf(names: readonly string[], values: readonly string[]): Cell[] {
  return values.map((value, column) => [names[column]?.trim() ?? '', value]);
}

function filledCount(values: readonly string[]): number {
  return values.filter((value) => value.trim() !== '').length;
}
