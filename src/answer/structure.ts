// Widens a piece that answers to what a reader needs of its paragraph, list, steps, code or table.
import type { Span } from '../core/document.ts';
import { endOfRun, isRows, leadInOf, startOfRun } from '../text/governors.ts';
import { LIST_MARKER } from '../text/markers.ts';
import { plainText } from '../text/markup.ts';
import { isLabel, isQuestion, mayBeLabel } from './labels.ts';
import { headingsAbove, LONGEST, piecesIn, type Quotable, type QuoteSource, sliceOf, stemsIn } from './quote-source.ts';
import { rowsAskedAbout } from './rows.ts';

const STEP = /^[*_]{0,2}(?:step (\d{1,2})\b|(\d{1,2})[.)]\s)/i;
/** A sentence that can't stand without the one before, or that limits it. */
const LEANS_BACK = /^(?:It|They|He|She|This|That|These|Those|However|Otherwise|Then|But|Except)\b/;
const CONDITION = /^(?:If|Unless|When)\b/;

/** The pieces that are quoted for the sake of `piece`, the most needed first. `marked` are all that seem to answer. */
export function withStructure(source: QuoteSource, piece: Quotable, marked: readonly Quotable[]): Quotable[] {
  const { text, blocks } = source;
  const block = blocks[piece.block]!;
  if (isRows(text, block)) return rowsAskedAbout(source, piece.block, marked);
  const own = block.kind === 'paragraph' ? inProse(source, piece) : inItemOrCode(source, piece);
  const next = block.kind === 'paragraph' && own.some(({ end }) => end === block.end) ? piece.block + 1 : -1;
  const steps = stepsAround(source, piece.block);
  const areShort = steps.length > 0 && steps.at(-1)!.end - steps[0]!.start <= LONGEST;
  const group = [piece, ...own, ...(areShort ? steps : []), ...introduced(source, piece, next, marked)];
  return [...group, ...afterword(source, group)];
}

/** What limits the quoted words from the paragraph after them: "This holds only…", or a note that is set off. */
function afterword(source: QuoteSource, group: readonly Quotable[]): Quotable[] {
  const { text, blocks } = source;
  const last = group.reduce((one, other) => (other.end > one.end ? other : one));
  const next = blocks[last.block + 1];
  if (last.end < blocks[last.block]!.end || next?.kind !== 'paragraph') return [];
  const sentences = piecesIn(source, last.block + 1);
  if (text[next.start] === '>') return sentences;
  return sentences.slice(0, 1).filter((first) => LEANS_BACK.test(sliceOf(text, first)));
}

function inProse(source: QuoteSource, piece: Quotable): Quotable[] {
  const sentences = piecesIn(source, piece.block);
  const wordsAt = (at: number): string => (sentences[at] ? sliceOf(source.text, sentences[at]) : '');
  const own = sentences.findIndex(({ end }) => end > piece.start);
  // In a FAQ, one paragraph may hold many entries, each from its label to the next.
  const label = sentences.findLastIndex((_, at) => at <= own && isLabel(wordsAt(at)));
  const after = sentences.findIndex((_, at) => at > own && isLabel(wordsAt(at)));
  const [from, to] = [Math.max(label, 0), after < 0 ? sentences.length : after + Number(!isQuestion(wordsAt(after)))];
  if (mayBeLabel(wordsAt(own)) || !isSingledOut(source, piece))
    return [...sentences.slice(own, to), ...sentences.slice(from, own).reverse()];

  let [first, last] = [own, own];
  while (first > from && LEANS_BACK.test(wordsAt(first))) first--;
  if (first > from && CONDITION.test(wordsAt(first - 1)) && !CONDITION.test(wordsAt(first))) first--;
  while (LEANS_BACK.test(wordsAt(last + 1))) last++;
  // "Run this:" is the rest of the answer when it closes the paragraph.
  if (last + 2 === sentences.length && /[:：]\W{0,2}$/.test(wordsAt(last + 1))) last++;
  return [...sentences.slice(first, last + 1), ...(label >= 0 ? [sentences[label]!] : [])];
}

function inItemOrCode(source: QuoteSource, piece: Quotable): Quotable[] {
  const { text, blocks } = source;
  const block = blocks[piece.block]!;
  const pieces = piecesIn(source, piece.block);
  const isShort = block.end - block.start <= LONGEST;
  if (block.kind === 'code') return isShort ? pieces : [];
  const item = itemAround(text, block, piece);
  const code = item.end === block.end && blocks[piece.block + 1]?.kind === 'code';
  return [
    ...pieces.filter(({ start }) => start >= item.start && start < item.end),
    ...(code ? piecesIn(source, piece.block + 1) : []),
    ...(isShort && !isSingledOut(source, piece) ? pieces : []),
  ];
}

