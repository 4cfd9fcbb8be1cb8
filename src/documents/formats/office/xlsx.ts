import type { Document } from '../../../core/document.ts';
import type { Limits } from '../../../core/limits.ts';
import { finishLine, heading, link, picture } from '../inline.ts';
import { joinSections, type Section } from '../sections.ts';
import { MAX_COLUMNS, repeated, type TableCell } from '../table.ts';
import { type Part, readPackage } from './package.ts';
import { shapesIn } from './shapes.ts';
import { createCellReader } from './xlsx-cells.ts';
import { describeSheet, type SheetRow } from './xlsx-layout.ts';
import { child, children, isTrue, type XmlElement } from './xml.ts';

/** The cells that have text, by row number and then by column, counted from 0. */
type Grid = Map<number, (TableCell | undefined)[]>;

const LAST_COLUMN = 16_383;

/** Every visible sheet, a line for each visible row. */
export function readXlsx(bytes: Buffer, limits?: Partial<Limits>): Omit<Document, 'id'> {
  return readPackage(bytes, 'XLSX', limits, (main) => {
    const workbook = main.parse();
    if (workbook.name !== 'workbook') throw new Error('it has no workbook');
    const readCell = createCellReader(main, workbook);
    const sections = children(child(workbook, 'sheets'), 'sheet').flatMap(({ attributes }) => {
      const { name: sheet = '', id, state = 'visible' } = attributes;
      if (state !== 'visible') return [];
      const part = main.related(id);
      if (!part) throw new Error(`the sheet "${sheet}" is missing`);
      const [first, ...rest] = sectionsOf(sheet, part, readCell);
      return first ? [{ ...first, text: `${heading(1, sheet)}\n\n${first.text}`.trim() }, ...rest] : [];
    });
    return joinSections(sections);
  });
}

function* sectionsOf(sheet: string, part: Part, readCell: (cell: XmlElement) => TableCell): Generator<Section> {
  const grid: Grid = new Map();
  const hiddenRows = new Set<number>();
  let number = 0;
  const root = part.parse((row) => {
    if (row.name !== 'row') return false;
    number = Number(row.attributes.r ?? number + 1);
    if (isTrue(row.attributes.hidden)) hiddenRows.add(number);
    let column = -1;
    for (const element of children(row, 'c')) {
      column = element.attributes.r ? rangeOf(element.attributes.r).left : column + 1;
      const cell = element.children.length > 0 ? readCell(element) : undefined;
      if (cell?.text) put(grid, part, number, column, cell);
    }
    return true;
  });
  addLinks(grid, root, part);
  const drawings = placeDrawings(grid, part);
  spreadMerges(grid, root, part);
  for (const { row, text } of describeSheet(visibleRows(grid, root, hiddenRows))) {
    yield { text: part.spend(text), location: { sheet, row } };
  }
  for (const { row, text } of drawings) yield { text, location: { sheet, row } };
}

function put(grid: Grid, part: Part, row: number, column: number, cell: TableCell): void {
  const cells = grid.get(row) ?? [];
  // The empty cells before it take room too.
  if (column > cells.length) part.spend(' '.repeat(column - cells.length));
  cells[column] = cell;
  grid.set(row, cells);
}

/** "B2" or "B2:D5". */
function rangeOf(reference = ''): { top: number; bottom: number; left: number; right: number } {
  const [, from = 'A', top = '1', to = from, bottom = top] =
    /^([A-Z]{1,3})(\d+)(?::([A-Z]{1,3})(\d+))?/.exec(reference) ?? [];
  const columnOf = (letters: string): number =>
    Math.min([...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) - 1, LAST_COLUMN);
  return { top: Number(top), bottom: Number(bottom), left: columnOf(from), right: columnOf(to) };
}

function addLinks(grid: Grid, root: XmlElement, part: Part): void {
  for (const { attributes } of children(child(root, 'hyperlinks'), 'hyperlink')) {
    const { top, left } = rangeOf(attributes.ref);
    const cell = grid.get(top)?.[left];
    if (cell)
      put(grid, part, top, left, {
        ...cell,
        text: part.spend(finishLine(link(cell.text, part.addressOf(attributes.id)))),
      });
  }
}

/** An icon over an empty cell of a row is that cell's value. Gives the other pictures, charts and text boxes. */
function placeDrawings(grid: Grid, sheet: Part): { row: number; text: string }[] {
  const part = sheet.related('drawing');
  return (part?.parse().children ?? []).flatMap((anchor) => {
    const at = (corner: string, name: string): number =>
      Number(child(anchor, corner, name)?.text ?? child(anchor, 'from', name)?.text ?? 0);
    const [row, column] = [at('from', 'row') + 1, Math.min(at('from', 'col'), LAST_COLUMN)];
    const text = shapesIn(anchor, part!)
      .map((shape) => shape.text)
      .filter(Boolean)
      .join('\n\n');
    const isIcon = child(anchor, 'pic') && at('to', 'row') <= row && grid.has(row) && !grid.get(row)![column];
    if (isIcon && text) put(grid, sheet, row, column, { text: finishLine(picture(text)) });
    return isIcon || !text ? [] : [{ row, text }];
  });
}

/** A merged cell goes into each of its columns, in each of its rows that has something else to say. */
function spreadMerges(grid: Grid, root: XmlElement, part: Part): void {
  const numbers = [...grid.keys()].sort((a, b) => a - b);
  const indexOf = new Map(numbers.map((number, index) => [number, index]));
  for (const { attributes } of children(child(root, 'mergeCells'), 'mergeCell')) {
    const { top, bottom, left, right } = rangeOf(attributes.ref);
    const cell = grid.get(top)?.[left];
    if (!cell) continue;
    const end = Math.min(right + 1, left + MAX_COLUMNS);
    for (let index = indexOf.get(top)!; numbers[index]! <= bottom; index++) {
      const copy = numbers[index] === top ? cell : repeated(cell);
      for (let column = left; column < end; column++) put(grid, part, numbers[index]!, column, copy);
      part.spend(' '.repeat(Math.max(1, end - left)));
    }
  }
}

function visibleRows(grid: Grid, root: XmlElement, hiddenRows: ReadonlySet<number>): SheetRow[] {
  const isHidden = new Uint8Array(LAST_COLUMN + 1);
  for (const { attributes } of children(child(root, 'cols'), 'col')) {
    if (isTrue(attributes.hidden)) isHidden.fill(1, Number(attributes.min) - 1, Number(attributes.max));
  }
  // A table seldom begins in the first column.
  const margin = [...grid.values()].reduce((least, cells) => Math.min(least, cells.findIndex(Boolean)), LAST_COLUMN);
  const filter = child(root, 'autoFilter');
  const header = filter && rangeOf(filter.attributes.ref).top;
  return [...grid]
    .sort(([a], [b]) => a - b)
    .map(([number, cells]) => ({
      number,
      cells: Array.from(cells).filter((_, column) => column >= margin && !isHidden[column]),
      followsGap: !grid.has(number - 1) && !hiddenRows.has(number - 1),
      isMarkedHeader: number === header,
    }))
    .filter(({ number, cells }) => !hiddenRows.has(number) && cells.some(Boolean));
}
