// The words above a piece of text without which it can't be understood: a lead-in, the items it is nested in, a header.
import type { Span } from '../core/document.ts';
import { type Block, piecesOf } from './blocks.ts';
import { LIST_MARKER } from './markers.ts';
import { isRecord, isRule } from './tables.ts';

/** In characters: how far a header or an outer item is looked for. */
const REACH = 4000;
const MOST_HEADER_ROWS = 3;
/** How many blocks of one table or procedure may lie between a piece and its lead-in. */
const LONGEST_RUN = 500;
const ANNOUNCES = /[:：?？]\W{0,3}$|^(\*\*|__)[^*_]+\1$/;

export function isRows(text: string, { kind, start, end }: Block): boolean {
  return kind === 'table' || (kind === 'paragraph' && isRecord(text.slice(start, Math.min(end, start + 900))));
}

/** The index of the block that opens the table, or the steps and their code, which `blocks[index]` is part of. */
export function startOfRun(text: string, blocks: readonly Block[], index: number): number {
  const own = runKindOf(text, blocks[index]!);
  let first = index;
  while (own && first > Math.max(0, index - LONGEST_RUN) && runKindOf(text, blocks[first - 1]!) === own) first--;
  return first;
}

export function endOfRun(text: string, blocks: readonly Block[], index: number): number {
  const own = runKindOf(text, blocks[index]!);
  let last = index;
  while (own && last + 1 < blocks.length && runKindOf(text, blocks[last + 1]!) === own) last++;
  return last;
}

function runKindOf(text: string, block: Block): 'steps' | 'rows' | undefined {
  return block.kind === 'list' || block.kind === 'code' ? 'steps' : isRows(text, block) ? 'rows' : undefined;
}

/** The sentence just above a list, table or code. Above prose, only a question, a bold line or one with a colon counts. */
export function leadInOf(text: string, blocks: readonly Block[], index: number): Span | undefined {
  const [block, above] = [blocks[index]!, blocks[startOfRun(text, blocks, index) - 1]];
  if (block.kind === 'heading' || above?.kind !== 'paragraph' || isRows(text, above)) return undefined;
  const last = piecesOf(text, { ...above, start: Math.max(above.start, above.end - REACH) }).at(-1);
  return last && (runKindOf(text, block) || ANNOUNCES.test(text.slice(last.start, last.end))) ? last : undefined;
}

/** A table's rows down to its line of dashes, or else its first row. */
export function headerOf(text: string, { kind, start, end }: Block): Span | undefined {
  if (kind !== 'table') return undefined;
  const lines = text.slice(start, Math.min(end, start + REACH)).split('\n', MOST_HEADER_ROWS + 1);
  const header = lines.slice(0, Math.max(0, lines.findIndex(isRule)) + 1).join('\n');
  return { start, end: start + header.trimEnd().length };
}

/** The first lines of the items that hold the text at `offset` and begin on an earlier line, outermost first. */
export function outerItemsOf(text: string, { kind, start }: Block, offset: number): Span[] {
  if (kind !== 'list' || offset <= start) return [];
  const from = Math.max(start, offset - REACH);
  const lines = text.slice(from, offset + 1).split('\n');
  const items: Span[] = [];
  let at = offset + 1 - lines.at(-1)!.length;
  let depth = lines.pop()!.search(/\S/);
  for (const line of lines.reverse()) {
    at -= line.length + 1;
    const indent = line.search(/\S/);
    if (indent >= depth || !LIST_MARKER.test(line)) continue;
    items.unshift({ start: at + indent, end: at + line.trimEnd().length });
    depth = indent;
  }
  return items;
}
