// Answers without an LLM: quotes the sentences that answer, with what governs them.
import type { ScoredSentence } from '../core/answerability.ts';
import type { CallOptions } from '../core/call.ts';
import type { Span } from '../core/document.ts';
import type { Reranker } from '../core/models.ts';
import { cutSpan, shift, splitBlocks } from '../text/blocks.ts';
import { plainText } from '../text/markup.ts';
import { keywordsOf } from '../text/words.ts';
import { governorsOf, tellingHeadings } from './governing.ts';
import { LONGEST, overlap, piecesIn, type Quotable, type QuoteSource, sliceOf, stemsIn } from './quote-source.ts';
import { withoutRivals } from './rivals.ts';
import { withStructure } from './structure.ts';

export interface QuoteRequest {
  readonly question: string;
  /** The message's other questions, whose quotations will stand beside this one. */
  readonly alongside?: readonly string[];
  /** The whole document, since a list or table may run past the passage. */
  readonly text: string;
  /** The best first. Any others are ones that the answerability model also found to answer. */
  readonly passages: readonly [Span, ...Span[]];
  /** The answerability model's, where it read the passages. The offsets index the document. */
  readonly sentences?: readonly ScoredSentence[];
  /** A span that the quotation has to hold. */
  readonly around?: Span;
  readonly isBoilerplate: (sentence: string) => boolean;
}

/** A range of the document. */
export interface QuotedPart extends Span {
  /** False for a heading, lead-in or header. */
  readonly answers: boolean;
}

export interface Quotation {
  readonly text: string;
  /** In the document's order. */
  readonly parts: readonly QuotedPart[];
  /** True when a list, table or paragraph that answers didn't fit. */
  readonly isCut: boolean;
}

/** How far around the passage the document's structure is read. */
const REACH = 200_000;
/**
 * A sentence within this many logits of the best is quoted too, and so is one with more than a slight chance of its own.
 * Both were chosen on the tuning side of training/data.
 */
const MODEL_MARGIN = 2;
const SLIGHT_CHANCE = -2.5;
/** The margin for a reranker, or for shared words at two each. */
const PLAIN_MARGIN = 1.5;

export async function chooseQuote(
  request: QuoteRequest,
  reranker: Reranker | undefined,
  options: CallOptions,
): Promise<Quotation> {
  const { question, alongside = [], text, passages, around } = request;
  const [passage] = passages;
  const isFound = (span: Span): boolean => passages.some((one) => overlap(one, span));
  const offset = passage.start > REACH ? text.lastIndexOf('\n', passage.start - REACH) + 1 : 0;
  const blocks = splitBlocks(text.slice(offset, passage.end + REACH)).map((one) => ({ ...one, ...shift(one, offset) }));
  const asked = new Set(keywordsOf(question));
  const understood = [...asked].filter((stem) => alongside.every((other) => keywordsOf(other).includes(stem)));
  const source = { text, blocks, asked, understood };
  const readable = blocks
    .flatMap((block, index) => (isFound(block) && block.kind !== 'heading' ? piecesIn(source, index) : []))
    .filter((piece) => isFound(piece) && stemsIn(source, piece).length > 0);
  const own = readable.filter((piece) => !request.isBoilerplate(sliceOf(text, piece)));
  const candidates = withoutRivals(source, question, own.length > 0 ? own : readable);
  const marked = await answering(request, source, candidates, reranker, options);
  const held = around ? readable.filter((piece) => overlap(piece, around)) : [];
  const chosen = [...held, ...marked];
  // Text without a sentence's end may run on for pages.
  if (!chosen[0] || chosen[0].end - chosen[0].start > LONGEST) return { ...joined(text, [passage], []), isCut: false };

  const isWanted = (piece: Quotable): boolean => own.length === 0 || !request.isBoilerplate(sliceOf(text, piece));
  const groups = chosen.map((piece) => [
    ...(held.includes(piece) ? [piece] : []),
    ...withStructure(source, piece, marked).filter(isWanted),
  ]);
  return assemble(
    source,
    groups.some(({ length }) => length > 0) ? groups.filter(({ length }) => length > 0) : [chosen],
  );
}

