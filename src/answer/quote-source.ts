// A document as it is read for a quotation, and how its pieces relate to the question.
import type { Span } from '../core/document.ts';
import { type Block, piecesOf } from '../text/blocks.ts';
import { plainText } from '../text/markup.ts';
import { keywordsOf } from '../text/words.ts';

/** The least that is quoted: a sentence, a row or a line of code. */
export interface Quotable extends Span {
  readonly block: Block;
}

export interface QuoteSource {
  readonly question: string;
  readonly text: string;
  readonly blocks: readonly Block[];
}

/** The most characters that are quoted for the sake of one line among them. */
export const SHORT = 1500;
export const ASKS_HOW = /\bhow (?:to|do|can|should|would)\b|\b(?:steps|instructions|procedure)\b/i;

/** Whether the piece has a word of the question that its heading lacks. If not, its neighbours are as much the answer. */
export function isSingledOut({ question, text, blocks }: QuoteSource, piece: Quotable): boolean {
  const heading = blocks.findLast(({ kind, end }) => kind === 'heading' && end <= piece.start);
  return !hasAll(heading ? sliceOf(text, heading) : '', sharedKeywords(question, sliceOf(text, piece)));
}

export function sharedKeywords(question: string, words: string): string[] {
  const own = new Set(keywordsOf(plainText(words)));
  return keywordsOf(question).filter((stem) => own.has(stem));
}

export function hasAll(words: string, stems: readonly string[]): boolean {
  const own = new Set(keywordsOf(plainText(words)));
  return stems.every((stem) => own.has(stem));
}

export function piecesIn(text: string, block: Block): Quotable[] {
  return piecesOf(text, block).map((span) => ({ ...span, block }));
}

export function sliceOf(text: string, { start, end }: Span): string {
  return text.slice(start, end);
}
