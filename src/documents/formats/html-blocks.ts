import { childOf, inlineOf, isDecoration, replacementOf, textOf } from './html-inline.ts';
import { rowsOf } from './html-table.ts';
import { type Element, findAll, isBlock, type Node, rawTextOf } from './html-tree.ts';
import { escapeMarkdown, fenced, finish, heading } from './inline.ts';
import { listItem, type NumberStyle, numeral } from './numbering.ts';

/** A heading, paragraph, list, code block or table row, as Markdown. */
export interface Block {
  readonly text: string;
  /** The line in the HTML of the element that holds it. */
  readonly line: number;
  readonly isHeading?: boolean;
  /** Set on a term or definition that is a single line. */
  readonly part?: 'dt' | 'dd';
}

export function blocksOf(parent: Element): Block[] {
  const blocks: Block[] = [];
  let inline = '';
  const endParagraph = (): void => {
    blocks.push({ text: escapeMarkdown(finish(inline)), line: parent.line });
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
  if (name === 'ul' || name === 'ol') return [{ text: listOf(element), line }];
  if (name === 'dl') return joinDefinitions(blocksOf(element));
  if (name === 'dt' || name === 'dd') {
    const blocks = blocksOf(element);
    const isLine = blocks.length === 1 && !blocks[0]!.isHeading && !blocks[0]!.text.includes('\n');
    return isLine ? [{ ...blocks[0]!, part: name }] : blocks;
  }
  const rows = name === 'table' ? rowsOf(element) : undefined;
  return rows?.map((text) => ({ text, line })) ?? blocksOf(element);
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

function listOf(list: Element): string {
  const { start, type = '' } = list.attributes;
  const step = 'reversed' in list.attributes ? -1 : 1;
  const style = /^[aAiI]$/.test(type) ? (type as NumberStyle) : '1';
  const isItem = (child: Node): child is Element => typeof child !== 'string' && child.name === 'li';
  let next = integerOf(start) ?? (step > 0 ? 1 : list.children.filter(isItem).length);
  const items = list.children.flatMap((child) => {
    const number = isItem(child) ? (integerOf(child.attributes.value) ?? next) : undefined;
    if (number !== undefined) next = number + step;
    const text = blocksOf({ ...list, children: [child] })
      .map((block) => block.text)
      .join('\n');
    if (!text) return [];
    // Editors put a nested list beside its item as often as inside it.
    if (number === undefined) return text.replace(/^/gm, '  ');
    return listItem(list.name === 'ol' ? `${numeral(number, style)}.` : '', text);
  });
  return items.join('\n');
}

function integerOf(attribute = ''): number | undefined {
  return /^-?\d{1,9}$/.test(attribute.trim()) ? Number(attribute) : undefined;
}
