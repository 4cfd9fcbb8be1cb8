// A document as it is read for a quotation, and how its pieces relate to the question.
import type { Span } from '../core/document.ts';
import { type Block, piecesOf } from '../text/blocks.ts';
import { isRows } from '../text/governors.ts';
import { plainText } from '../text/markup.ts';
import { keywordsOf } from '../text/words.ts';

/** The least that is quoted: a sentence, a row or a line of code. */
export interface Quotable extends Span {
  /** An index of `blocks`. */
  readonly block: number;
}

export interface QuoteSource {
  readonly text: string;
  readonly blocks: readonly Block[];
  /** The stems of the question's words. */
  readonly asked: ReadonlySet<string>;
  /** Those of them that a reader takes a quotation to be about: with several questions, the ones that all have. */
  readonly understood: readonly string[];
}

/** The most characters in a quotation. */
export const LONGEST = 1500;

export function piecesIn({ text, blocks }: QuoteSource, index: number): Quotable[] {
  const block = blocks[index]!;
  const pieces = piecesOf(text, isRows(text, block) ? { ...block, kind: 'table' } : block);
  return pieces.map((span) => ({ ...span, block: index }));
}

export function stemsIn({ text }: QuoteSource, span: Span): string[] {
  return keywordsOf(plainText(sliceOf(text, span)));
}

/** The headings that a block stands under, nearest first. */
export function headingsAbove({ blocks }: QuoteSource, index: number): Block[] {
  let level = Number.POSITIVE_INFINITY;
  return blocks
    .slice(0, index)
    .reverse()
    .filter((block) => {
      if (block.kind !== 'heading' || block.level >= level) return false;
      level = block.level;
      return true;
    });
}

export function sliceOf(text: string, { start, end }: Span): string {
  return text.slice(start, end);
}

export function overlap(a: Span, b: Span): boolean {
  return a.start < b.end && b.start < a.end;
}
