// A table in any format becomes one line a row, in which each value has its column's name.
import { isFigure } from '../../text/tables.ts';
import { escapeMarkdown, finish, finishLine } from './inline.ts';

/** Spans and column names are repeated, so without bounds a small file could grow into a huge text. */
export const MAX_COLUMNS = 256;
const MAX_REPEATED_LENGTH = 200;

export interface TableCell {
  readonly text: string;
  readonly isBold?: boolean;
}

/** By column. A cell that spans columns is the same object in each. */
export type TableRow = readonly (TableCell | undefined)[];

export interface SpanningCell extends TableCell {
  readonly columns: number;
  readonly rows: number;
}

/** A cell as it comes again in a row below its own. */
export function repeated(cell: TableCell): TableCell {
  return cell.text.length > MAX_REPEATED_LENGTH
    ? { ...cell, text: `${cell.text.slice(0, MAX_REPEATED_LENGTH).replace(/\s*\S{0,40}$/, '')}…` }
    : cell;
}

/** The lines of a cell as one. With only a space between them, 10 and 200 would read as ten thousand two hundred. */
export function joinInCell(lines: readonly string[]): string {
  return finishLine(finish(lines.join('\n')).replace(/(?<=\d)\n+(?=\d)/g, ' / '));
}

export function spanOf(attribute: string | undefined): number {
  return Math.max(1, Number.parseInt(attribute ?? '', 10) || 1);
}

/** Puts each cell in every row and column that it spans. */
export function layOut(rows: readonly (readonly SpanningCell[])[]): TableRow[] {
  const lastRows: number[] = [];
  let above: TableRow = [];
  return rows.map((own, row) => {
    const cells: (TableCell | undefined)[] = [];
    for (const [column, cell] of above.slice(0, MAX_COLUMNS).entries()) {
      if (cell && lastRows[column]! >= row)
        cells[column] = (cell === above[column - 1] && cells[column - 1]) || repeated(cell);
    }
    let column = 0;
    for (const cell of own) {
      while (cells[column]) column++;
      const end = Math.max(column + 1, Math.min(column + cell.columns, MAX_COLUMNS));
      for (; column < end; column++) [cells[column], lastRows[column]] = [cell, row + cell.rows - 1];
    }
    above = cells;
    return cells;
  });
}

/** The cells that have text, each once. */
export function filledCells(row: TableRow): TableCell[] {
  return row.filter((cell, column): cell is TableCell => Boolean(cell?.text) && cell !== row[column - 1]);
}

/** Names, or a series of years: not a row of data. */
export function areLabels(texts: readonly string[]): boolean {
  const figures = texts.filter(isFigure);
  const areYears = figures.length > 1 && figures.every((text) => /^(?:19|20)\d\d$/.test(text));
  return (figures.length === 0 || areYears) && texts.every((text) => text.length < 60);
}

/** Tables seldom mark their header, but it is bold, or three or more labels, or two above a figure. */
export function looksLikeHeader(row: TableRow, below: readonly TableRow[]): boolean {
  const cells = filledCells(row);
  if (cells.length === 0 || below.length === 0) return false;
  if (cells.every(({ isBold }) => isBold)) return true;
  const isAboveFigures = below.slice(0, 20).every((next) => isFigure(filledCells(next).at(-1)?.text ?? ''));
  return areLabels(cells.map(({ text }) => text)) && (row.length > 2 || isAboveFigures);
}

/** Whether `row` names the columns within the groups that `header` names. */
export function isSubheader(header: TableRow, row: TableRow): boolean {
  const divides = header.some(
    (cell, column) => cell?.text && cell === header[column + 1] && row[column] !== row[column + 1],
  );
  const cells = filledCells(row);
  const isUnderGroupsOnly = !row[0]?.text || row[0].text === header[0]?.text || cells.every(({ isBold }) => isBold);
  return divides && isUnderGroupsOnly && areLabels(cells.map(({ text }) => text));
}

export function columnNames(header: readonly TableRow[]): string[] {
  const width = header.reduce((widest, row) => Math.max(widest, row.length), 0);
  return Array.from({ length: width }, (_, column) => {
    const parts = new Set(header.map((cells) => cells[column]?.text.slice(0, MAX_REPEATED_LENGTH) ?? ''));
    return [...parts].filter(Boolean).join(' ').slice(0, MAX_REPEATED_LENGTH);
  });
}

/** "Column: value; Column: value". */
export function describeRow(row: TableRow, names: readonly string[]): string {
  const values = row.flatMap((cell, column) => {
    if (!cell?.text || cell === row[column - 1]) return [];
    let end = column + 1;
    while (row[end] === cell) end++;
    // A cell as wide as the table is a note or a subheading, and belongs to no column.
    const name =
      column === 0 && end > 1 && end >= names.length
        ? ''
        : [...new Set(names.slice(column, end))].filter(Boolean).join(', ');
    return name ? `${name.slice(0, MAX_REPEATED_LENGTH)}: ${cell.text}` : cell.text;
  });
  // Two columns with no header are a name and its value.
  const isPair = names.length === 0 && values.length === 2;
  return escapeMarkdown(values.join(isPair ? (values[0]!.endsWith(':') ? ' ' : ': ') : '; '));
}

/** `markedRows` is the number of rows that the file marks as its header. `spend` sees each line as it is made. */
export function describeTable(
  rows: readonly TableRow[],
  markedRows = 0,
  spend = (line: string): string => line,
): string[] {
  const isTitle = (row: TableRow): boolean => row.length > 1 && row.every((cell) => cell === row[0]);
  const first = Math.max(
    0,
    rows.findIndex((row) => !isTitle(row)),
  );
  let end = markedRows > first && markedRows < rows.length ? markedRows : first;
  if (end === first && rows[first] && looksLikeHeader(rows[first], rows.slice(first + 1, first + 21))) end++;
  if (end > first && end + 1 < rows.length && isSubheader(rows[end - 1]!, rows[end]!)) end++;
  const names = columnNames(rows.slice(first, end));
  const body = rows.slice(end).map((row) => spend(describeRow(row, names)));
  // A form that isn't filled in has nothing but its header.
  const above = rows.slice(0, body.some(Boolean) ? first : end).map((row) => describeRow(row, []));
  return [...above, ...body].filter(Boolean);
}
