import type { Json, Location } from '../../core/document.ts';
import type { GroundwireError } from '../../core/errors.ts';
import { shortName } from '../../text/tables.ts';

/** A column's name as written (empty if it has none) and the row's value there. */
export type Cell = readonly [name: string, value: Json];

/** A row of any kind of file, before its fields are given a meaning. */
export interface RawRow {
  /** The line on which the row begins. */
  readonly line: number;
  readonly location: Location;
  readonly cells: readonly Cell[];
  /** The key of the JSON list that holds the row. */
  readonly listName?: string;
  /** True for what stands beside the rows: a title above the header, or a JSON member next to the list. */
  readonly isAside?: boolean;
  /** Why the row could not be parsed, or can't be trusted to line up with the header. */
  readonly error?: GroundwireError;
  /** The text of a row that could not be parsed. Absent where the file is cut short, and any row may have followed. */
  readonly unparsed?: string;
}

/** The names under which a field may come, in their plain form. The first is the field's own. */
export type FieldNames = readonly [string, ...string[]];

/** "User Input", "userInput" and "user_input" have the same plain form. A leading underscore stays: `_id` isn't `id`. */
export function plainName(name: string): string {
  return shortName(name)
    .toLowerCase()
    .replace(/[\s\uFEFF\u200B-]|(?<!^)_/g, '');
}

export function isObject(value: Json | undefined): value is { readonly [key: string]: Json } {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** What a kind of file is expected to hold. */
export interface RowFields {
  /** Every name that means something, in plain form. */
  readonly names: readonly string[];
  /** A header needs one name from each of these. */
  readonly required: readonly FieldNames[];
  /** Whether text with no header is read as one row a line. */
  readonly allowsPlainLines: boolean;
}
