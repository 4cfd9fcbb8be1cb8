import { cellTextOf, textOf } from './html-inline.ts';
import { type Element, findAll, named } from './html-tree.ts';
import { escapeMarkdown } from './inline.ts';
import { describeTable, layOut, type SpanningCell, spanOf } from './table.ts';

/** A text for each row, with its line in the file. Undefined for a table that only lays out a page. */
export function rowsOf(table: Element): { text: string; line: number }[] | undefined {
  if (findAll(table, named('table', 'h1', 'h2', 'h3')).length > 0 || table.attributes.role === 'presentation') {
    return undefined;
  }
  const elements = findAll(table, named('tr'));
  const rows = elements.map((row) => findAll(row, named('td', 'th')).map(cellOf));
  if (rows.length < 2 || rows.every((cells) => cells.length < 2)) return undefined;
  const inHead = findAll(table, named('thead')).flatMap((head) => findAll(head, named('tr'))).length;
  const marked = inHead || rows.findIndex((cells) => !cells.every(({ isHeader, text }) => isHeader || !text));
  const captions = findAll(table, named('caption')).map((caption) => escapeMarkdown(textOf(caption)));
  const body: string[] = [];
  const texts = describeTable(layOut(rows), marked, (text) => body[body.push(text) - 1]!);
  const placed = body.flatMap((text, index) => (text ? { text, line: elements.at(index - body.length)!.line } : []));
  const above = [...captions, ...texts.slice(0, texts.length - placed.length)];
  return [...above.map((text) => ({ text, line: table.line })), ...placed];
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
