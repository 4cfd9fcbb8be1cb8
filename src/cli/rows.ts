import { GroundwireError } from '../core/errors.ts';
import type { InputRow } from '../documents/rows/rows.ts';
import { isolateBadRows } from '../evaluate/isolate-bad-rows.ts';
import type { RowError } from '../evaluate/result.ts';
import { EXIT, excerpt, onProgress, print, printError, printJson, warn } from './terminal.ts';

interface RowJob<Row, Result> {
  readonly json?: boolean;
  /** Whether a row that fails the check sets the exit status. */
  readonly check?: boolean;
  /** True for a row given on the command line, whose error is the command's. */
  readonly single: boolean;
  /** With a report to write, results are kept, and the work goes on after the output's reader has left. */
  readonly report?: string;
  readonly rowsAtOnce: number;
  /** True when an LLM is asked, which may fail on one row and not on the next. */
  readonly mayFailByChance?: boolean;
  process(rows: Row[]): Promise<Result[]>;
  fails(result: Result): boolean;
  render(result: Result, row: Row, id: string): string;
}

export interface Processed<Row, Result> {
  /** How many rows failed the check. */
  readonly failed: number;
  readonly errors: readonly RowError[];
  /** Empty without a report. */
  readonly done: readonly { readonly id: string; readonly row: Row; readonly result: Result }[];
}

/** After this many, the fault is no longer the rows'. */
const FAILURES_IN_A_ROW = 3;

/** Prints a result for each row, in order, and sets the exit status. A bad row doesn't stop the others. */
export async function processRows<Row, Result extends { readonly warnings: readonly string[] }>(
  rows: readonly InputRow<Row>[],
  job: RowJob<Row, Result>,
): Promise<Processed<Row, Result>> {
  let failed = 0;
  let modelFailures = 0;
  const errors: RowError[] = [];
  const done = [];
  for (let start = 0; start < rows.length && (job.report || process.stdout.writable); start += job.rowsAtOnce) {
    const part = rows.slice(start, start + job.rowsAtOnce);
    const readable = part.flatMap((row) => ('value' in row ? row : []));
    const isTolerant = job.mayFailByChance && modelFailures + 1 < FAILURES_IN_A_ROW;
    const results = await (job.single
      ? job.process(readable.map(({ value }) => value))
      : isolateBadRows(readable, job.process, isTolerant ? ['MODEL_FAILED'] : []));
    const hasModelFailed = results.some(
      (result) => result instanceof GroundwireError && result.code === 'MODEL_FAILED',
    );
    modelFailures = hasModelFailed ? modelFailures + 1 : 0;
    for (const row of part) {
      const result = 'error' in row ? row.error : results.shift()!;
      if (result instanceof GroundwireError) {
        errors.push({ id: row.id, error: { code: result.code, message: result.message } });
        if (job.json) printJson(errors.at(-1));
        else printError(`${excerpt(row.id)}: ${result.message}`);
      } else if ('value' in row) {
        failed += Number(job.fails(result));
        if (job.report) done.push({ id: row.id, row: row.value, result });
        warn(result.warnings);
        if (job.json) printJson({ id: row.id, ...result });
        else print(job.render(result, row.value, row.id));
      }
    }
    if (!process.stdout.isTTY) onProgress({ task: 'Rows', done: start + part.length, total: rows.length });
  }
  if (errors.length > 0) process.exitCode = EXIT.error;
  else if (failed > 0 && (job.single || job.check)) process.exitCode = EXIT.refused;
  return { failed, errors, done };
}
