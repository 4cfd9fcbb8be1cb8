import type { ClaimEvidence } from '../result.ts';

/** In characters. A word or two can be found in any context. */
const SHORTEST = 12;
/** So that "5 days" is not found in "45 days" or "1.5 days". Scripts without case may have no spaces either. */
const OPENS = String.raw`(?<![\p{N}\p{LC}]|\p{N}[.,](?=\p{N}))`;
const CLOSES = String.raw`(?![\p{N}\p{LC}]|(?<=\p{N})[.,]\p{N})`;

/** Where the context has these words. Only case, spacing, the style of quotation marks and a last stop may differ. */
export function findQuote(quote: string, passages: readonly string[]): ClaimEvidence | undefined {
  const words = quote.trim().replace(/\.$/, '');
  const literal = words
    .replace(/[$()*+.?[\\\]^{|}]/g, '\\$&')
    .replace(/\s+/g, String.raw`\s+`)
    .replace(/['‘’"“”]/g, `['‘’"“”]`);
  const pattern = new RegExp(OPENS + literal + CLOSES, 'iu');
  for (const [passage, text] of passages.entries()) {
    const isEnough = words !== '' && words.length >= Math.min(SHORTEST, text.trim().length - 1);
    const found = isEnough && pattern.exec(text);
    if (found) return { passage, start: found.index, end: found.index + found[0].length };
  }
  return undefined;
}
