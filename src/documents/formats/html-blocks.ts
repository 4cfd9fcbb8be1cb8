import { describeTable } from './html-table.ts';
import { type Element, isBlock, type Node, rawTextOf, textOf } from './html-tree.ts';
import { escapeMarkdown } from './markdown.ts';

/** A heading, paragraph, list, code block or table row, as Markdown. */
export interface Block {
  readonly text: string;
  /** The offset in the HTML of the element that holds it. */
  readonly start: number;
  readonly isHeading?: boolean;
  /** Set on a term or definition that is a single line. */
  readonly part?: 'dt' | 'dd';
}

export function blocksOf(parent: Element): Block[] {
  const blocks: Block[] = [];
  let inline = '';
  const endParagraph = (): void => {
    const lines = inline.split('\n').map((line) => escapeMarkdown(line.replace(/ +/g, ' ').trim()));
    blocks.push({
      text: lines
        .join('\n')
        .replace(/\n{3,}/g, '\n\n')
        .trim(),
      start: parent.start,
    });
    inline = '';
  };
  const visit = (node: Node): void => {
    if (typeof node === 'string') inline += node.replace(/\s+/g, ' ');
    else if (node.name === 'br') inline += '\n';
    else if (isBlock(node)) {
      endParagraph();
      for (const block of render(node)) blocks.push(block);
    } else if (node.name !== 'title') {
      // Run together, 10² would read as 102.
      if (node.name === 'sup' && /^[-−]?\d+$/.test(textOf(node))) inline += '^';
      node.children.forEach(visit);
    }
  };
  parent.children.forEach(visit);
  endParagraph();
  return blocks.filter(({ text }) => text !== '');
}

function render(element: Element): Block[] {
  const { name, start } = element;
  if (/^h[1-6]$/.test(name)) {
    const text = textOf(element);
    return text ? [{ text: `${'#'.repeat(Number(name[1]))} ${text}`, start, isHeading: true }] : [];
  }
  if (name === 'pre') return [{ text: fenced(rawTextOf(element)), start }];
  if (name === 'ul' || name === 'ol') return [{ text: listOf(element), start }];
  if (name === 'dl') return joinDefinitions(blocksOf(element));
  if (name === 'dt' || name === 'dd') {
    const blocks = blocksOf(element);
    const isLine = blocks.length === 1 && !blocks[0]!.isHeading && !blocks[0]!.text.includes('\n');
    return isLine ? [{ ...blocks[0]!, part: name }] : blocks;
  }
  const rows = name === 'table' ? describeTable(element) : undefined;
  return rows?.map((text) => ({ text: escapeMarkdown(text), start })) ?? blocksOf(element);
}

/** Puts short definitions on their term's line, as in a table's row, so that a passage or a quotation has both. */
function joinDefinitions(blocks: readonly Block[]): Block[] {
  const joined: Block[] = [];
  for (const block of blocks) {
    const last = joined.at(-1);
    if (block.part === 'dd' && last?.part) {
      const mark = /[.:;!?：。？]$/.test(last.text) ? '' : last.part === 'dt' ? ':' : ';';
      joined[joined.length - 1] = { ...block, start: last.start, text: `${last.text}${mark} ${block.text}` };
    } else joined.push(block);
  }
  return joined;
}

function fenced(code: string): string {
  if (!code.trim()) return '';
  const longestRun = (code.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = '`'.repeat(longestRun + 1);
  return `${fence}\n${code.replace(/^\n+/, '').trimEnd()}\n${fence}`;
}

function listOf(list: Element): string {
  let number = Number.parseInt(list.attributes.start ?? '', 10) || 1;
  const items = list.children.flatMap((child) => {
    const text = blocksOf({ ...list, children: [child] })
      .map((block) => block.text)
      .join('\n');
    if (!text) return [];
    // Editors put a nested list beside its item as often as inside it.
    const isItem = typeof child !== 'string' && child.name === 'li';
    const marker = !isItem ? '  ' : list.name === 'ol' ? `${number++}. ` : '- ';
    return marker + text.replaceAll('\n', `\n${' '.repeat(marker.length)}`);
  });
  return items.join('\n');
}
