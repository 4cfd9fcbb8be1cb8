import type { Json } from '../../core/document.ts';
import { invalid } from '../problems.ts';
import { parseList } from './literals.ts';
import { type Cell, type FieldNames, plainName } from './row.ts';

export const ID: FieldNames = ['id', '_id'];
export const VECTOR: FieldNames = ['vector'];

/** The cell that holds a field. Its own name wins over other names; two cells of equal rank must agree. */
export function findCell(cells: readonly Cell[], names: FieldNames): Cell | undefined {
  const named = cells.filter(([name, value]) => value !== null && names.includes(plainName(name)));
  const filled = named.filter(([, value]) => value !== '');
  const own = filled.filter(([name]) => plainName(name) === names[0]);
  const [first, ...others] = own.length > 0 ? own : filled;
  const rival = others.find(([, value]) => JSON.stringify(value) !== JSON.stringify(first?.[1]));
  if (rival) throw invalid(`\`${first?.[0]}\` and \`${rival[0]}\` could both be \`${names[0]}\`; rename one`);
  return first ?? named[0];
}

/** Numbers count as text, since a spreadsheet or pandas turns an answer such as "42" into one. */
export function textField(cells: readonly Cell[], names: FieldNames): string | undefined {
  const cell = findCell(cells, names);
  if (!cell) return undefined;
  const [name, value] = cell;
  if (typeof value === 'object') throw invalid(`\`${name}\` must be text, not ${preview(value)}`);
  return String(value);
}

/** A list of numbers. A blank cell counts as absent. */
export function numbersField(cells: readonly Cell[], names: FieldNames): number[] | undefined {
  const [name, value = ''] = findCell(cells, names) ?? [];
  if (value === '') return undefined;
  const items = typeof value === 'string' ? parseList(value) : value;
  const list = Array.isArray(items) ? items.map(toNumber) : undefined;
  if (!list?.every(Number.isFinite)) {
    const hint = typeof value === 'string' && value.includes('...') ? ' (it was shortened when it was saved)' : '';
    throw invalid(`\`${name}\` must be a list of numbers such as [0.5, -1.5], not ${preview(value)}${hint}`);
  }
  return list.length > 0 ? list : undefined;
}

function toNumber(item: Json): number {
  if (typeof item === 'number') return item;
  return typeof item === 'string' && item.trim() ? Number(item) : Number.NaN;
}

/** For an id that can't be used, such as MongoDB's object, the caller's fallback serves as well. */
export function idOf(cells: readonly Cell[]): string | undefined {
  const value = findCell(cells, ID)?.[1];
  return (typeof value === 'string' || typeof value === 'number' ? String(value).trim() : '') || undefined;
}

export function preview(value: Json): string {
  const text = JSON.stringify(value);
  return text.length > 40 ? `${text.slice(0, 40)}…` : text;
}
