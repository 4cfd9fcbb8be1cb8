// Widens a quotation to the list, table or code that it is part of or leads into.
import type { Span } from '../core/document.ts';
import { type Block, piecesOf } from '../text/blocks.ts';
import { LIST_MARKER } from '../text/markers.ts';
import { ASKS_HOW, isSingledOut, type Quotable, type QuoteSource, SHORT } from './quote-source.ts';

/** The most characters in a list that comes whole merely because no item stands out. */
const BRIEF = 500;

/** A list, table or code block comes whole after the sentence that introduces it, and code comes with that sentence. */
export function withStructure(source: QuoteSource, first: Quotable, last: Quotable): Span {
  const { question, text, blocks } = source;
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
  const fromBlock = (start: number): Span => {
    const before = blocks[start - 1];
    const from = introduces(before) ? piecesOf(text, before!).at(-1)! : blocks[start]!;
    return { start: from.start, end: endOfRun(start) };
  };
  const firstStep = ASKS_HOW.test(question) ? firstStepOf(source, index) : undefined;
  if (firstStep !== undefined && endOfRun(firstStep) - blocks[firstStep]!.start <= SHORT) return fromBlock(firstStep);

  const size = last.block.end - last.block.start;
  if (size <= SHORT && introduces(blocks[index - 1])) return fromBlock(index);
  if (last.block.kind === 'code') return last.block;
  if (last.block.kind === 'table') return size <= SHORT ? last.block : { start: first.start, end: last.end };
  if (size <= BRIEF && !isSingledOut(source, first) && !isSingledOut(source, last)) return last.block;
  const end = endOfItem(text, last);
  const leadsToCode = end === last.block.end && blocks[index + 1]?.kind === 'code';
  return { start: first.start, end: leadsToCode ? blocks[index + 1]!.end : end };
}

/** The block that opens the numbered steps which this block is among. */
function firstStepOf({ text, blocks }: QuoteSource, index: number): number | undefined {
  for (let at = index; blocks[at]?.kind === 'list' || blocks[at]?.kind === 'code'; at--) {
    if (/^1[.)]/.test(text.slice(blocks[at]!.start, blocks[at]!.start + 2))) return at;
  }
  return undefined;
}

/** The end of the sentence's line and of the lines nested under it, if they are few. */
function endOfItem(text: string, { end, block }: Quotable): number {
  const lineStart = text.lastIndexOf('\n', end - 1) + 1;
  const [line = '', ...below] = text.slice(lineStart, block.end).split('\n');
  const depth = line.search(/\S/);
  const sibling = below.findIndex((other) => LIST_MARKER.test(other) && other.search(/\S/) <= depth);
  const item = [line, ...(sibling < 0 ? below : below.slice(0, sibling))].join('\n');
  return lineStart + (item.length <= SHORT ? item : line).trimEnd().length;
}
