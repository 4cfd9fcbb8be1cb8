import { GroundwireError } from '../core/errors.ts';
import { type LabelledLogRow, readLog } from '../evaluate/read-log.ts';
import { type CommonFlags, limitsOf } from './flags.ts';
import { counted } from './render/format.ts';
import { warn } from './terminal.ts';

/** A log's whole rows. One that is in use may end in half a row, so bad rows get only a warning. */
export async function logRowsIn(path: string, flags: CommonFlags): Promise<LabelledLogRow[]> {
  const rows = await readLog(path, { limits: limitsOf(flags) });
  const errors = rows.flatMap((row) => ('error' in row ? row.error : []));
  const first = errors[0]?.message;
  if (errors.length === rows.length)
    throw new GroundwireError('INVALID_INPUT', `${path} is not a log that --log or createLog wrote: ${first}`);
  if (first) warn([`left out ${counted(errors.length, 'row')} of ${path}, the first at ${first}`]);
  return rows.flatMap((row) => ('value' in row ? row.value : []));
}
