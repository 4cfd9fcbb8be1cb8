import type { Span } from '../core/document.ts';
import type { CgsDetails } from './cgs/cgs.ts';

export interface ClaimEvidence extends Span {
  /** The index of a passage of the context, which the offsets index. */
  readonly passage: number;
  /** That passage's id, if it was given one. */
  readonly id?: string;
}

/** A citation marker that points to the wrong passage, or to none. The offsets index the answer. */
export interface Miscitation extends Span {
  readonly reason: string;
  /** The index of the passage that does back the claim, or null when none does. */
  readonly passage: number | null;
  /** That passage's id, if it was given one. */
  readonly id?: string;
}

/** The offsets index the answer. */
export interface ClaimResult extends Span {
  readonly text: string;
  readonly verdict: 'supported' | 'unsupported' | 'contradicted';
  /** The probability that the context doesn't back the claim. */
  readonly risk: number;
  readonly reason: string;
  /** "rule" is exact code, as for a quotation or a changed figure. The judge is never asked about those. */
  readonly decidedBy?: 'rule' | 'checker' | 'judge';
  /** What the claim was checked against, best first. */
  readonly evidence: readonly ClaimEvidence[];
  /** The words of the answer that a signal objects to. Empty for a supported claim. */
  readonly offending: readonly Span[];
  /** The words at fault, to be marked: all of the claim when none stand out. Only on a claim that is not supported. */
  readonly spans?: readonly Span[];
  /** Absent when its citation markers are right. They never affect the verdict. */
  readonly miscitations?: readonly Miscitation[];
  /** Where another passage says otherwise. Only on a supported claim. */
  readonly disputedBy?: ClaimEvidence;
}

export interface Verification {
  /** "ungrounded" exactly when a claim is not supported. */
  readonly verdict: 'grounded' | 'ungrounded' | 'no-claims';
  /** That of the riskiest claim. */
  readonly risk: number;
  readonly claims: readonly ClaimResult[];
  readonly method: 'claims' | 'lexical' | 'cgs';
  /** A claim with this risk or more is not supported. */
  readonly threshold: number;
  /** Null for the other methods. */
  readonly cgs: CgsDetails | null;
  readonly warnings: readonly string[];
}

export function summarise(claims: readonly ClaimResult[]): Pick<Verification, 'verdict' | 'risk' | 'claims'> {
  const verdict = claims.every((claim) => claim.verdict === 'supported') ? 'grounded' : 'ungrounded';
  return {
    verdict: claims.length > 0 ? verdict : 'no-claims',
    risk: claims.reduce((risk, claim) => Math.max(risk, claim.risk), 0),
    claims,
  };
}
