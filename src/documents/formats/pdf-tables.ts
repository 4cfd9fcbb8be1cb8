// A PDF has no tables, only text in places. Programs draw it row by row, and within a row cell by cell.
import { isFigure } from '../../text/tables.ts';
import { continued } from './pdf-hyphens.ts';
import type { Fragment } from './pdf-lines.ts';
import {
  areLabels,
  describeRow,
  joinInCell,
  looksLikeHeader,
  MAX_COLUMNS,
  type TableCell,
  type TableRow,
} from './table.ts';

/** The lines of one cell. */
type Cell = Fragment[];

interface Column {
  readonly left: number;
  readonly right: number;
}

export interface Header {
  readonly columns: readonly Column[];
  readonly names: readonly string[];
  /** Its cells' texts, by which it is known when it is printed again. */
  readonly row: string | undefined;
}

export interface Table {
  /** The range of the page's fragments that it takes up. */
  readonly start: number;
  readonly end: number;
  readonly rows: readonly (readonly Cell[])[];
}

/** Anything taller is a column of the page. */
const MAX_CELL_LINES = 12;
/** In font sizes, between baselines. */
const MAX_LINE_SPACING = 1.6;
const MAX_ROW_SPACING = 4;

/** Each run of rows that have two cells or more. */
export function findTables(fragments: readonly Fragment[]): Table[] {
  const tables: { start: number; end: number; readonly rows: Cell[][] }[] = [];
  for (let index = 1, free = 0; index < fragments.length; index++) {
    if (!opensNextCell(fragments[index - 1]!, fragments[index]!)) continue;
    const table = tables.at(-1);
    const start = startOfRow(fragments, index, free, table !== undefined);
    const row = rowFrom(fragments, start, index);
    const end = start + row.flat().length;
    if (row.length <= MAX_COLUMNS && row.every((cell) => cell.length <= MAX_CELL_LINES)) {
      if (table?.end === start && isNextRow(table.rows, row)) Object.assign(table, { end }).rows.push(row);
      else tables.push({ start, end, rows: [row] });
    }
    index = free = end;
  }
  return tables;
}

function opensNextCell(last: Fragment, next: Fragment): boolean {
  const rise = (next.level - last.level) / next.size;
  return (
    next.left > last.right &&
    rise > -MAX_ROW_SPACING / 2 &&
    rise < MAX_CELL_LINES * 1.2 &&
    (rise > -0.8 || next.left - last.right > next.size * 2)
  );
}

function isNextLine(last: Fragment, next: Fragment): boolean {
  const drop = (last.level - next.level) / next.size;
  return drop > 0.7 && drop < MAX_LINE_SPACING && next.left < last.right && next.right > last.left;
}

/** The first cell's lines were drawn before anything showed that they are a cell. */
function startOfRow(fragments: readonly Fragment[], second: number, free: number, followsRow: boolean): number {
  const { left, level, size } = fragments[second]!;
  let [start, highest] = [second - 1, second - 1];
  while (
    highest > free &&
    second - highest <= MAX_CELL_LINES &&
    isNextLine(fragments[highest - 1]!, fragments[highest]!) &&
    fragments[highest - 1]!.right < left
  ) {
    if (fragments[--highest]!.level < level + size * 0.8) start = highest;
  }
  // Its neighbours may sit in the middle or at the foot of the row.
  return followsRow && highest === free ? highest : start;
}

function rowFrom(fragments: readonly Fragment[], start: number, second: number): Cell[] {
  const row = [fragments.slice(start, second), [fragments[second]!]];
  for (let index = second + 1; index < fragments.length; index++) {
    const [last, next] = [fragments[index - 1]!, fragments[index]!];
    if (opensNextCell(last, next) && next.level > row[0]!.at(-1)!.level - next.size * MAX_ROW_SPACING) row.push([next]);
    else if (isNextLine(last, next) && next.left > row.at(-2)![0]!.right && !opensRow(fragments, index, row))
      row.at(-1)!.push(next);
    else break;
  }
  return row;
}

/** A row whose first cells are empty begins below the last cell of the row above, with a figure of its own. */
function opensRow(fragments: readonly Fragment[], index: number, row: readonly Cell[]): boolean {
  return (
    row.every((cell) => cell.length === 1) && isFigure(fragments[index]!.text) && isFigure(fragments[index - 1]!.text)
  );
}

function isNextRow(rows: Table['rows'], row: readonly Cell[]): boolean {
  const [above, next] = [rows.at(-1)!.at(-1)!.at(-1)!, row.at(-1)![0]!];
  const lowest = rows.at(-1)!.reduce((least, cell) => Math.min(least, cell.at(-1)!.level), above.level);
  // A header may be larger than its rows. Smaller text below those is a footnote.
  const isNote = rows.length > 1 && next.size < above.size * 0.9;
  return !isNote && next.level < above.level && lowest - row[0]![0]!.level < next.size * MAX_ROW_SPACING;
}

/**
 * A line for each row, and the header for the table's next part to use. `earlier` is that of a table that ended just
 * before, as on the last page. Undefined when the text only happens to have gaps.
 */
