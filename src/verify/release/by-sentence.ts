// Releases an answer a sentence at a time, each once it has been checked.
import type { Span } from '../../core/document.ts';
import { shift } from '../../text/blocks.ts';
import { AWAITS_JUDGE } from '../partial.ts';
import { type ClaimResult, summarise, type Verification } from '../result.ts';
import { type CheckedAnswer, type CheckedPiece, outcomeOf, pieceOf, type Releasing } from './outcome.ts';
import { growingText } from './pieces.ts';
import { unbacked, withoutSpans } from './policy.ts';

export type Chunks = AsyncIterable<string> | Iterable<string>;
type Verify = (answer: string, isPartial?: boolean) => Promise<Verification>;

/** Each sentence is read with all that came before it. The verifier remembers what its entailer said of those. */
export async function* flagBySentence(verify: Verify, chunks: Chunks): Releasing {
  const claims: ClaimResult[] = [];
  let answer = '';
  let last: Verification | undefined;
  for await (const { text, isWhole } of growingText(chunks)) {
    if (!isWhole && last && needsRest(last)) continue;
    last = await verify(text, !isWhole);
    const piece = pieceOf(text, answer.length, last.claims);
    if (!isWhole && (needsRest(last) || piece.claims.length === 0)) continue;
    answer = text;
    claims.push(...piece.claims);
    if (piece.text) yield piece;
  }
  const draft = { answer, verification: { ...last!, ...summarise(claims) } };
  yield outcomeOf(draft, draft);
}

/** CGS judges the whole answer as one claim, and a judge is asked once, when all the doubtful claims are known. */
function needsRest(verification: Verification): boolean {
  return verification.method === 'cgs' || AWAITS_JUDGE in verification;
}

/** What follows a dropped claim is checked again as the reader will see it, since its "it" may now mean another thing. */
export async function* redactBySentence(verify: Verify, chunks: Chunks): Releasing {
  const claims: ClaimResult[] = [];
  let text = '';
  let released = 0;
  let toDrop: Span[] = [];
  let isIntact = true;

  async function recheck(): Promise<CheckedPiece> {
    text = withoutSpans(text, toDrop);
    const piece = pieceOf(text, released, text.length > released ? (await verify(text)).claims : []);
    toDrop = unbacked(piece.claims);
    return piece;
  }
  function accept(piece: CheckedPiece): CheckedPiece {
    released = text.length;
    claims.push(...piece.claims);
    return piece;
  }
  async function* finish(draft: CheckedAnswer): Releasing {
    if (isIntact) return yield outcomeOf(draft, draft);
    let rest = pieceOf(text, released, []);
    while (toDrop.length > 0) rest = await recheck();
    if (claims.length + rest.claims.length === 0) return yield outcomeOf(draft, null);
    if (rest.text) yield accept(rest);
    yield outcomeOf(draft, { answer: text, verification: { ...draft.verification, ...summarise(claims) } });
  }

  for await (const next of flagBySentence(verify, chunks)) {
    if (next.type === 'outcome') return yield* finish(next.draft);
    const doubted = unbacked(next.claims).map((claim) => shift(claim, text.length - next.start));
    text += next.text;
    toDrop = [...toDrop, ...doubted];
    isIntact &&= doubted.length === 0;
    // The gap can be closed only once it is known what follows.
    if (doubted.length > 0) continue;
    const piece = isIntact ? next : await recheck();
    if (isIntact || (toDrop.length === 0 && piece.claims.length > 0)) yield accept(piece);
  }
}
