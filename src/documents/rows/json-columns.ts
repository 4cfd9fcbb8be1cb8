// Tables saved column by column: {"answer": ["a", "b"]} by Hugging Face's datasets, {"answer": {"0": "a"}} by pandas.
import type { Json } from '../../core/document.ts';
import { VECTOR } from './fields.ts';
import { type Cell, isObject, plainName } from './row.ts';

/** The cells of each row, or undefined when the value is anything but columns with the same rows. */
export function rowsOfColumns(table: Json): Cell[][] | undefined {
  if (!isObject(table)) return undefined;
  const columns = Object.entries(table).map(([name, column]) => ({
    name,
    cells: new Map(typeof column === 'object' && column !== null ? Object.entries(column) : []),
  }));
  const keys = [...(columns[0]?.cells.keys() ?? [])];
  const isTable =
    keys.length > 0 && columns.every(({ cells }) => cells.size === keys.length && keys.every((key) => cells.has(key)));
  // A lone row's vector is a list too.
  const isRow = columns.some(
    ({ name, cells }) => VECTOR.includes(plainName(name)) && typeof cells.get(keys[0]!) === 'number',
  );
  if (!isTable || isRow) return undefined;
  return keys.map((key) => columns.map(({ name, cells }): Cell => [name, cells.get(key)!]));
}
