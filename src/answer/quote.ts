// Answers without an LLM, by quoting the sentences of the evidence that best answer the question.
import type { CallOptions } from '../core/call.ts';
import type { Span } from '../core/document.ts';
import type { Reranker } from '../core/models.ts';
import { top } from '../math/top.ts';
import { splitBlocks } from '../text/blocks.ts';
import { plainText } from '../text/markup.ts';
import { keywordsOf, negates } from '../text/words.ts';
import { isLabel, isQuestion, mayBeLabel } from './labels.ts';
import {
  ASKS_HOW,
  hasAll,
  isSingledOut,
  piecesIn,
  type Quotable,
  type QuoteSource,
  SHORT,
  sharedKeywords,
  sliceOf,
} from './quote-source.ts';
import { withStructure } from './structure.ts';

export interface QuoteRequest {
  readonly question: string;
  /** The whole document, since a list may run past the passage. */
  readonly text: string;
  readonly passage: Span;
  /** A span that the quotation has to hold. */
  readonly around?: Span;
  readonly isBoilerplate: (sentence: string) => boolean;
}

/** How far around the passage the document's structure is read. */
const REACH = 200_000;
const MAX_SENTENCES = 3;
/** A neighbour within this many logits of the best sentence is quoted too. */
const CLOSE = 1.5;
const LEANS_BACK = /^(?:It|They|He|She|This|That|These|Those|However|Otherwise|Then)\b/;

/** One unbroken range of the document, so that the answer is a verbatim quotation. */
export async function chooseQuote(
  request: QuoteRequest,
  reranker: Reranker | undefined,
  options: CallOptions,
): Promise<Span> {
  const { question, text, passage, around } = request;
  const offset = passage.start > REACH ? text.lastIndexOf('\n', passage.start - REACH) + 1 : 0;
  const blocks = splitBlocks(text.slice(offset, passage.end + REACH)).map((block) => ({
    ...block,
    start: block.start + offset,
    end: block.end + offset,
  }));
  const within = (span: Span): boolean => span.start < passage.end && span.end > passage.start;
  const all = blocks
    .filter((block) => within(block) && block.kind !== 'heading')
    .flatMap((block) => piecesIn(text, block).filter(within));
  const readable = all.filter((piece) => keywordsOf(plainText(sliceOf(text, piece))).length > 0);
  const own = readable.filter((piece) => !request.isBoilerplate(sliceOf(text, piece)));
  const pieces = own.length > 0 ? own : readable;
  if (pieces.length === 0) return passage;

  const scores = await scoresOf(
    question,
    pieces.map((piece) => plainText(sliceOf(text, piece))),
    reranker,
    options,
  );
  const holder = around ? pieces.findIndex(({ end }) => end > around.start) : -1;
  const best = holder >= 0 ? holder : top(scores, 1)[0]!.index;
  // Text without a sentence's end may run on for pages.
  if (pieces[best]!.end - pieces[best]!.start > 4 * (passage.end - passage.start)) return passage;

  const source = { question, text, blocks };
  const spans = [best, ...ruleBehind(source, pieces, scores, best)].map((index) => {
    const piece = pieces[index]!;
    const chosen =
      withAnswer(source, piece) ?? wholeParagraph(source, piece) ?? withNeighbours(text, pieces, scores, index);
    return withStructure(source, chosen[0]!, chosen.at(-1)!);
  });
  return { start: Math.min(...spans.map(({ start }) => start)), end: Math.max(...spans.map(({ end }) => end)) };
}

async function scoresOf(
  question: string,
  sentences: readonly string[],
  reranker: Reranker | undefined,
  options: CallOptions,
): Promise<number[]> {
  if (sentences.length === 1) return [0];
  if (reranker && question)
    return reranker.rerank(
      sentences.map((passage) => ({ question, passage })),
      options,
    );
  const asked = new Set(keywordsOf(question));
  return sentences.map((sentence) => 2 * new Set(keywordsOf(sentence).filter((stem) => asked.has(stem))).size);
}

