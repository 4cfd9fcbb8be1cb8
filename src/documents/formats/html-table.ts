import { cellTextOf, textOf } from './html-inline.ts';
import { type Element, findAll, named } from './html-tree.ts';
import { escapeMarkdown } from './inline.ts';
import { describeTable, layOut, type SpanningCell, spanOf } from './table.ts';

/** One line a row. Undefined for a table that only lays out a page. */
export function rowsOf(table: Element): string[] | undefined {
  if (findAll(table, named('table', 'h1', 'h2', 'h3')).length > 0 || table.attributes.role === 'presentation') {
    return undefined;
  }
  const rows = findAll(table, named('tr')).map((row) => findAll(row, named('td', 'th')).map(cellOf));
  if (rows.length < 2 || rows.every((cells) => cells.length < 2)) return undefined;
  const inHead = findAll(table, named('thead')).flatMap((head) => findAll(head, named('tr'))).length;
  const marked = inHead || rows.findIndex((cells) => !cells.every(({ isHeader, text }) => isHeader || !text));
  const captions = findAll(table, named('caption')).map((caption) => escapeMarkdown(textOf(caption)));
  return [...captions, ...describeTable(layOut(rows), marked)];
}

function cellOf(cell: Element): SpanningCell & { readonly isHeader: boolean } {
  return {
    text: cellTextOf(cell),
    isHeader: cell.name === 'th',
    isBold: findAll(cell, named('strong', 'b')).length > 0,
    columns: spanOf(cell.attributes.colspan),
    rows: spanOf(cell.attributes.rowspan),
  };
}
