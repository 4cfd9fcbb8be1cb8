import { CsvError, parse } from 'csv-parse/sync';
import { createLineCounter, linesOf } from '../encoding.ts';

/** One row of a spreadsheet. */
export interface DelimitedRecord {
  readonly line: number;
  /** Undefined when a quote is opened and not closed. */
  readonly values: readonly string[] | undefined;
}

/** Splits text into records, blank ones included. A stray quote spoils at most the line that it is on. */
export function splitRecords(bytes: Buffer, delimiter: string): DelimitedRecord[] {
  const dialect = { delimiter, record_delimiter: '\n', relax_column_count: true };
  const lineAt = createLineCounter(bytes);
  const records: DelimitedRecord[] = [];
  let next = 0;

  const parseStrictly = (from: number): void => {
    const keep = (values: string[], context: { readonly bytes: number }): null => {
      records.push({ line: lineAt(next), values });
      next = from + context.bytes;
      return null;
    };
    parse(bytes.subarray(from), { ...dialect, trim: true, on_record: keep });
  };
  const parseLeniently = (line: Buffer): string[] | undefined =>
    unlessMalformed(() => parse(line, { ...dialect, ltrim: true, relax_quotes: true }))?.[0]?.map((value) =>
      value.trim(),
    );

  const isFinished = (): boolean => {
    parseStrictly(next);
    return true;
  };
  while (next < bytes.length && !unlessMalformed(isFinished)) {
    // Hand-written files have 5" disks and "quoted" words. Allowing those across lines would merge rows unnoticed.
    const [line = Buffer.alloc(0)] = linesOf(bytes.subarray(next));
    records.push({ line: lineAt(next), values: parseLeniently(line) });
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
