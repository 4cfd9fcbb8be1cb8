import type { Span } from '../../core/document.ts';
import { ANY_MARKER, LIST_MARKER } from '../../text/markers.ts';
import { negates } from '../../text/words.ts';
import type { Claim } from '../claims/split-claims.ts';
import { blocksWithPieces } from '../lead-ins.ts';

export interface EvidenceSpan extends Span {
  /** The index of a passage of the context. */
  readonly passage: number;
}

/** How far above an item its list's lead-in is looked for. */
const LIST_REACH = 4000;
const OPENS = new RegExp(
  String.raw`(?:^|\n[ \t]*${ANY_MARKER}?|[.!?…。！？][^\p{L}\p{N}\s]{0,4}(?:\[\d+\])*)\s*$`,
  'u',
);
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
        const before = at > 20 ? `x${text.slice(at - 20, at)}` : `\n${text.slice(0, at)}`;
        if (closes && OPENS.test(before) && !dropsNegation(text, at, answer)) {
          return { passage, start: at + claim.start - start, end: at + claim.end - start };
        }
      }
    }
  }
  return undefined;
}

/** Whether the text at this offset is an item under "Do not:" or the like, which the answer leaves out. */
function dropsNegation(text: string, at: number, answer: string): boolean {
  const upTo = text.slice(Math.max(0, at - LIST_REACH), at + 8);
  const line = upTo.slice(upTo.lastIndexOf('\n', Math.min(at, LIST_REACH)) + 1);
  if (!LIST_MARKER.test(line)) return false;
  const above = upTo.slice(0, upTo.length - line.length);
  const leadIn = blocksWithPieces(above + line.split('\n')[0])
    .at(-1)
    ?.pieces.at(-1)?.leadIn;
  return leadIn !== undefined && negates(leadIn.text) && !answer.includes(above.slice(leadIn.start, leadIn.end));
}
