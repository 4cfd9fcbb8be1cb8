import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { GroundwireError } from '../../core/errors.ts';
import { checkLimit, type Limits } from '../../core/limits.ts';
import { linesOf, toUtf8 } from '../encoding.ts';
import { kindOf } from '../kinds.ts';
import { errorAtLine, errorAtPath, invalid, unreadable } from '../problems.ts';
import { ANSWER_FIELDS, type AnswerRow, answerOf, isLabelled, isLogged, isUnanswered } from './answers.ts';
import { withoutFence } from './fence.ts';
import { ID, idOf } from './fields.ts';
import { looksLikeJson, readJsonRows } from './json.ts';
import { QUESTION_FIELDS, type QuestionRow, questionOf } from './questions.ts';
import { type Cell, plainName, type RawRow, type RowFields } from './row.ts';

export type { AnswerRow, QuestionRow };

export type InputRow<Row> = { readonly id: string; readonly line: number } & (
  | { readonly value: Row }
  | { readonly error: GroundwireError }
);

export interface RowOptions {
  readonly limits?: Partial<Limits>;
}

/** Reads a file of questions, or standard input for `-`. A bad row is returned as an error; a bad file throws. */
export async function readQuestions(path: string, { limits }: RowOptions = {}): Promise<InputRow<QuestionRow>[]> {
  return readRows(path, QUESTION_FIELDS, questionOf, { limits });
}

export async function readRows<Row>(
  path: string,
  fields: RowFields,
  rowOf: (cells: readonly Cell[]) => Row,
  { limits }: RowOptions,
): Promise<InputRow<Row>[]> {
  const { rows } = await readRawRows(path, fields, limits);
  return rows.map((row, index) => interpret(row, index, () => rowOf(row.cells)));
}

interface AnswersOptions extends RowOptions {
  /** With it, a label that can't be understood is an error; otherwise it is left out. */
  readonly labels?: boolean;
  /** Of a log, reads only the rows that have been labelled: few ever are. */
  readonly skipsUnlabelledLog?: boolean;
}

/** Like `readQuestions`. A log's refused questions are left out. */
export async function readAnswers(
  path: string,
  { limits, labels = false, skipsUnlabelledLog = false }: AnswersOptions = {},
): Promise<InputRow<AnswerRow>[]> {
  const { rows, isDelimited } = await readRawRows(path, ANSWER_FIELDS, limits);
  const answered = rows.filter(({ cells }) => !isUnanswered(cells));
  const kept = answered.filter(({ cells }) => !(skipsUnlabelledLog && isLogged(cells)) || isLabelled(cells));
  if (kept.length === 0) {
    const lack =
      answered.length === 0
        ? 'every question in this log was refused'
        : 'no answer in this log has a `label`; use `groundwire review` to label it and calibrate';
    throw errorAtPath(path, new GroundwireError('EMPTY_SOURCE', lack));
  }
  return kept.map((row, index) => interpret(row, index, () => answerOf(row.cells, { labels, isDelimited })));
}

function interpret<Row>({ line, cells, error }: RawRow, index: number, read: () => Row): InputRow<Row> {
  let id = String(index + 1);
  try {
    id = idOf(cells) ?? id;
    return error ? { id, line, error } : { id, line, value: read() };
  } catch (cause) {
    return { id, line, error: errorAtLine(line, cause) };
  }
}

interface RawRows {
  readonly rows: RawRow[];
  readonly isDelimited?: boolean;
}

async function readRawRows(path: string, fields: RowFields, limits?: Partial<Limits>): Promise<RawRows> {
  try {
    const kind = kindOf(path);
    if (kind && ['unsupported', 'pdf', 'docx', 'xlsx', 'pptx', 'eml'].includes(kind)) {
      throw unreadable('rows are not read from this kind of file; save it as CSV or JSON Lines');
    }
    const bytes = withoutFence(toUtf8(await readBytes(path, limits)));
    const isJson = kind === 'json' || looksLikeJson(bytes);
    const table = isJson
      ? { rows: fromJson(bytes, fields, limits) }
      : await fromText(bytes, fields, kind === 'delimited');
    // A failed export leaves an empty file, which must not pass as a check with nothing wrong.
    if (table.rows.length === 0) throw new GroundwireError('EMPTY_SOURCE', 'there are no rows in it');
    return table;
  } catch (error) {
    throw errorAtPath(path === '-' ? 'standard input' : path, error);
  }
}

/** Streams, because a pipe has no size to check beforehand. */
async function readBytes(path: string, limits?: Partial<Limits>): Promise<Buffer> {
  if (path !== '-') checkLimit('maxFileBytes', (await stat(path)).size, 'the file', limits);
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of path === '-' ? process.stdin : createReadStream(path)) {
    size += chunk.length;
    checkLimit('maxFileBytes', size, 'the input', limits);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

function fromJson(bytes: Buffer, fields: RowFields, limits?: Partial<Limits>): RawRow[] {
  const all = [...readJsonRows(bytes, fields.names, limits)];
  const rows = all.filter(({ isAside }) => !isAside);
  if (rows.length > 0 || all.length === 0) return rows;
  throw (
    all.find(({ error }) => error)?.error ?? invalid('the JSON holds no rows; give a list of objects, or one a line')
  );
}

async function fromText(bytes: Buffer, fields: RowFields, isNamedAsTable: boolean): Promise<RawRows> {
  const { readDelimitedRows } = await import('./delimited.ts');
  const { header, rows } = readDelimitedRows(bytes, [...fields.names, ...ID]);
  const mayBeLines = fields.allowsPlainLines && !isNamedAsTable;
  // "How do I search by title, text, or vector?" has a cell that says "text", but column names are short.
  const isProse = header?.names.some((name) => name.split(' ').length > 3) ?? true;
  if (mayBeLines && isProse) return { rows: fromLines(bytes) };
  if (!header) return { rows: [] };
  const columns = header.names.map(plainName);
  const missing = fields.required.find((names) => !names.some((name) => columns.includes(name)));
  if (!missing) return { rows: rows.filter(({ isAside }) => !isAside), isDelimited: true };
  if (mayBeLines && !columns.includes('id')) return { rows: fromLines(bytes) };
  const found = header.names.join(', ').slice(0, 120);
  throw errorAtLine(header.line, invalid(`no column is named \`${missing[0]}\`; the header reads: ${found}`));
}

function fromLines(bytes: Buffer): RawRow[] {
  return Array.from(linesOf(bytes), (content) => content.toString().trim()).flatMap((text, index): RawRow[] =>
    text ? [{ line: index + 1, location: { line: index + 1 }, cells: [['', text]] }] : [],
  );
}
