import type { Document, Span } from '../core/document.ts';
import { type Block, cutSpan, piecesOf, shift, splitBlocks } from '../text/blocks.ts';
import { oneLine, plainText } from '../text/markup.ts';

export interface PassageSettings {
  /** The most characters in a passage. */
  readonly passageSize: number;
  /** The most characters that a passage repeats from the one before: whole sentences, or words of a cut one. */
  readonly overlap: number;
}

export interface Passage extends Span {
  /** The title and heading path, and a table's column names when the passage starts below them. */
  readonly context: string;
}

export const DEFAULT_PASSAGES: PassageSettings = { passageSize: 512, overlap: 64 };

/** How much of the end of the heading path a passage keeps. */
const MAX_PATH = 300;

/** Cuts a document at headings, landmarks and sentences. Together the passages hold all but its front matter. */
export function splitPassages(document: Document, settings: PassageSettings): Passage[] {
  const starts = [...new Set([0, ...(document.landmarks ?? []).map(({ start }) => start)])];
  const headings: string[] = [];
  const title = document.title?.slice(-MAX_PATH).replaceAll('_', ' ');
  return starts.flatMap((offset, index) => {
    const text = document.text.slice(offset, starts[index + 1]);
    return sectionsOf(splitBlocks(text)).flatMap((section) => {
      for (const block of section) {
        if (block.kind !== 'heading') continue;
        headings.length = block.level;
        headings[block.level - 1] = oneLine(plainText(text.slice(block.start, block.end).replace(/\n=+$/, ''))).slice(
          -MAX_PATH,
        );
      }
      const path = [...new Set([title, ...headings].filter(Boolean))].join(' > ');
      const pieces = section.flatMap((block) => fitted(text, block, settings));
      let current = 0;
      return pack(pieces, settings).map((span) => {
        while (section[current]!.end <= span.start) current++;
        const columns = columnsAbove(text, section[current]!, span);
        return { ...shift(span, offset), context: [path.slice(-MAX_PATH), columns].filter(Boolean).join('\n') };
      });
    });
  });
}

/** What the embedder, the keyword search and the reranker read: the context, then the words without markup. */
export function searchTextOf(context: string, text: string): string {
  const body = plainText(text.replace(/^(?:#{1,6}\s.*\s*)+/, ''));
  return [context, body].filter(Boolean).join('\n\n');
}

/** A search text without its context. Nothing but the two is parted by a blank line. */
export function bodyOf(searchText: string): string {
  return searchText.split('\n\n').at(-1)!;
}

/** A section is a run of headings and the blocks under them. */
function sectionsOf(blocks: readonly Block[]): Block[][] {
  const sections: Block[][] = [];
  for (const [index, block] of blocks.entries()) {
    if (index === 0 || (block.kind === 'heading' && blocks[index - 1]!.kind !== 'heading')) sections.push([]);
    sections.at(-1)!.push(block);
  }
  return sections;
}

function fitted(text: string, block: Block, { passageSize, overlap }: PassageSettings): Span[] {
  if (block.kind === 'code' && block.end - block.start <= passageSize) return [block];
  return piecesOf(text, block).flatMap((piece) => cutSpan(text, piece, passageSize, overlap));
}

function pack(pieces: readonly Span[], { passageSize, overlap }: PassageSettings): Span[] {
  const passages: Span[] = [];
  let first = 0;
  for (let next = 1; next <= pieces.length; next++) {
    const upcoming = pieces[next];
    if (upcoming && upcoming.end - pieces[first]!.start <= passageSize) continue;
    const end = pieces[next - 1]!.end;
    passages.push({ start: pieces[first]!.start, end });
    const earliest = Math.max(end - overlap, (upcoming?.end ?? 0) - passageSize, pieces[first]!.start + 1);
    for (first = next; first > 0 && pieces[first - 1]!.start >= earliest; ) first--;
  }
  return passages;
}

/** `block` is the one in which the passage starts. */
function columnsAbove(text: string, block: Block, { start }: Span): string {
  const isBelowHeader = block.kind === 'table' && block.start < start;
  return isBelowHeader ? plainText(text.slice(block.start, block.start + 200).split('\n')[0]!) : '';
}
