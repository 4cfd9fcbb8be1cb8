import type { Span } from '../core/document.ts';
import { splitSentences, trimSpan } from './sentences.ts';

export type Block = Span &
  ({ readonly kind: 'heading'; readonly level: number } | { readonly kind: 'code' | 'table' | 'list' | 'paragraph' });

const FRONT_MATTER = /^---[ \t]*\r?\n(?=[ \t]*[\w"'-]+[ \t]*:|#)[\s\S]{0,20000}?\n(?:---|\.\.\.)[ \t]*(?:\r?\n|$)/;
const FENCE = /^\s*(`{3,}(?=[^`]*$)|~{3,})/;
export const LIST_MARKER = /^\s*(?:[-*+•]|\d{1,3}[.)])\s+/;

/** The blocks of plain text or Markdown, after any front matter. A list's items are one block. */
export function splitBlocks(text: string, { frontMatter } = { frontMatter: true }): Block[] {
  const blocks: Block[] = [];
  let fence: string | undefined;
  let afterBlank = true;
  let start = frontMatter ? (FRONT_MATTER.exec(text)?.[0].length ?? 0) : 0;
  for (const line of text.slice(start).split('\n')) {
    const span = trimSpan(text, start, start + line.length);
    start += line.length + 1;
    if (span.start === span.end) {
      afterBlank = true;
      continue;
    }
    const last = blocks.at(-1);
    const extend = (changes: Partial<Block> = {}): void => {
      blocks[blocks.length - 1] = { ...last, end: span.end, ...changes } as Block;
    };
    const level = /^ {0,3}(#{1,6})\s/.exec(line)?.[1]?.length;
    const kind = LIST_MARKER.test(line) ? 'list' : /^\s*\|/.test(line) ? 'table' : 'paragraph';
    const inParagraph = last?.kind === 'paragraph' && !afterBlank;

    if (fence) {
      extend();
      if (line.trim().startsWith(fence)) fence = undefined;
    } else if (FENCE.test(line)) {
      fence = FENCE.exec(line)![1];
      blocks.push({ ...span, kind: 'code' });
    } else if (level) blocks.push({ ...span, kind: 'heading', level });
    else if (inParagraph && /^(?:={3,}|-{3,})\s*$/.test(line) && last.end - last.start < 100) {
      extend({ kind: 'heading', level: line[0] === '=' ? 1 : 2 });
    } else if (last?.kind === 'list' && (kind === 'list' || /^\s/.test(line) || (!afterBlank && kind !== 'table')))
      extend();
    else if (last?.kind === kind && !afterBlank) extend();
    else blocks.push({ ...span, kind });
    afterBlank = false;
  }
  return blocks;
}

/** A block's sentences; for code and tables, its lines. */
export function piecesOf(text: string, block: Block): Span[] {
  const body = text.slice(block.start, block.end);
  const pieces =
    block.kind === 'paragraph' || block.kind === 'list'
      ? splitSentences(body)
      : Array.from(body.matchAll(/[^\n]+/g), ({ 0: line, index }) => trimSpan(body, index, index + line.length));
  return pieces.filter(({ start, end }) => end > start).map((piece) => shift(piece, block.start));
}

export function shift({ start, end }: Span, by: number): Span {
  return { start: start + by, end: end + by };
}

/** Cuts a span into parts of at most `size`, between words where there are any, each repeating up to `overlap`. */
export function cutSpan(text: string, span: Span, size: number, overlap: number): Span[] {
  const parts: Span[] = [];
  const whole = (index: number): number => (/[\uDC00-\uDFFF]/.test(text[index] ?? '') ? index - 1 : index);
  let start = span.start;
  while (span.end - start > size) {
    const space = text.slice(start, start + size + 1).search(/\s\S*$/);
    const end = space > Math.max(size / 2, overlap) ? start + space : whole(start + size);
    parts.push(trimSpan(text, start, end));
    const back = Math.max(start + 2, end - overlap);
    const word = text.slice(back - 1, end + 1).search(/\s/);
    start = trimSpan(
      text,
      word < 0 ? whole(back + 1 > end ? back : back + 1) : back + word,
      Math.min(span.end, end + size),
    ).start;
  }
  return [...parts, trimSpan(text, start, span.end)].filter((part) => part.end > part.start);
}
