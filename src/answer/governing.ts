// What is quoted with an answer because the answer would mislead, or be of no use, without it.
import type { Span } from '../core/document.ts';
import { headerOf, leadInOf, outerItemsOf } from '../text/governors.ts';
import { headingsAbove, type Quotable, type QuoteSource, sliceOf, stemsIn } from './quote-source.ts';

/** A link whose address is defined elsewhere: [text][name], [name][] or [name]. */
const REFERENCE = /\[([^[\]\n]{1,200})\](?![(:]|\[[^\]])/g;

/** A piece's header, the items that it is nested in, its lead-in, and the addresses and footnotes that it refers to. */
export function governorsOf(source: QuoteSource, piece: Quotable): Span[] {
  const { text, blocks } = source;
  const block = blocks[piece.block]!;
  return [
    headerOf(text, block) ?? [],
    outerItemsOf(text, block, piece.start),
    leadInOf(text, blocks, piece.block) ?? [],
    definitionsFor(text, piece),
  ].flat();
}

/** The lines of the document that define the links and footnotes in a span of it. */
export function definitionsFor(text: string, span: Span): Span[] {
  const names = Array.from(sliceOf(text, span).matchAll(REFERENCE), ([, name]) => name!.toLowerCase());
  const definitions = names.length > 0 ? Array.from(text.matchAll(/^\[([^[\]\n]{1,200})\]: .*\S/gm)) : [];
  return definitions.flatMap(({ 0: line, 1: name, index }) =>
    names.includes(name!.toLowerCase()) ? { start: index, end: index + line.length } : [],
  );
}

/**
 * The headings that say something which neither the question nor the quotation does. The page's title names a broad
 * subject, so from above other headings it counts only for a year or a version, or where it is near what was asked.
 * Those below a telling one come too, or the words would seem to hold for all that it covers.
 */
export function tellingHeadings(source: QuoteSource, piece: Quotable, quoted: readonly Span[]): Span[] {
  const said = new Set([...source.understood, ...quoted.flatMap((span) => stemsIn(source, span))]);
  const headings = headingsAbove(source, piece.block);
  const outermost = headings.findLastIndex((heading, distance) => {
    const stems = stemsIn(source, heading);
    const isBroad = distance > 0 && heading === source.blocks[0] && !stems.some((stem) => source.asked.has(stem));
    return stems.some((stem) => !said.has(stem) && (!isBroad || /\d/.test(stem)));
  });
  return headings.slice(0, outermost + 1);
}
