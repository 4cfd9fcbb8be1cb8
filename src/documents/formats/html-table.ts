import { type Element, findAll, named, textOf } from './html-tree.ts';

/** Spans and column names are repeated, so without bounds a small page could grow into a huge text. */
const MAX_COLUMNS = 256;
const MAX_REPEATED_LENGTH = 200;

interface GridCell {
  readonly text: string;
  /** The last row that the cell reaches. */
  readonly lastRow: number;
}

/** One "Column: value; ..." line a row. Undefined for a table that only lays out a page. */
export function describeTable(table: Element): string[] | undefined {
  if (findAll(table, named('table', 'h1', 'h2', 'h3')).length > 0 || table.attributes.role === 'presentation') {
    return undefined;
  }
  const rows = findAll(table, named('tr')).map((row) => findAll(row, named('td', 'th')));
  if (rows.length < 2 || rows.every((cells) => cells.length < 2)) return undefined;

  const grid = layOut(rows);
  const headerRows = countHeaderRows(table, rows);
  const names = Array.from({ length: MAX_COLUMNS }, (_, column) => {
    const parts = new Set(grid.slice(0, headerRows).map((cells) => cells[column]?.text ?? ''));
    return [...parts].join(' ').trim().slice(0, MAX_REPEATED_LENGTH);
  });
  const lines = grid.slice(headerRows).map((cells) => {
    const values = cells.flatMap((cell, column) => {
      if (!cell.text || cell === cells[column - 1]) return [];
      return names[column] ? `${names[column]}: ${cell.text}` : cell.text;
    });
    // Two columns with no header are a name and its value.
    return values.join(headerRows === 0 && values.length === 2 && !values[0]!.endsWith(':') ? ': ' : '; ');
  });
  return [...findAll(table, named('caption')).map(textOf), ...lines];
}

/** Puts each cell in every row and column that it spans. */
function layOut(rows: readonly Element[][]): GridCell[][] {
  const grid: GridCell[][] = [];
  for (const [row, elements] of rows.entries()) {
    const cells: GridCell[] = [];
    grid.at(-1)?.forEach((above, column, previous) => {
      if (above.lastRow < row || column >= MAX_COLUMNS) return;
      const continued = { ...above, text: above.text.slice(0, MAX_REPEATED_LENGTH) };
      cells[column] = above === previous[column - 1] ? cells[column - 1]! : continued;
    });
    let column = 0;
    for (const element of elements) {
      while (cells[column]) column++;
      const cell = { text: textOf(element), lastRow: row + spanOf(element, 'rowspan') - 1 };
      const end = Math.max(column + 1, Math.min(column + spanOf(element, 'colspan'), MAX_COLUMNS));
      while (column < end) cells[column++] = cell;
    }
    grid.push(cells);
  }
  return grid;
}

function spanOf(cell: Element, attribute: 'rowspan' | 'colspan'): number {
  return Math.max(1, Number.parseInt(cell.attributes[attribute] ?? '', 10) || 1);
}

function countHeaderRows(table: Element, rows: readonly Element[][]): number {
  const isBlankOr = (test: (cell: Element) => boolean) => (cell: Element) => test(cell) || !textOf(cell);
  const inHead = findAll(table, named('thead')).flatMap((head) => findAll(head, named('tr'))).length;
  const marked = inHead || rows.findIndex((cells) => !cells.every(isBlankOr(named('th'))));
  if (marked > 0 && marked < rows.length) return marked;

  // Word's tables seldom mark their header, but it is bold, or it is three or more labels.
  const first = rows[0]!;
  const isBold = (cell: Element): boolean => findAll(cell, named('strong', 'b')).length > 0;
  const isLabel = (cell: Element): boolean => !/^\P{L}+$/u.test(textOf(cell)) && textOf(cell).length < 60;
  return first.every(isBlankOr(isBold)) || (first.length > 2 && first.every(isLabel)) ? 1 : 0;
}
