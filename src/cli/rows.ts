import { GroundwireError } from '../core/errors.ts';
import type { InputRow } from '../documents/rows.ts';
import { attempt } from '../pipeline/attempt.ts';
import { EXIT, excerpt, onProgress, print, printError, printJson, warn } from './terminal.ts';

interface RowJob<Row, Result> {
  readonly json?: boolean;
  /** Whether a row that fails the check sets the exit status. */
  readonly check?: boolean;
  /** True for a row given on the command line, whose error is the command's. */
  readonly single: boolean;
  readonly rowsAtOnce: number;
  process(rows: Row[]): Promise<Result[]>;
  fails(result: Result): boolean;
  render(result: Result, row: Row, id: string): string;
}

/** Prints a result for each row, in order, and sets the exit status. A bad row doesn't stop the others. */
export async function processRows<Row, Result extends { readonly warnings: readonly string[] }>(
  rows: readonly InputRow<Row>[],
  job: RowJob<Row, Result>,
): Promise<{ failed: number; errors: number }> {
  const counts = { failed: 0, errors: 0 };
  for (let start = 0; start < rows.length && process.stdout.writable; start += job.rowsAtOnce) {
    const part = rows.slice(start, start + job.rowsAtOnce);
    const readable = part.flatMap((row) => ('value' in row ? row : []));
    const results = await (job.single
      ? job.process(readable.map(({ value }) => value))
      : attempt(readable, job.process));
    for (const row of part) {
      const result = 'error' in row ? row.error : results.shift()!;
      if (result instanceof GroundwireError) {
        counts.errors++;
        if (job.json) printJson({ id: row.id, error: { code: result.code, message: result.message } });
        else printError(`${excerpt(row.id)}: ${result.message}`);
      } else if ('value' in row) {
        counts.failed += Number(job.fails(result));
        warn(result.warnings);
        if (job.json) printJson({ id: row.id, ...result });
        else print(job.render(result, row.value, row.id));
      }
    }
    if (!process.stdout.isTTY) onProgress({ task: 'Rows', done: start + part.length, total: rows.length });
  }
  if (counts.errors > 0) process.exitCode = EXIT.error;
  else if (counts.failed > 0 && (job.single || job.check)) process.exitCode = EXIT.refused;
  return counts;
}
