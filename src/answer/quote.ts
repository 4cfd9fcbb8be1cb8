// Answers without an LLM, by quoting the sentences of the evidence that best answer the question.
import type { CallOptions } from '../core/call.ts';
import type { Span } from '../core/document.ts';
import type { Reranker } from '../core/models.ts';
import { top } from '../math/top.ts';
import { type Block, piecesOf, splitBlocks } from '../text/blocks.ts';
import { plainText } from '../text/markup.ts';
import { keywordsOf } from '../text/words.ts';

export interface QuoteRequest {
  readonly question: string;
  /** The whole document, since a list may run past the passage. */
  readonly text: string;
  readonly passage: Span;
  /** A span that the quotation has to hold. */
  readonly around?: Span;
  readonly isBoilerplate: (sentence: string) => boolean;
}

interface Piece extends Span {
  readonly block: Block;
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
  const slice = ({ start, end }: Span): string => text.slice(start, end);
  const all = blocks
    .filter((block) => within(block) && block.kind !== 'heading')
    .flatMap((block) =>
      piecesOf(text, block)
        .filter(within)
        .map((span) => ({ ...span, block })),
    );
  const readable = all.filter((piece) => keywordsOf(plainText(slice(piece))).length > 0);
  const own = readable.filter((piece) => !request.isBoilerplate(slice(piece)));
  const pieces = own.length > 0 ? own : readable;
  if (pieces.length === 0) return passage;

  const scores = await scoresOf(
    question,
    pieces.map((piece) => plainText(slice(piece))),
    reranker,
    options,
  );
  const holder = around ? pieces.findIndex(({ end }) => end > around.start) : -1;
  const best = holder >= 0 ? holder : top(scores, 1)[0]!.index;
  const chosen = withNeighbours(text, pieces, scores, best);
  const span = withStructure(text, blocks, chosen[0]!, chosen.at(-1)!);
  // Text without a sentence's end may run on for pages.
  return pieces[best]!.end - pieces[best]!.start > 4 * (passage.end - passage.start) ? passage : span;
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

function withNeighbours(text: string, pieces: readonly Piece[], scores: readonly number[], best: number): Piece[] {
  const adjacent = (index: number): boolean =>
    pieces[index + 1] !== undefined &&
    pieces[index]?.block === pieces[index + 1]!.block &&
    text.slice(pieces[index]!.end, pieces[index + 1]!.start).trim() === '';
  const starts = (index: number): string => text.slice(pieces[index]!.start, pieces[index]!.start + 12);
  const isClose = (index: number): boolean => scores[index]! >= scores[best]! - CLOSE;
  let [first, last] = [best, best];
  while (last - first + 1 < MAX_SENTENCES) {
    const asks = /[?？]\W{0,3}$/.test(text.slice(pieces[last]!.end - 4, pieces[last]!.end));
    // A question in the text, as in a FAQ, is answered by what follows it.
    if (asks && pieces[last + 1]) last++;
    else if (adjacent(first - 1) && (LEANS_BACK.test(starts(first)) || isClose(first - 1))) first--;
    else if (adjacent(last) && (isClose(last + 1) || LEANS_BACK.test(starts(last + 1)))) last++;
    else break;
  }
  return pieces.slice(first, last + 1);
}

/** A list, table or code block comes whole after the sentence that introduces it, and code comes with that sentence. */
function withStructure(text: string, blocks: readonly Block[], first: Piece, last: Piece): Span {
  const index = blocks.indexOf(last.block);
  const introduces = (block: Block | undefined): boolean =>
    block?.kind === 'paragraph' && /[:：]\W{0,2}$/.test(text.slice(block.end - 3, block.end));
  const isStructure = (block: Block | undefined): boolean =>
    block !== undefined && block.kind !== 'paragraph' && block.kind !== 'heading';
  /** Steps are often a list broken up by code. */
  const endOfRun = (start: number): number => {
    let end = start;
    while (blocks[start]!.kind === 'list' && isStructure(blocks[end + 1]) && blocks[end + 1]!.kind !== 'table') end++;
    return blocks[end]!.end;
  };

  if (last.block.kind === 'paragraph') {
    const lead = piecesOf(text, last.block)
      .slice(-2)
      .find(({ start }) => start >= last.start);
    const leadsOn = last.end === last.block.end || (lead?.start === last.start && introduces(last.block));
    return { start: first.start, end: leadsOn && isStructure(blocks[index + 1]) ? endOfRun(index + 1) : last.end };
  }
  const isShort = last.block.end - last.block.start <= 1500;
  const before = blocks[index - 1];
  if (isShort && introduces(before)) return { start: piecesOf(text, before!).at(-1)!.start, end: endOfRun(index) };
  if (last.block.kind === 'code' || (isShort && last.block.kind === 'table')) return last.block;
  const lineEnd = text.indexOf('\n', last.end);
  const leadsToCode = last.end === last.block.end && blocks[index + 1]?.kind === 'code';
  return {
    start: first.start,
    end: leadsToCode ? blocks[index + 1]!.end : Math.min(last.block.end, lineEnd < 0 ? text.length : lineEnd),
  };
}
