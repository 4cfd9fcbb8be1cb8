import type { Document } from '../../../core/document.ts';
import type { Limits } from '../../../core/limits.ts';
import { unreadable } from '../../problems.ts';
import { apart, escapeMarkdown, fenced, finish, hasOnlyPictures, heading, unread } from '../inline.ts';
import { listItem, numeral } from '../numbering.ts';
import { describeTable, joinInCell, MAX_COLUMNS, repeated, spanOf, type TableCell } from '../table.ts';
import { createNumbering, type NextLabel } from './docx-numbering.ts';
import { DELETED, isLeftOut, type RunContext, runsOf } from './docx-runs.ts';
import { createStyles, inherited } from './docx-styles.ts';
import { type Part, readPackage } from './package.ts';
import { child, switchAt, valueAt, type XmlElement } from './xml.ts';

interface Paragraph {
  /** As Markdown. */
  readonly text: string;
  readonly kind?: 'heading' | 'item' | 'code' | 'row';
  readonly isBold?: boolean;
}

interface Cell extends TableCell {
  readonly paragraphs: readonly Paragraph[];
  readonly columns: number;
  readonly continuesAbove: boolean;
}

interface Row {
  readonly cells: readonly (Cell | undefined)[];
  readonly isHeader: boolean;
}

type Context = Omit<RunContext, 'part' | 'fields'> & { readonly nextLabel: NextLabel };

const CODE_STYLES = ['code', 'source code', 'html preformatted', 'preformatted text'];
const HOLDS_PARAGRAPHS = ['tc', 'body', 'footnote', 'endnote'];

export function readDocx(bytes: Buffer, limits?: Partial<Limits>): Omit<Document, 'id'> {
  return readPackage(bytes, 'DOCX', limits, (main) => {
    const marks = { footnote: new Map<string, string>(), endnote: new Map<string, string>() };
    const context: Context = {
      styleOf: createStyles(main.related('styles')?.parse()),
      nextLabel: createNumbering(main.related('numbering')?.parse()),
      markOf({ name, attributes: { id = '' } }) {
        const kind = name === 'footnoteReference' ? 'footnote' : 'endnote';
        if (!marks[kind].has(id)) marks[kind].set(id, numeral(marks[kind].size + 1, kind === 'footnote' ? '1' : 'i'));
        return apart(`[note ${marks[kind].get(id)}]`);
      },
    };
    const body = [...readStories(main, context)].find(([{ name }]) => name === 'body')?.[1];
    if (!body) throw new Error('it has no body');
    const notes = (['footnote', 'endnote'] as const).flatMap((kind) => {
      const part = marks[kind].size > 0 ? main.related(`${kind}s`) : undefined;
      // A note whose mark was deleted is not shown.
      return [...(part ? readStories(part, context) : [])].flatMap(([{ attributes }, text]) =>
        marks[kind].has(attributes.id ?? '') ? `Note ${marks[kind].get(attributes.id!)}: ${text}` : [],
      );
    });
    if (hasOnlyPictures(body)) throw unreadable('the file has images but no text; run OCR on it');
    return { text: [body, ...notes].join('\n\n') };
  });
}

/** The text of the body, or of each note. Paragraphs, cells and rows are boiled down as soon as they close. */
function readStories(part: Part, shared: Context): Map<XmlElement, string> {
  const context = { ...shared, part, fields: [] };
  const stories = new Map<XmlElement, string>();
  const [paragraphs, cells, rows] = [new Collector<Paragraph>(), new Collector<Cell>(), new Collector<Row>()];
  let unfinished: XmlElement[] = [];
  part.parse((element, ancestors) => {
    const nearest = (...names: string[]): XmlElement | undefined =>
      ancestors.findLast(({ name }) => names.includes(name));
    switch (element.name) {
      case 'p': {
        // The paragraphs of a text box are inside a run.
        if (ancestors.some((one) => DELETED.includes(one.name) || (one.name === 'r' && isLeftOut([child(one, 'rPr')]))))
          return true;
        const whole = unfinished.length > 0 ? { ...element, children: [...unfinished, ...element.children] } : element;
        // When the end of a paragraph is deleted, it runs on into the next.
        const runsOn = DELETED.some((name) => child(element, 'pPr', 'rPr', name));
        if (runsOn) for (const one of element.children) one.name === 'pPr' || unfinished.push(one);
        else {
          unfinished = [];
          paragraphs.add(nearest(...HOLDS_PARAGRAPHS), paragraphOf(whole, context));
        }
        return true;
      }
      case 'altChunk':
        paragraphs.add(nearest(...HOLDS_PARAGRAPHS), { text: finish(unread('object')) });
        return true;
      case 'tc':
        cells.add(nearest('tr'), cellOf(element, paragraphs.take(element)));
        return true;
      case 'tr':
        rows.add(nearest('tbl'), rowOf(element, cells.take(element)));
        return true;
      case 'tbl':
        for (const paragraph of tableOf(rows.take(element), part))
          paragraphs.add(nearest(...HOLDS_PARAGRAPHS), paragraph);
        return true;
      default:
        if (!HOLDS_PARAGRAPHS.includes(element.name))
          return ['bookmarkStart', 'bookmarkEnd', 'proofErr'].includes(element.name);
        stories.set({ ...element, children: [] }, joinParagraphs(paragraphs.take(element)));
        return true;
    }
  });
  return stories;
}

