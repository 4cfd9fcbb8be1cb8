import type { Document, Span } from '../core/document.ts';
import { type Block, cutSpan, piecesOf, shift, splitBlocks } from '../text/blocks.ts';
import { headerOf, leadInOf, outerItemsOf } from '../text/governors.ts';
import { oneLine, plainText } from '../text/markup.ts';
import { pathWords } from '../text/path-words.ts';
import { shortName } from '../text/tables.ts';

export interface PassageSettings {
  /** The most characters in a passage. */
  readonly passageSize: number;
  /** The most characters that a passage repeats from the one before: whole sentences, or words of a cut one. */
  readonly overlap: number;
}

export interface Passage extends Span {
  /** A line with the file's path, title and headings, and one each for a lead-in, outer item or header above it. */
  readonly context: string;
}

export const DEFAULT_PASSAGES: PassageSettings = { passageSize: 512, overlap: 64 };

/** How much of the end of the heading path a passage keeps. */
const MAX_PATH = 300;
/** How many it keeps of its lead-in, outer items and header. */
const MOST_GOVERNORS = 3;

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
      const file = pathWords(document.id, `${title ?? ''} ${headings[0] ?? ''}`);
      const titles = [...new Set([title, ...headings].filter(Boolean))].join(' > ').slice(-MAX_PATH);
      const path = [file, titles].filter(Boolean).join(' > ');
      const pieces = section.flatMap((block) => fitted(text, block, settings));
      let current = 0;
      return pack(pieces, settings).map((span) => {
        while (section[current]!.end <= span.start) current++;
        const context = [path, ...governorsAbove(text, section, current, span)].filter(Boolean).join('\n');
        return { ...shift(span, offset), context };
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

/** The passage starts in `blocks[index]`. */
function governorsAbove(text: string, blocks: readonly Block[], index: number, { start }: Span): string[] {
  const block = blocks[index]!;
  const wordsIn = (span: Span | undefined): string =>
    span && span.start < start ? plainText(text.slice(span.start, Math.min(span.end, span.start + 2000))) : '';
  const inner = [...outerItemsOf(text, block, start), headerOf(text, block)].map(wordsIn).filter(Boolean);
  return [wordsIn(leadInOf(text, blocks, index)), ...inner.slice(1 - MOST_GOVERNORS)].map((words) =>
    shortName(words).trim(),
  );
}
