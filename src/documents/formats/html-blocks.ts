import { childOf, inlineOf, isDecoration, replacementOf, textOf } from './html-inline.ts';
import { rowsOf } from './html-table.ts';
import { type Element, findAll, isBlock, type Node, rawTextOf } from './html-tree.ts';
import { escapeMarkdown, fenced, finish, heading } from './inline.ts';
import { listItem, type NumberStyle, numeral } from './numbering.ts';

export type Lines = readonly (readonly [offset: number, line: number])[];

/** A heading, paragraph, list, code block or table row, as Markdown. */
export interface Block {
  readonly text: string;
  /** The line in the HTML of the element that holds it. */
  readonly line: number;
  readonly isHeading?: boolean;
  /** In a list: where each item begins in `text`, and its line. */
  readonly lines?: Lines;
  /** Set on a term or definition that is a single line. */
  readonly part?: 'dt' | 'dd';
}

export function blocksOf(parent: Element): Block[] {
  const blocks: Block[] = [];
  let inline = '';
  const endParagraph = (): void => {
    // Text has no line of its own, so loose text takes that of the block before it.
    blocks.push({ text: escapeMarkdown(finish(inline)), line: blocks.at(-1)?.line ?? parent.line });
    inline = '';
  };
  const visit = (node: Node): void => {
    if (typeof node === 'string' || !holdsBlocks(node)) inline += childOf(parent, node);
    else if (!isBlock(node)) (node.name === 'a' ? linkWithin(node, node) : node).children.forEach(visit);
    else {
      endParagraph();
      for (const block of render(node)) blocks.push(block);
    }
  };
  parent.children.forEach(visit);
  endParagraph();
  return blocks.filter(({ text }) => text !== '');
}

function holdsBlocks(element: Element): boolean {
  if (isDecoration(element) || replacementOf(element) !== undefined) return false;
  return isBlock(element) || findAll(element, isBlock).length > 0;
}

/** Markdown has no link around blocks, so the address goes to the first of them that has text. */
function linkWithin(element: Element, anchor: Element): Element {
  const first = element.children.find((child) => typeof child !== 'string' && holdsBlocks(child) && textOf(child));
  if (!first)
    return findAll(element, isBlock).length > 0
      ? element
      : { ...element, children: [{ ...anchor, children: element.children }] };
  return {
    ...element,
    children: element.children.map((child) => (child === first ? linkWithin(child as Element, anchor) : child)),
  };
}

function render(element: Element): Block[] {
  const { name, line } = element;
  if (/^h[1-6]$/.test(name)) return [{ text: heading(Number(name[1]), inlineOf(element)), line, isHeading: true }];
  if (name === 'pre') return [{ text: fenced(rawTextOf(element)), line }];
  if (name === 'ul' || name === 'ol') return [{ ...listOf(element), line }];
  if (name === 'dl') return joinDefinitions(blocksOf(element));
  if (name === 'dt' || name === 'dd') {
    const blocks = blocksOf(element);
    const isLine = blocks.length === 1 && !blocks[0]!.isHeading && !blocks[0]!.text.includes('\n');
    return isLine ? [{ ...blocks[0]!, part: name }] : blocks;
  }
  const rows = name === 'table' ? rowsOf(element) : undefined;
  return rows ?? blocksOf(element);
}

/** Puts short definitions on their term's line, as in a table's row, so that a passage or a quotation has both. */
function joinDefinitions(blocks: readonly Block[]): Block[] {
  const joined: Block[] = [];
  for (const block of blocks) {
    const last = joined.at(-1);
    if (block.part === 'dd' && last?.part) {
      const mark = /[.:;!?：。？]$/.test(last.text) ? '' : last.part === 'dt' ? ':' : ';';
      joined[joined.length - 1] = { ...block, line: last.line, text: `${last.text}${mark} ${block.text}` };
    } else joined.push(block);
  }
  return joined;
}

function listOf(list: Element): Pick<Block, 'text' | 'lines'> {
  const { start, type = '' } = list.attributes;
  const step = 'reversed' in list.attributes ? -1 : 1;
  const style = /^[aAiI]$/.test(type) ? (type as NumberStyle) : '1';
  const isItem = (child: Node): child is Element => typeof child !== 'string' && child.name === 'li';
  let next = integerOf(start) ?? (step > 0 ? 1 : list.children.filter(isItem).length);
  const items = list.children.flatMap((child) => {
    const number = isItem(child) ? (integerOf(child.attributes.value) ?? next) : undefined;
    if (number !== undefined) next = number + step;
    const blocks = blocksOf({ ...list, children: [child] });
    const text = blocks.map((block) => block.text).join('\n');
    if (!text) return [];
    const { line } = blocks[0]!;
    // Editors put a nested list beside its item as often as inside it.
    if (number === undefined) return { line, text: text.replace(/^/gm, '  ') };
    return { line, text: listItem(list.name === 'ol' ? `${numeral(number, style)}.` : '', text) };
  });
  return { text: items.map(({ text }) => text).join('\n'), lines: linesOf(items, 1) };
}

/** Where each block begins once they are joined by `gap` characters, if it is on another line than the one before. */
export function linesOf(blocks: readonly Block[], gap: number): Lines {
  let offset = 0;
  const all = blocks.flatMap(({ text, line, lines }) => {
    const start = offset;
    offset += text.length + gap;
    return (lines ?? [[0, line]]).map(([from, own]) => [start + from, own] as const);
  });
  return all.filter(([, line], index) => line !== all[index - 1]?.[1]);
}

function integerOf(attribute = ''): number | undefined {
  return /^-?\d{1,9}$/.test(attribute.trim()) ? Number(attribute) : undefined;
}
