import MarkdownIt, { type StateBlock, type Token } from 'markdown-it';
import type { Span } from '../core/document.ts';
import { LIST_MARKER } from './markers.ts';
import { splitSentences, trimSpan } from './sentences.ts';

export type Block = Span &
  ({ readonly kind: 'heading'; readonly level: number } | { readonly kind: 'code' | 'table' | 'list' | 'paragraph' });

const YAML_MATTER = /^---[ \t]*\r?\n(?=[ \t]*[\w"'-]+[ \t]*:|#)[\s\S]{0,20000}?\n(?:---|\.\.\.)[ \t]*(?:\r?\n|$)/;
const TOML_MATTER = /^\+\+\+[ \t]*\r?\n(?=[ \t]*[\w-]+ *=)[\s\S]{0,20000}?\n\+\+\+[ \t]*(?:\r?\n|$)/;
/** A title above a line of "=" or "-". Longer text is prose above a divider. */
const UNDERLINED = /^.{1,99}?\r?\n(?:={3,}|-{3,})$/s;

const parser = new MarkdownIt('zero').enable(['fence', 'heading', 'lheading']);
parser.block.ruler.before('lheading', 'item_or_row', itemOrRow, { alt: ['paragraph'] });

/**
 * In place of markdown-it's lists and tables, which don't suit plain text: they miss "•" and rows without a header,
 * take the answer "42." for a list, and fill out short rows with up to 65,536 cells a table.
 */
function itemOrRow(state: StateBlock, line: number, _end: number, isProbe: boolean): boolean {
  const text = state.src.slice(state.bMarks[line], state.eMarks[line]);
  const kind = LIST_MARKER.test(text) ? 'list' : text.startsWith('|') && 'table';
  if (kind && !isProbe) state.push(kind, '', 0).map = [line, ++state.line];
  return kind !== false;
}

/** The blocks of plain text or Markdown, after any front matter. A list's items are one block. */
export function splitBlocks(text: string, { frontMatter } = { frontMatter: true }): Block[] {
  const starts = [frontMatter ? ((YAML_MATTER.exec(text) ?? TOML_MATTER.exec(text))?.[0].length ?? 0) : 0];
  const lines = text.slice(starts[0]).split('\n');
  for (const line of lines) starts.push(starts.at(-1)! + line.length + 1);
  const flush = lines.map(regular);
  const tokens: Token[] = [];
  parser.block.parse(flush.join('\n'), parser, {}, tokens);

  const blocks: Block[] = [];
  for (const token of tokens) {
    if (token.level > 0 || !token.map) continue;
    const [first, next] = token.map;
    const block = blockOf(token, text, trimSpan(text, starts[first]!, starts[next]! - 1));
    const last = blocks.at(-1);
    const goesOn = last && continues(last, block, flush[first - 1] !== '', /^\s/.test(lines[first]!));
    if (goesOn) blocks[blocks.length - 1] = { ...last, end: block.end };
    else blocks.push(block);
  }
  return blocks;
}

/** People indent freely, and write on after a closing fence. An indent counts only before "#", a comment in code. */
function regular(line: string): string {
  const flush = (/^\s*#/.test(line) ? line : line.trimStart()).replace(/\s/g, ' ');
  return /^(?:`{3,}(?!`)(?!.*```)|~{3,})/.exec(flush)?.[0] ?? flush;
}

function blockOf({ type, tag, markup }: Token, text: string, span: Span): Block {
  if (type === 'heading_open' && (markup.startsWith('#') || UNDERLINED.test(text.slice(span.start, span.end))))
    return { ...span, kind: 'heading', level: Number(tag[1]) };
  return { ...span, kind: type === 'fence' ? 'code' : type === 'list' || type === 'table' ? type : 'paragraph' };
}

function continues(last: Block, { kind }: Block, isAdjacent: boolean, isIndented: boolean): boolean {
  if (kind === 'code' || kind === 'heading') return false;
  if (last.kind !== 'list') return isAdjacent && last.kind === kind;
  return kind === 'list' || isIndented || (isAdjacent && kind === 'paragraph');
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
