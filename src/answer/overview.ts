// Answers "What is in this document?" without an LLM.
import type { Span } from '../core/document.ts';
import { piecesOf, splitBlocks } from '../text/blocks.ts';

/** In characters. */
const LONGEST_OPENING = 600;
const LONGEST_HEADING = 200;
const MOST_HEADINGS = 15;

/** A document's opening, in whole sentences, and then its headings, from the highest level down as far as they fit. */
export function overviewOf(text: string): Span[] {
  const blocks = splitBlocks(text);
  const first = blocks.findIndex(({ kind }) => kind !== 'heading');
  const next = blocks.findIndex(({ kind }, at) => first >= 0 && at > first && kind === 'heading');
  const { start = 0 } = blocks[0] ?? {};
  const section = blocks.slice(0, next < 0 ? undefined : next).filter((block) => block.start < start + LONGEST_OPENING);
  const pieces = section.flatMap((block) => piecesOf(text, block));
  const { end = start + LONGEST_OPENING } = pieces.findLast((piece) => piece.end - start <= LONGEST_OPENING) ?? {};

  let headings = blocks.flatMap((block) =>
    block.kind === 'heading' && block.start >= end && block.end - block.start <= LONGEST_HEADING ? block : [],
  );
  for (let deepest = 5; deepest > 0 && headings.length > MOST_HEADINGS; deepest--) {
    const higher = headings.filter(({ level }) => level <= deepest);
    if (higher.length > 1) headings = higher;
  }
  return [{ start, end: Math.min(end, text.length) }, ...headings.slice(0, MOST_HEADINGS)];
}
