import { GroundwireError } from '../core/errors.ts';
import { INDEX_FORMAT } from './store.ts';

/** Refuses what isn't an index, which has no format, and an index that a later version made. */
export function checkFormat(name: string, format: number | undefined): void {
  if (format !== undefined && format <= INDEX_FORMAT) return;
  const why =
    format === undefined
      ? 'is not a groundwire index'
      : `has format ${format}, and this version reads up to ${INDEX_FORMAT}: upgrade groundwire`;
  throw new GroundwireError('INDEX_INCOMPATIBLE', `${name} ${why}. It was left untouched.`);
}
