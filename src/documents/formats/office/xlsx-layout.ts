// A sheet marks neither its title nor its header, and may hold several tables, one below the other.
import { isFigure } from '../../../text/tables.ts';
import { heading } from '../inline.ts';
import {
  areLabels,
  columnNames,
  describeRow,
  filledCells,
  isSubheader,
  looksLikeHeader,
  type TableRow,
} from '../table.ts';

export interface SheetRow {
  readonly number: number;
  readonly cells: TableRow;
  readonly followsGap: boolean;
  /** Whether it has the buttons of a filter. */
  readonly isMarkedHeader: boolean;
}

interface Place {
  /** Whether a header, or data as wide as the row, has come before it. */
  readonly isInTable: boolean;
  readonly followsTitle: boolean;
}

const MAX_TITLE = 100;
const ROWS_COMPARED = 20;

/** A line for each row of data. A title becomes a heading above the first of its rows. */
export function* describeSheet(rows: readonly SheetRow[]): Generator<{ readonly row: number; readonly text: string }> {
  let names: string[] = [];
  let title = '';
  let widest = 0;
  for (let index = 0; index < rows.length; index++) {
    const row = rows[index]!;
    const below = rows.slice(index + 1, index + 1 + ROWS_COMPARED);
    const filled = filledCells(row.cells);
    const [next] = below;
    const isInTable = names.length > 0 || widest >= filled.length;
    const isAlone =
      filled.length === 1 &&
      (index === 0 || row.followsGap || names.length === 0 || row.cells.filter(Boolean).length > 1);
    if (isAlone && !row.isMarkedHeader) {
      const { text } = filled[0]!;
      const leadsOn = below.slice(0, 4).some(({ cells }) => filledCells(cells).length > 1);
      if (!title && leadsOn && text.length <= MAX_TITLE && !isFigure(text)) {
        title = `${heading(2, text)}\n\n`;
        continue;
      }
      yield { row: row.number, text: title + describeRow(filled, []) };
    } else if (next && isHeader(row, below, { isInTable, followsTitle: title !== '' })) {
      const hasSubheader = below.length > 1 && isSubheader(row.cells, next.cells);
      names = columnNames(hasSubheader ? [row.cells, rows[++index]!.cells] : [row.cells]);
      continue;
    } else {
      // After a gap, a row that doesn't fit under the header is not part of its table.
      if ((row.followsGap || title) && row.cells.some((cell, column) => cell?.text && column >= names.length))
        names = [];
      widest = Math.max(widest, filled.length);
      yield { row: row.number, text: title + describeRow(row.cells, names) };
    }
    title = '';
  }
}

function isHeader(row: SheetRow, below: readonly SheetRow[], { isInTable, followsTitle }: Place): boolean {
  if (row.isMarkedHeader) return true;
  const gap = below.findIndex(({ followsGap }, index) => followsGap && index > 0);
  const body = below.slice(0, gap < 0 ? undefined : gap).map(({ cells }) => cells);
  const filled = filledCells(row.cells);
  const first = filledCells(body[0]!);
  // "Prepared by" and a name, above a wider table.
  if (filled.length * 2 <= first.length && !isSubheader(row.cells, body[0]!)) return false;
  const areWords = areLabels(filled.map(({ text }) => text));
  const standsOut = filled.every(({ isBold }) => isBold) && !first.every(({ isBold }) => isBold);
  if (!isInTable) {
    if (areWords && isSubheader(row.cells, body[0]!)) return true;
    return filled.length === 2 && areWords
      ? standsOut || looksLikeHeader(filled, body) || body.length >= ROWS_COMPARED
      : looksLikeHeader(row.cells, body) && (areWords || standsOut);
  }
  // Within a table, a row of totals is bold too, and a row of data may be all words.
  const headsFigures = row.cells.some(
    (cell, column) => cell?.text && body.every((cells) => isFigure(cells[column]?.text ?? '')),
  );
  return (row.followsGap || followsTitle) && areWords && (standsOut || headsFigures);
}
