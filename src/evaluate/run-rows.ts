import { type CallOptions, innerCall } from '../core/call.ts';
import { GroundwireError } from '../core/errors.ts';
import { fingerprint } from '../core/hash.ts';
import { CALL_KEYS, type Keys } from '../core/options.ts';
import { demand } from '../core/validate.ts';
import { isolateBadRows } from './isolate-bad-rows.ts';
import type { Journal } from './journal.ts';
import type { RowError } from './result.ts';

/** A row to evaluate, or why it could not be read. `line` is its place in a file. */
export type Entry<Row> = { readonly id: string; readonly line?: number } & (
  | { readonly value: Row }
  | { readonly error: GroundwireError }
);

export interface RunOptions extends CallOptions {
  /** Keeps each result in the cache folder, and reuses those kept there. A model's `id` must change when it does. */
  readonly resume?: boolean;
}

export const RUN_KEYS: Keys<RunOptions> = { resume: true, ...CALL_KEYS };

interface Job<Row, Result> extends CallOptions {
  readonly task: string;
  readonly rowsAtOnce: number;
  readonly journal: Journal<Result> | undefined;
  /** The part of a row that its result depends on. Throws for a bad row, even one whose result is kept. */
  contentOf(row: Row): unknown;
  work(rows: Row[], call: CallOptions): Promise<Result[]>;
}

export interface Run<Row, Result> {
  readonly done: readonly { readonly id: string; readonly value: Row; readonly result: Result }[];
  readonly errors: readonly RowError[];
  readonly resumed: number;
  readonly warnings: readonly string[];
}

export function entriesOf<Row extends { readonly id?: string }>(name: string, rows: readonly Row[]): Entry<Row>[] {
  demand(Array.isArray(rows) && rows.length > 0, name, 'a list of at least one row', rows, 'INVALID_INPUT');
  return rows.map((value, index) => ({ id: String(value?.id ?? index + 1), value }));
}

/** Works out each row's result, unless the journal has it. A bad row doesn't stop the others. */
export async function runRows<Row, Result>(
  entries: readonly Entry<Row>[],
  job: Job<Row, Result>,
): Promise<Run<Row, Result>> {
  const { signal, onProgress, journal } = job;
  const keys: (string | GroundwireError)[] = [];
  for (const entry of entries) {
    if ('error' in entry) keys.push(entry.error);
    else keys.push(...(await isolateBadRows([entry], async ([row]) => [fingerprint(job.contentOf(row!))])));
  }
  const kept = await journal?.read(new Set(keys.filter((key) => typeof key === 'string')));
  const results = keys.map((key) => (typeof key === 'string' ? kept?.get(key) : key));
  const resumed = results.filter((result) => result !== undefined && !(result instanceof GroundwireError)).length;

  const pending = entries.flatMap((entry, index) => ('value' in entry && !results[index] ? { ...entry, index } : []));
  // A model's count of each batch would only flicker.
  const call = innerCall(job);
  for (let start = 0; start < pending.length; start += job.rowsAtOnce) {
    signal?.throwIfAborted();
    const part = pending.slice(start, start + job.rowsAtOnce);
    const fresh: [string, Result][] = [];
    for (const [place, result] of (await isolateBadRows(part, (rows) => job.work(rows, call))).entries()) {
      const { index } = part[place]!;
      results[index] = result;
      if (!(result instanceof GroundwireError)) fresh.push([keys[index] as string, result]);
    }
    await journal?.write(fresh);
    const left = pending.length - start - part.length;
    onProgress?.({ task: job.task, done: entries.length - left, total: entries.length });
  }

  const done = [];
  const errors = [];
  for (const [index, entry] of entries.entries()) {
    const result = results[index]!;
    if (result instanceof GroundwireError)
      errors.push({ id: entry.id, error: { code: result.code, message: result.message } });
    else if ('value' in entry) done.push({ id: entry.id, value: entry.value, result });
  }
  return { done, errors, resumed, warnings: journal?.warnings ?? [] };
}
