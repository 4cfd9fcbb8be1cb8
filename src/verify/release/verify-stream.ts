// Releases an answer a sentence at a time, each once it has been checked. This file imports nothing of Node's.
import type { CallOptions } from '../../core/call.ts';
import type { Span } from '../../core/document.ts';
import { demandOneOf } from '../../core/validate.ts';
import type { Verifier } from '../../pipeline/create-verifier.ts';
import { shift } from '../../text/blocks.ts';
import type { VerifyInput } from '../input.ts';
import { type ClaimResult, summarise, type Verification } from '../result.ts';
import { growingText } from './pieces.ts';
import { type Policy, unbacked, withoutSpans } from './policy.ts';

export interface StreamInput extends Omit<VerifyInput, 'answer'> {
  /** Default "flag". "withhold" releases nothing until the whole answer has passed. */
  readonly onUngrounded?: Exclude<Policy, 'retry'>;
}

/** The next part of the answer. `start` and the claims' offsets index the whole answer. */
export interface CheckedPiece {
  readonly type: 'text';
  readonly text: string;
  readonly start: number;
  readonly claims: readonly ClaimResult[];
}

export interface CheckedAnswer {
  readonly answer: string;
  readonly verification: Verification;
}

export interface Outcome {
  readonly type: 'outcome';
  /** What the reader gets: the pieces, joined. Null when it was withheld, or redaction left no claim. */
  readonly shown: CheckedAnswer | null;
  /** What was written. It holds the text that was withheld or dropped, so don't pass it to the reader. */
  readonly draft: CheckedAnswer;
}

type Verify = (answer: string) => Promise<Verification>;
type Chunks = AsyncIterable<string> | Iterable<string>;

/** The checked pieces of a stream, and then its outcome. */
export async function* verifyStream(
  verifier: Pick<Verifier, 'verify'>,
  input: StreamInput,
  chunks: Chunks,
  call: CallOptions = {},
): AsyncGenerator<CheckedPiece | Outcome, void> {
  yield yield* releaseChecked(verifier, input, chunks, call);
}

/** The same for an answer that is already whole. */
export async function verifyWhole(
  verifier: Pick<Verifier, 'verify'>,
  { onUngrounded = 'flag', ...input }: StreamInput & Pick<VerifyInput, 'answer'>,
  call: CallOptions = {},
): Promise<Outcome> {
  demandOneOf('onUngrounded', onUngrounded, ['flag', 'redact', 'withhold']);
  const draft = { answer: input.answer, verification: await verifier.verify(input, call) };
  const { verdict, method } = draft.verification;
  if (verdict !== 'ungrounded' || onUngrounded === 'flag') return { type: 'outcome', shown: draft, draft };
  if (onUngrounded === 'withhold' || method === 'cgs') return { type: 'outcome', shown: null, draft };
  return resultOf(releaseChecked(verifier, { ...input, onUngrounded }, [input.answer], call));
}

/** Yields the checked pieces of a stream, and returns its outcome. */
export async function* releaseChecked(
  verifier: Pick<Verifier, 'verify'>,
  { onUngrounded = 'flag', ...input }: StreamInput,
  chunks: Chunks,
  call: CallOptions,
): AsyncGenerator<CheckedPiece, Outcome> {
  demandOneOf('onUngrounded', onUngrounded, ['flag', 'redact', 'withhold']);
  const verify: Verify = (answer) => {
    call.signal?.throwIfAborted();
    return verifier.verify({ ...input, answer }, call);
  };
  if (onUngrounded === 'redact') return yield* redacted(checked(verify, chunks), verify);
  if (onUngrounded === 'flag') {
    const draft = yield* checked(verify, chunks);
    return { type: 'outcome', shown: draft, draft };
  }
  let answer = '';
  for await (const chunk of chunks) answer += chunk;
  const outcome = await verifyWhole(verifier, { ...input, answer, onUngrounded }, call);
  if (outcome.shown && answer) yield pieceOf(answer, 0, outcome.shown.verification.claims);
  return outcome;
}

/** Runs a generator to its end, for the value that it returns. */
export async function resultOf<Result>(generator: AsyncGenerator<unknown, Result>): Promise<Result> {
  for (;;) {
    const step = await generator.next();
    if (step.done) return step.value;
  }
}

/** Each sentence is read with all that came before it. The verifier remembers what its entailer said of those. */
async function* checked(verify: Verify, chunks: Chunks): AsyncGenerator<CheckedPiece, CheckedAnswer> {
  const claims: ClaimResult[] = [];
  let answer = '';
  let last: Verification | undefined;
  for await (const { text, isWhole } of growingText(chunks)) {
    // CGS judges the whole answer as one claim.
    if (!isWhole && last?.method === 'cgs') continue;
    last = await verify(text);
    const piece = pieceOf(text, answer.length, last.claims);
    if (!isWhole && (last.method === 'cgs' || piece.claims.length === 0)) continue;
    answer = text;
    claims.push(...piece.claims);
    if (piece.text) yield piece;
  }
  return { answer, verification: { ...last!, ...summarise(claims) } };
}

/** What follows a dropped claim is checked again as the reader will see it, since its "it" may now mean another thing. */
async function* redacted(
  pieces: AsyncGenerator<CheckedPiece, CheckedAnswer>,
  verify: Verify,
): AsyncGenerator<CheckedPiece, Outcome> {
  const claims: ClaimResult[] = [];
  let text = '';
  let released = 0;
  let toDrop: Span[] = [];
  let draft: CheckedAnswer | undefined;
  async function* remembered(): AsyncGenerator<CheckedPiece> {
    draft = yield* pieces;
  }
  async function recheck(): Promise<CheckedPiece> {
    text = withoutSpans(text, toDrop);
    const piece = pieceOf(text, released, text.length > released ? (await verify(text)).claims : []);
    toDrop = unbacked(piece.claims);
    return piece;
  }
  function release(piece: CheckedPiece): CheckedPiece {
    released = text.length;
    claims.push(...piece.claims);
    return piece;
  }

  let isIntact = true;
  for await (const next of remembered()) {
    const doubted = unbacked(next.claims).map((claim) => shift(claim, text.length - next.start));
    text += next.text;
    toDrop = [...toDrop, ...doubted];
    isIntact &&= doubted.length === 0;
    // The gap can be closed only once it is known what follows.
    if (doubted.length > 0) continue;
    const piece = isIntact ? next : await recheck();
    if (isIntact || (toDrop.length === 0 && piece.claims.length > 0)) yield release(piece);
  }
  if (isIntact) return { type: 'outcome', shown: draft!, draft: draft! };

  let rest = pieceOf(text, released, []);
  while (toDrop.length > 0) rest = await recheck();
  if (claims.length + rest.claims.length === 0) return { type: 'outcome', shown: null, draft: draft! };
  if (rest.text) yield release(rest);
  const verification = { ...draft!.verification, ...summarise(claims) };
  return { type: 'outcome', shown: { answer: text, verification }, draft: draft! };
}

/** A claim can reach back into released text, as when a later line turns a paragraph into a heading. It is clipped. */
function pieceOf(text: string, start: number, claims: readonly ClaimResult[]): CheckedPiece {
  const own = claims
    .filter(({ end }) => end > start)
    .map((claim) => (claim.start < start ? { ...claim, start, text: text.slice(start, claim.end) } : claim));
  return { type: 'text', text: text.slice(start), start, claims: own };
}
