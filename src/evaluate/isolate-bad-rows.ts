import { type ErrorCode, GroundwireError } from '../core/errors.ts';

/** When a batch holds a bad row, each row is tried alone to find it. A missing model ends the run instead. */
export async function isolateBadRows<Row, Result>(
  rows: readonly { readonly line?: number; readonly value: Row }[],
  work: (rows: Row[]) => Promise<Result[]>,
  alsoTolerated: readonly ErrorCode[] = [],
): Promise<(Result | GroundwireError)[]> {
  if (rows.length === 0) return [];
  try {
    return await work(rows.map(({ value }) => value));
  } catch (error) {
    const tolerated = ['INVALID_INPUT', 'LIMIT_EXCEEDED', ...alsoTolerated];
    if (!(error instanceof GroundwireError && tolerated.includes(error.code))) throw error;
    const { line } = rows[0]!;
    if (rows.length === 1) return [line ? new GroundwireError(error.code, `line ${line}: ${error.message}`) : error];
    const results = [];
    for (const row of rows) results.push(...(await isolateBadRows([row], work, alsoTolerated)));
    return results;
  }
}
