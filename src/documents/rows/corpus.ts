import type { Document, Json, Location } from '../../core/document.ts';
import type { GroundwireError } from '../../core/errors.ts';
import type { Limits } from '../../core/limits.ts';
import { shortName } from '../../text/tables.ts';
import { errorAtLine, invalid, type Problem } from '../problems.ts';
import { type BrokenRow, brokenRowOf } from './broken-rows.ts';
import { findCell, ID, idOf, numbersField, textField, VECTOR } from './fields.ts';
import { looksLikeJson, readJsonRows } from './json.ts';
import { type Cell, type FieldNames, isObject, plainName, type RawRow } from './row.ts';

export interface FileContents {
  readonly documents: Document[];
  readonly problems: Problem[];
  /** The rows of a corpus that gave no document. */
  readonly brokenRows?: readonly BrokenRow[];
}

const TEXT: FieldNames = ['text', 'pagecontent'];
const TITLE: FieldNames = ['title'];
const CONTENT_NAMES = [...TEXT, ...VECTOR];
const SAMPLED_ROWS = 100;
const NO_HEADER = 'it seems to have no header, so its values have no names; add a first line that names the columns';

/** Gives one document a row if the rows have `text` or `vector`, and otherwise one document for the whole table. */
export async function readCorpus(
  file: string,
  bytes: Buffer,
  kind: 'json' | 'delimited',
  limits?: Partial<Limits>,
): Promise<FileContents> {
  const { rows, lacksHeader } =
    kind === 'json' || looksLikeJson(bytes)
      ? { rows: readJsonRows(bytes, CONTENT_NAMES, limits), lacksHeader: false }
      : (await import('./delimited.ts')).readDelimitedRows(bytes, [...CONTENT_NAMES, ...ID, ...TITLE], true);
  if (isCorpus(rows)) return rowsAsDocuments(file, rows);
  const table = tableAsDocument(file, rows);
  if (lacksHeader) table.problems.push({ file, code: 'INVALID_INPUT', message: NO_HEADER, isGuess: true });
  return table;
}

function isCorpus(rows: Iterable<RawRow>): boolean {
  let sampled = 0;
  let withContent = 0;
  for (const { cells, isAside } of rows) {
    if (isAside || cells.length === 0) continue;
    if (cells.some(([name]) => CONTENT_NAMES.includes(plainName(name)))) withContent++;
    if (++sampled === SAMPLED_ROWS) break;
  }
  return withContent > 0 && withContent >= sampled / 2;
}

function rowsAsDocuments(file: string, rows: Iterable<RawRow>): FileContents {
  const documents: Document[] = [];
  const problems: Problem[] = [];
  const firstLines = new Map<string, number>();
  const brokenRows: BrokenRow[] = [];
  let number = 0;
  for (const row of rows) {
    if (row.isAside) continue;
    number++;
    if (row.error) {
      problems.push(rowProblem(file, row, row.error));
      brokenRows.push(brokenRowOf(row, `${file}#${number}`));
      continue;
    }
    try {
      const id = idOf(row.cells) ?? `${file}#${number}`;
      if (firstLines.has(id)) throw invalid(`the id "${id}" was already used on line ${firstLines.get(id)}`);
      documents.push(documentOf(id, row));
      firstLines.set(id, row.line);
    } catch (error) {
      problems.push(rowProblem(file, row, errorAtLine(row.line, error)));
      brokenRows.push(brokenRowOf(row, `${file}#${number}`));
    }
  }
  return { documents, problems, ...(brokenRows.length > 0 && { brokenRows }) };
}

function documentOf(id: string, { cells, location }: RawRow): Document {
  const text = textField(cells, TEXT);
  const vector = numbersField(cells, VECTOR);
  if (!vector && !text?.trim()) throw invalid(`\`text\` is ${text === undefined ? 'missing' : 'empty'}`);
  const title = textField(cells, TITLE)?.trim();

  const used = [ID, TEXT, TITLE, VECTOR].map((names) => findCell(cells, names));
  const metadata = cells
    .filter((cell) => !used.includes(cell) && cell[0] !== '' && cell[1] !== '' && cell[1] !== null)
    // Exports of other RAG tools keep theirs in an object of this name.
    .flatMap(([name, value]): Cell[] =>
      name === 'metadata' && isObject(value) ? Object.entries(value) : [[name, value]],
    );
  return {
    id,
    text: text ?? '',
    ...(title && { title }),
    ...(vector && { vector: new Float32Array(vector) }),
    ...(metadata.length > 0 && { metadata: Object.fromEntries(metadata) }),
    landmarks: [{ start: 0, ...location }],
  };
}

function tableAsDocument(file: string, rows: Iterable<RawRow>): FileContents {
  const problems: Problem[] = [];
  const landmarks: (Location & { start: number })[] = [];
  let text = '';
  for (const row of rows) {
    // A row with too many cells has an error too, but its words are still worth finding.
    if (row.error && row.cells.length === 0) problems.push(rowProblem(file, row, row.error));
    const sentence = row.cells.flatMap(([name, value]) => describe(name, value)).join('; ');
    if (!sentence) continue;
    if (text) text += '\n\n';
    landmarks.push({ start: text.length, ...row.location });
    text += row.listName ? `${shortened(row.listName)}: ${sentence}` : sentence;
  }
  // A failed export leaves an empty file, which must not pass for a corpus whose rows were all deleted.
  if (!text && problems.length === 0) problems.push({ file, code: 'EMPTY_SOURCE', message: 'there are no rows in it' });
  return { documents: text ? [{ id: file, text, landmarks }] : [], problems };
}

/** "Column: value" for each value, with the path to it when it is nested. */
function describe(name: string, value: Json): string[] {
  if (isObject(value))
    return Object.entries(value).flatMap(([key, child]) => describe(name ? `${shortName(name)}.${key}` : key, child));
  const items: readonly Json[] = Array.isArray(value) ? value : [value];
  if (items.some((item) => typeof item === 'object' && item !== null))
    return items.flatMap((item) => describe(name, item));
  const text = items
    .filter((item) => item !== null)
    .join(', ')
    .replace(/\s+/g, ' ')
    .trim();
  if (!text) return [];
  return [name ? `${shortened(name)}: ${text}` : text];
}

function shortened(name: string): string {
  return shortName(name).replace(/\s+/g, ' ');
}

function rowProblem(file: string, { line }: RawRow, { code, message }: GroundwireError): Problem {
  return { file, code, message, line };
}
