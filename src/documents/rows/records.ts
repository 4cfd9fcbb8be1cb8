import { CsvError, parse } from 'csv-parse/sync';
import { createLineCounter, linesOf } from '../encoding.ts';

/** One row of a spreadsheet. */
interface DelimitedRecord {
  readonly line: number;
  /** Undefined when a quote is opened and not closed. */
  readonly values: readonly string[] | undefined;
  /** The line as it is written, when it breaks the rules of CSV. */
  readonly text?: string;
}

/**
 * Splits text into records, blank ones included. A stray quote spoils at most the line that it is on.
 * It may stop early once it has `enough`.
 */
export function splitRecords(bytes: Buffer, delimiter: string, enough = Number.POSITIVE_INFINITY): DelimitedRecord[] {
  const dialect = { delimiter, record_delimiter: '\n', relax_column_count: true };
  const lineAt = createLineCounter(bytes);
  const records: DelimitedRecord[] = [];
  let next = 0;

  const parseStrictly = (from: number): unknown[] => {
    const keep = (values: string[], context: { readonly bytes: number }): null => {
      records.push({ line: lineAt(next), values });
      next = from + context.bytes;
      return null;
    };
    return parse(bytes.subarray(from), { ...dialect, trim: true, on_record: keep });
  };
  const parseLeniently = (line: Buffer): string[] | undefined => {
    const [values] = unlessMalformed(() => parse(line, { ...dialect, ltrim: true, relax_quotes: true })) ?? [];
    return values?.map((value) => value.trim());
  };

  while (next < bytes.length && records.length < enough) {
    if (unlessMalformed(() => parseStrictly(next))) break;
    // Hand-written files have 5" disks and "quoted" words. Allowing those across lines would merge rows unnoticed.
    const [line = Buffer.alloc(0)] = linesOf(bytes.subarray(next));
    records.push({ line: lineAt(next), values: parseLeniently(line), text: line.toString() });
    next += line.length + 1;
  }
  return records;
}

function unlessMalformed<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof CsvError) return undefined;
    throw error;
  }
}
