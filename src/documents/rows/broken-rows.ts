// A row that can't be read is not known to be deleted, so an update has to tell which document it was.
import type { Document, Location } from '../../core/document.ts';
import { ID } from './fields.ts';
import { plainName, type RawRow } from './row.ts';

export interface BrokenRow {
  readonly location: Location;
  /** What may be its id. Undefined where the file is cut short, so that any row may be lost. */
  readonly ids: readonly string[] | undefined;
  /** Whether its id may be missing from `ids`, having been lost with the damage. */
  readonly isUnparsed: boolean;
}

/** `numberedId` is the id that the row has if it states none. */
export function brokenRowOf({ cells, error, location, unparsed }: RawRow, numberedId: string): BrokenRow {
  const isUnparsed = error !== undefined && cells.length === 0;
  if (isUnparsed && unparsed === undefined) return { location, ids: undefined, isUnparsed };
  // In a row with too many cells, the id may have moved to another column.
  const values = isUnparsed
    ? [/"/, /[",;|\t]/, /[:,}]/].flatMap((mark) => unparsed!.split(mark))
    : cells.filter(([name]) => error || ID.includes(plainName(name))).map(([, value]) => String(value));
  return { location, ids: [numberedId, ...values.map((value) => value.trim())], isUnparsed };
}

/** Of the documents that a file no longer gives, the ids of those whose rows are broken and not deleted. */
export function heldByBrokenRows(
  missing: readonly Pick<Document, 'id' | 'landmarks'>[],
  rows: readonly BrokenRow[],
): string[] {
  const missingIds = new Set(missing.map(({ id }) => id));
  if (rows.some(({ ids }) => !ids)) return [...missingIds];
  const named = new Set(rows.flatMap(({ ids = [] }) => ids));
  const placeOf = ({ row, line }: Location = {}): number | undefined => row ?? line;
  const nameless = rows.filter(({ ids = [], isUnparsed }) => isUnparsed && !ids.some((id) => missingIds.has(id)));
  const places = new Set(nameless.map(({ location }) => placeOf(location)));
  return missing
    .filter(({ id, landmarks }) => named.has(id) || places.has(placeOf(landmarks?.[0])))
    .map(({ id }) => id);
}