/** Takes the groups' pieces in order, each with what governs it, while they fit. The first is taken in any case. */
function assemble(source: QuoteSource, groups: readonly (readonly Quotable[])[]): Quotation {
  let [answers, governors]: [Span[], Span[]] = [[], []];
  const add = (piece: Span, governing: readonly Span[]): boolean => {
    const grown = [[...new Set([...answers, piece])], [...governors, ...governing]] as [Span[], Span[]];
    const fits = joined(source.text, ...grown).text.length <= LONGEST;
    if (fits) [answers, governors] = grown;
    return fits;
  };
  const likely = groups.flat().slice(0, 100);
  const [isWhole] = groups.map((group) => {
    const headings = tellingHeadings(source, group[0]!, [...likely, ...governorsOf(source, group[0]!)]);
    return group.every((piece) => add(piece, [...governorsOf(source, piece), ...headings]));
  });
  if (answers.length > 0) return { ...joined(source.text, answers, governors), isCut: !isWhole };
  const [first] = cutSpan(source.text, groups[0]![0]!, LONGEST, 0);
  return { ...joined(source.text, [first!], []), isCut: true };
}

/** The best piece and those that come close to it, best first. */
async function answering(
  { question, text, sentences = [] }: QuoteRequest,
  source: QuoteSource,
  pieces: readonly Quotable[],
  reranker: Reranker | undefined,
  options: CallOptions,
): Promise<Quotable[]> {
  if (pieces.length <= 1) return [...pieces];
  const logitOf = (piece: Span): number =>
    Math.max(...sentences.filter((sentence) => overlap(sentence, piece)).map(({ logit }) => logit));
  const sharedWith = (piece: Span): number =>
    2 * new Set(stemsIn(source, piece).filter((s) => source.asked.has(s))).size;
  const isRead = pieces.some((piece) => Number.isFinite(logitOf(piece)));
  const pairs = pieces.map((piece) => ({ question, passage: plainText(sliceOf(text, piece)) }));
  const scores = isRead
    ? pieces.map(logitOf)
    : reranker && question
      ? await reranker.rerank(pairs, options)
      : pieces.map(sharedWith);
  const ranked = pieces.map((piece, at) => ({ piece, score: scores[at]! })).sort((a, b) => b.score - a.score);
  const best = ranked[0]!.score;
  const least = isRead ? Math.min(best - MODEL_MARGIN, SLIGHT_CHANCE) : best - PLAIN_MARGIN;
  return ranked.filter(({ score }) => score >= least).map(({ piece }) => piece);
}

/** Neighbours keep the space between them. A gap is a line break within a table or list, and else a blank line. */
function joined(text: string, answers: readonly Span[], governors: readonly Span[]): Omit<Quotation, 'isCut'> {
  const spans = [
    ...answers.map(({ start, end }) => ({ start, end, answers: true })),
    ...governors.map(({ start, end }) => ({ start, end, answers: false })),
  ].sort((a, b) => a.start - b.start);
  const parts: QuotedPart[] = [];
  let quoted = '';
  for (const span of spans) {
    const last = parts.at(-1);
    const start = Math.max(span.start, last?.end ?? 0);
    if (start >= span.end) continue;
    const gap = last ? text.slice(last.end, start) : '';
    const isNext = gap.length < 200 && gap.trim() === '';
    const indent = /\n([ \t]*)$/.exec(gap.slice(-40))?.[1];
    quoted += isNext ? gap : indent !== undefined && !/\n\s*\n/.test(gap) ? `\n${indent}` : '\n\n';
    if (last && isNext && last.answers === span.answers) parts[parts.length - 1] = { ...last, end: span.end };
    else parts.push({ ...span, start });
    quoted += text.slice(start, span.end);
  }
  return { text: quoted, parts };
}