/** What a paragraph's last sentence leads into, which may lie past the end of the passage. */
function introduced(source: QuoteSource, piece: Quotable, index: number, marked: readonly Quotable[]): Quotable[] {
  const { text, blocks } = source;
  const block = blocks[index];
  if (!block || block.kind === 'heading') return [];
  if (isRows(text, block)) return rowsAskedAbout(source, index, marked);
  const steps = stepsAround(source, index);
  if (steps[0]?.block === index) return steps;
  if (block.kind !== 'paragraph') return piecesFrom(source, index, endOfRun(text, blocks, index));
  const last = piecesIn(source, piece.block).at(-1)!;
  const isOpen = isLabel(sliceOf(text, last)) || (last.start === piece.start && mayBeLabel(sliceOf(text, last)));
  const sentences = isOpen ? piecesIn(source, index) : [];
  const next = sentences.findIndex((one, at) => at > 0 && isQuestion(sliceOf(text, one)));
  return next < 0 ? sentences : sentences.slice(0, next);
}

/** Whether the piece has a word of the question that its headings and lead-in lack. If not, its neighbours are as much the answer. */
function isSingledOut(source: QuoteSource, piece: Quotable): boolean {
  const above = [...headingsAbove(source, piece.block), leadInOf(source.text, source.blocks, piece.block) ?? []].flat();
  const general = new Set(above.flatMap((span) => stemsIn(source, span)));
  return stemsIn(source, piece).some((stem) => source.asked.has(stem) && !general.has(stem));
}

/** All of the numbered steps that a block is among. Code, pictures and remarks may stand between them. */
function stepsAround(source: QuoteSource, index: number): Quotable[] {
  const { text, blocks } = source;
  let [first, last] = [-1, -1];
  const section = blocks.findLastIndex(({ kind }, at) => at < index && kind === 'heading');
  const headed = stepsByHeading(source, section);
  if (headed.length > 0) return headed;
  for (let at = section + 1; at < blocks.length && blocks[at]!.kind !== 'heading'; at++) {
    const step = STEP.exec(text.slice(blocks[at]!.start, blocks[at]!.start + 12));
    if (!step || at <= last) continue;
    if (first < 0 || Number(step[1] ?? step[2]) <= 1) {
      if (at > index) break;
      first = startOfRun(text, blocks, at);
    }
    last = endOfRun(text, blocks, at);
  }
  return first >= 0 && index <= last ? piecesFrom(source, first, last) : [];
}

/** The sections "Step 1", "Step 2" and so on, of which this heading opens one. Bare numbers may be a policy's clauses. */
function stepsByHeading(source: QuoteSource, heading: number): Quotable[] {
  const { text, blocks } = source;
  const numberAt = (at = -1): number =>
    blocks[at] ? Number(STEP.exec(plainText(sliceOf(text, blocks[at])))?.[1]) : Number.NaN;
  if (Number.isNaN(numberAt(heading))) return [];
  const levels = blocks.map((block) => (block.kind === 'heading' ? block.level : Infinity));
  const peers = [...levels.keys()].filter((at) => levels[at]! <= levels[heading]!);
  let first = peers.indexOf(heading);
  let last = first;
  while (numberAt(peers[first - 1]) === numberAt(peers[first]) - 1) first--;
  while (numberAt(peers[last + 1]) === numberAt(peers[last]) + 1) last++;
  const end = peers[last + 1] ?? blocks.length;
  return blocks[end - 1]!.end - blocks[peers[first]!]!.start <= LONGEST
    ? piecesFrom(source, peers[first]!, end - 1)
    : [];
}

function piecesFrom(source: QuoteSource, first: number, last: number): Quotable[] {
  return source.blocks.slice(first, last + 1).flatMap((_, at) => piecesIn(source, first + at));
}

/** From the item's marker to the end of the lines nested under it. */
function itemAround(text: string, block: Span, piece: Span): Span {
  const lines = Array.from(sliceOf(text, block).matchAll(/[^\n]+/g))
    .filter(([line]) => LIST_MARKER.test(line))
    .map(({ 0: line, index }) => ({ start: block.start + index, depth: line.search(/\S/) }));
  const own = lines.findLast(({ start }) => start <= piece.start) ?? { start: piece.start, depth: 0 };
  const sibling = lines.find(({ start, depth }) => start > own.start && depth <= own.depth);
  return { start: own.start, end: sibling?.start ?? block.end };
}