/**
 * "We don't take cheques" is only the exception to "We take:". Where the best sentence denies, finds the best one that
 * affirms and has all the same words of the question.
 */
function ruleBehind(
  { question, text }: QuoteSource,
  pieces: readonly Quotable[],
  scores: readonly number[],
  best: number,
): number[] {
  const sentences = pieces.map((piece) => sliceOf(text, piece));
  const shared = sharedKeywords(question, sentences[best]!);
  if (shared.length === 0 || negates(question) || !negates(sentences[best]!)) return [];
  const affirms = (sentence: string): boolean =>
    !negates(sentence) && !isQuestion(sentence) && hasAll(sentence, shared);
  const rules = sentences.flatMap((sentence, index) => (affirms(sentence) ? index : []));
  return rules.sort((a, b) => scores[b]! - scores[a]!).slice(0, 1);
}

/** A label is answered by the rest of its paragraph or else by the next, even past the end of the passage. */
function withAnswer({ text, blocks }: QuoteSource, label: Quotable): Quotable[] | undefined {
  const { block } = label;
  const isProse = block.kind === 'paragraph';
  if (!(isProse ? mayBeLabel(sliceOf(text, label)) : block.kind === 'list' && isQuestion(sliceOf(text, label)))) return;
  const home = label.end < block.end ? block : blocks[blocks.indexOf(block) + 1];
  if (home?.kind !== block.kind) return;
  // Lines that end without a full stop are an address or a list, which would mislead if cut short.
  const mostInProse = /\p{Sentence_Terminal}\W{0,3}$/u.test(text.slice(home.start, home.end).slice(-4))
    ? MAX_SENTENCES
    : Infinity;
  const following = piecesIn(text, home)
    .filter((piece) => piece.start >= label.end && piece.end - label.end <= SHORT)
    .slice(0, isProse ? mostInProse : 1)
    .filter((piece) => plainText(sliceOf(text, piece)) !== '');
  const nextLabel = following.findIndex((piece, index) => index > 0 && isLabel(sliceOf(text, piece)));
  return [label, ...(nextLabel < 0 ? following : following.slice(0, nextLabel))];
}

/** A short paragraph comes whole when its heading is the question, or names the task that the question asks how to do. */
function wholeParagraph(source: QuoteSource, piece: Quotable): Quotable[] | undefined {
  const { question, text, blocks } = source;
  const heading = blocks[blocks.indexOf(piece.block) - 1];
  if (piece.block.kind !== 'paragraph' || heading?.kind !== 'heading') return;
  const shared = sharedKeywords(question, sliceOf(text, heading));
  const isAsked = ASKS_HOW.test(question)
    ? !isSingledOut(source, piece)
    : shared.length === keywordsOf(question).length;
  const sentences = piecesIn(text, piece.block);
  const fits = sentences.length <= MAX_SENTENCES && piece.block.end - piece.block.start <= SHORT;
  return shared.length > 0 && isAsked && fits ? sentences : undefined;
}

function withNeighbours(
  text: string,
  pieces: readonly Quotable[],
  scores: readonly number[],
  best: number,
): Quotable[] {
  /** Whether a sentence goes on from the one before it. In a FAQ, a question starts afresh. */
  const continues = (index: number): boolean =>
    pieces[index] !== undefined &&
    pieces[index - 1]?.block === pieces[index].block &&
    text.slice(pieces[index - 1]!.end, pieces[index].start).trim() === '' &&
    !isQuestion(sliceOf(text, pieces[index]));
  const starts = (index: number): string => text.slice(pieces[index]!.start, pieces[index]!.start + 12);
  const isClose = (index: number): boolean => scores[index]! >= scores[best]! - CLOSE;
  let [first, last] = [best, best];
  while (last - first + 1 < MAX_SENTENCES) {
    if (continues(first) && (LEANS_BACK.test(starts(first)) || isClose(first - 1))) first--;
    else if (continues(last + 1) && (isClose(last + 1) || LEANS_BACK.test(starts(last + 1)))) last++;
    else break;
  }
  return pieces.slice(first, last + 1);
}