export function describePdfTable(
  { rows }: Table,
  earlier: Header | undefined,
  page: readonly Fragment[],
): { lines: string[]; header: Header | undefined } | undefined {
  const own = columnsOf(rows);
  const carried = earlier && goesOn(earlier, rows, own) ? earlier : undefined;
  const columns = carried?.columns ?? own;
  if (!columns || (!carried && rows.length < 2)) {
    const isTable =
      rows.length > 2 || rows.every((row) => row.length > 2 && row.some(([first]) => isFigure(first!.text)));
    return isTable ? { lines: rows.map((row) => describeRow(row.map(cellOf), [])), header: undefined } : undefined;
  }
  const grid = rows.map((row) => placed(row, columns));
  // A row of groups, above the header proper, has fewer cells.
  const first = grid.length > 2 && rows[0]!.length < rows[1]!.length - 1 && areLabels(textsOf(grid[1]!)) ? 1 : 0;
  const top = grid[first]!;
  const isRepeated = carried !== undefined && textsOf(top).join() === carried.row;
  const isHeader = carried
    ? isRepeated || standsOut(top, grid.slice(first + 1))
    : looksLikeHeader(top, grid.slice(first + 1));
  const names = isHeader && !isRepeated ? withGroups(top, columns, rows[first]!, page) : (carried?.names ?? []);
  const lines = grid.flatMap((row, index) =>
    isHeader && index === first ? [] : describeRow(row, isHeader && index < first ? [] : names),
  );
  return { lines, header: { columns, names, row: isHeader ? textsOf(top).join() : carried?.row } };
}

/** Names that come twice are told apart by the labels that are centred above their groups. */
function withGroups(
  top: TableRow,
  columns: readonly Column[],
  cells: readonly Cell[],
  page: readonly Fragment[],
): string[] {
  const names = Array.from(top, (cell) => cell?.text ?? '');
  if (new Set(names).size === names.length) return names;
  const { level, size } = cells.at(-1)![0]!;
  const labels = page
    .filter((one) => one.level > level + size / 2 && one.level < level + size * 2.5)
    .slice(0, MAX_COLUMNS);
  const distance = (a: Column, b: Column): number => Math.abs(a.left + a.right - b.left - b.right) / 2;
  return names.map((name, index) => {
    const [label, other] = labels.toSorted((a, b) => distance(a, columns[index]!) - distance(b, columns[index]!));
    const isOver = label && other && distance(label, columns[index]!) < distance(label, other) / 2;
    return name && isOver && names.indexOf(name) !== names.lastIndexOf(name) ? `${label.text} ${name}` : name;
  });
}

/** The fullest rows give the columns, since a name on the left and figures on the right may not overlap. */
function columnsOf(rows: Table['rows']): Column[] | undefined {
  const count = rows.reduce((most, row) => Math.max(most, row.length), 0);
  const full = rows.filter((row) => row.length === count);
  const columns = full[0]!.map((_, index) => extentOf(full.flatMap((row) => row[index]!)));
  const areApart = columns.every(({ left }, index) => index === 0 || left > columns[index - 1]!.right);
  return areApart && (full.length > 1 || rows.length !== 2) ? columns : undefined;
}

function goesOn({ columns }: Header, rows: Table['rows'], own: readonly Column[] | undefined): boolean {
  const isWithin = (cell: Cell, index: number): boolean => {
    const { left, right } = extentOf(cell);
    const isClear =
      left > (columns[index - 1]?.right ?? Number.NEGATIVE_INFINITY) &&
      right < (columns[index + 1]?.left ?? Number.POSITIVE_INFINITY);
    return isClear && overlapOf({ left, right }, columns[index]!) > -cell[0]!.size;
  };
  return own?.length === columns.length && rows.every((row) => row.length < columns.length || row.every(isWithin));
}

/** Whether a table that could be the rest of another has a header of its own. */
function standsOut(row: TableRow, below: readonly TableRow[]): boolean {
  const isBold = (cells: TableRow): boolean => cells.every((cell) => cell?.isBold);
  const headsFigures = row.some((_, column) => below.every((cells) => isFigure(cells[column]?.text ?? '')));
  return below.length > 0 && areLabels(textsOf(row)) && (headsFigures || (isBold(row) && !isBold(below[0]!)));
}

function placed(row: readonly Cell[], columns: readonly Column[]): TableRow {
  if (row.length === columns.length) return row.map(cellOf);
  const cells: (TableCell | undefined)[] = columns.map(() => undefined);
  for (const cell of row) {
    const overlaps = columns.map((column) => overlapOf(extentOf(cell), column));
    const column = overlaps.indexOf(overlaps.reduce((a, b) => Math.max(a, b)));
    const { text, isBold } = cellOf(cell);
    cells[column] = { text: joinInCell([cells[column]?.text ?? '', text]), isBold };
  }
  return cells;
}

function cellOf(lines: Cell): TableCell {
  const texts = lines.map(({ text }, index) =>
    index + 1 < lines.length ? continued(text, lines[index + 1]!.text).replace(/ $/, '\n') : text,
  );
  return { text: joinInCell([texts.join('')]), isBold: lines.every(({ isBold }) => isBold) };
}

function textsOf(row: TableRow): string[] {
  return row.flatMap((cell) => cell?.text ?? []);
}

function extentOf(parts: readonly Column[]): Column {
  return parts.reduce((a, b) => ({ left: Math.min(a.left, b.left), right: Math.max(a.right, b.right) }));
}

/** Negative for the distance between two that don't meet. */
function overlapOf(a: Column, b: Column): number {
  return Math.min(a.right, b.right) - Math.max(a.left, b.left);
}