/** What has been read so far of each element that is still open. */
class Collector<Item> {
  readonly #items = new Map<XmlElement | undefined, Item[]>();

  add(parent: XmlElement | undefined, item: Item | undefined): void {
    if (item && !this.#items.get(parent)?.push(item)) this.#items.set(parent, [item]);
  }

  take(parent: XmlElement): Item[] {
    const items = this.#items.get(parent) ?? [];
    this.#items.delete(parent);
    return items;
  }
}

function paragraphOf(element: XmlElement, context: Context & RunContext): Paragraph | undefined {
  const own = child(element, 'pPr');
  const style = context.styleOf(valueAt(own, 'pStyle'));
  const layers = [own, ...style.paragraph];
  const { text, isBold } = runsOf(element, style, context);
  const [name = ''] = style.names;
  if (name.startsWith('toc ')) return undefined;
  if (CODE_STYLES.includes(name)) return { text, kind: 'code' };
  // A hidden paragraph takes no number; one that is empty or struck out does.
  if (!text && inherited([child(own, 'rPr'), ...style.run], (layer) => switchAt(layer, 'vanish'))) return undefined;
  const depth = Math.min(
    8,
    Math.abs(Number.parseInt(inherited(layers, (layer) => valueAt(layer, 'numPr', 'ilvl')) ?? '', 10)) || 0,
  );
  const label = context.nextLabel(
    inherited(layers, (layer) => valueAt(layer, 'numPr', 'numId')),
    depth,
  );
  // Figures lined up with tabs are columns.
  const body = finish(text.replace(/(?<=\d) ?\t+(?=\d)/g, '; '));
  if (!body) return undefined;

  const outline = Number(inherited(layers, (layer) => valueAt(layer, 'outlineLvl')) ?? 9) + 1;
  const level =
    name === 'title' ? 1 : Number(/^heading ?([1-9])$/.exec(name)?.[1] ?? (body.length < 100 ? outline : 10));
  if (level >= 1 && level <= 9) return { text: heading(level, `${label ?? ''} ${body}`), kind: 'heading', isBold };
  if (label === undefined) return { text: escapeMarkdown(body), isBold };
  return { text: listItem(label, escapeMarkdown(body), depth), kind: 'item', isBold };
}

function cellOf(element: XmlElement, paragraphs: readonly Paragraph[]): Cell {
  const merge = child(element, 'tcPr', 'vMerge');
  return {
    text: joinInCell(paragraphs.map(({ text, kind }) => (kind === 'heading' ? text.replace(/^#+/, '') : text))),
    isBold: paragraphs.every(({ isBold, kind }) => isBold || kind === 'heading'),
    paragraphs,
    columns: Math.min(spanOf(valueAt(element, 'tcPr', 'gridSpan')), MAX_COLUMNS),
    continuesAbove: merge !== undefined && merge.attributes.val !== 'restart',
  };
}

function rowOf(element: XmlElement, own: readonly Cell[]): Row | undefined {
  const properties = child(element, 'trPr');
  if (child(properties, 'del') || switchAt(properties, 'hidden')) return undefined;
  const skipped = Math.min(spanOf(`${Number(valueAt(properties, 'gridBefore') ?? 0) + 1}`) - 1, MAX_COLUMNS);
  const cells: (Cell | undefined)[] = Array.from({ length: skipped });
  for (const cell of own) for (let n = cells.length < MAX_COLUMNS ? cell.columns : 1; n > 0; n--) cells.push(cell);
  return { cells, isHeader: switchAt(properties, 'tblHeader') ?? false };
}

function tableOf(rows: readonly Row[], part: Part): Paragraph[] {
  const cellsIn = ({ cells }: Row): Cell[] =>
    cells.filter((cell, column): cell is Cell => cell !== undefined && cell !== cells[column - 1]);
  const holdsTable = (cell: Cell | undefined): boolean => cell?.paragraphs.some(({ kind }) => kind === 'row') ?? false;
  const isForLayout = rows.every((row) => cellsIn(row).length < 2) || rows.some(({ cells }) => cells.some(holdsTable));
  if (isForLayout || (rows.length === 1 && cellsIn(rows[0]!).some(({ paragraphs }) => paragraphs.length > 1))) {
    return rows.flatMap(cellsIn).flatMap(({ paragraphs }) => paragraphs);
  }
  let above: (TableCell | undefined)[] = [];
  const grid = rows.map(({ cells }) => {
    above = cells.map((cell, column) => (cell?.continuesAbove && above[column] ? repeated(above[column]) : cell));
    return above;
  });
  const lines = describeTable(
    grid,
    rows.findIndex(({ isHeader }) => !isHeader),
    part.spend,
  );
  return lines.map((text) => ({ text, kind: 'row' }));
}

function joinParagraphs(paragraphs: readonly Paragraph[]): string {
  const blocks: string[] = [];
  for (let start = 0, end = 1; start < paragraphs.length; start = end++) {
    const { kind } = paragraphs[start]!;
    while ((kind === 'item' || kind === 'code') && paragraphs[end]?.kind === kind) end++;
    const text = paragraphs
      .slice(start, end)
      .map((one) => one.text)
      .join('\n');
    blocks.push(kind === 'code' ? fenced(text) : text.trimStart());
  }
  return blocks.filter(Boolean).join('\n\n');
}
