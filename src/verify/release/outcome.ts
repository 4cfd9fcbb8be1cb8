import type { ClaimResult, Verification } from '../result.ts';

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
  /** "declined" is an answer that makes no claim. */
  readonly status: 'answered' | 'flagged' | 'declined' | 'redacted' | 'withheld';
  /** What the reader gets: the pieces, joined. Null when it was withheld, or redaction left no claim. */
  readonly shown: CheckedAnswer | null;
  /** What was written. It holds the text that was withheld or dropped, so don't pass it to the reader. */
  readonly draft: CheckedAnswer;
}

/** The pieces that the reader may see, and then the outcome. */
export type Releasing = AsyncGenerator<CheckedPiece | Outcome, void>;

const UNCHANGED = { grounded: 'answered', ungrounded: 'flagged', 'no-claims': 'declined' } as const;

/** That of an answer which is shown as it was written. */
export function statusOf({ verdict }: Verification): Outcome['status'] {
  return UNCHANGED[verdict];
}

export function outcomeOf(draft: CheckedAnswer, shown: CheckedAnswer | null): Outcome {
  const changed = shown ? 'redacted' : 'withheld';
  const status = shown?.answer === draft.answer ? statusOf(draft.verification) : changed;
  return { type: 'outcome', status, shown, draft };
}

/** A claim can reach back into released text, as when a later line turns a paragraph into a heading. It is clipped. */
export function pieceOf(text: string, start: number, claims: readonly ClaimResult[]): CheckedPiece {
  const own = claims
    .filter(({ end }) => end > start)
    .map((claim) => (claim.start < start ? { ...claim, start, text: text.slice(start, claim.end) } : claim));
  return { type: 'text', text: text.slice(start), start, claims: own };
}

/** Reads past the pieces, to the event that ends them. */
export async function lastEvent<Last>(
  events: AsyncIterable<CheckedPiece | Last> | Iterable<CheckedPiece | Last>,
): Promise<Last> {
  let last: CheckedPiece | Last | undefined;
  for await (last of events);
  return last as Last;
}
