import type { Span } from '../../core/document.ts';
import type { Claim } from '../claims/split-claims.ts';

export interface EvidenceSpan extends Span {
  /** The index of a passage of the context. */
  readonly passage: number;
}

const OPENS = /(?:^|\n[ \t]*(?:[-*+•>]|\d{1,3}[.)]|#{1,6})?|[.!?…。！？][^\p{L}\p{N}\s]{0,4}(?:\[\d+\])*)\s*$/u;
const CLOSES = /^[.!。]?[ \t]*(?:\r?\n|$)|^[.!](?:\s|$)|^[。！]/;

/**
 * Where the context has the claim word for word, from a sentence's start to a sentence's end. Less wouldn't do:
 * "It is false that fees are refunded" holds "fees are refunded". A claim that leans on earlier text needs that too.
 */
export function findQuotation(passages: readonly string[], answer: string, claim: Claim): EvidenceSpan | undefined {
  const whole = answer.trim();
  const offset = answer.indexOf(whole);
  const tries: Span[] = [{ start: offset, end: offset + whole.length }];
  if (claim.leansOn !== 'question') tries.push({ start: claim.leansOn ?? claim.start, end: claim.end });
  for (const { start, end } of tries) {
    const quote = answer.slice(start, end);
    for (const [passage, text] of passages.entries()) {
      if (claim.leansOn === 'question' && text.trim() !== quote) continue;
      for (let at = text.indexOf(quote); at >= 0; at = text.indexOf(quote, at + quote.length)) {
        const after = text.slice(at + quote.length, at + quote.length + 20);
        const closes =
          CLOSES.test(after) || (/[.!。！]\W{0,3}$/.test(quote.slice(-4)) && !/^[\p{sc=Latin}\d]/u.test(after));
        if (closes && OPENS.test(at > 20 ? `x${text.slice(at - 20, at)}` : `\n${text.slice(0, at)}`)) {
          return { passage, start: at + claim.start - start, end: at + claim.end - start };
        }
      }
    }
  }
  return undefined;
}
