import type { Span } from '../core/document.ts';

export interface ClaimEvidence extends Span {
  /** The index of a passage of the context, which the offsets index. */
  readonly passage: number;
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
  /** What the claim was checked against, best first. */
  readonly evidence: readonly ClaimEvidence[];
  /** The words of the answer that a signal objects to. Empty for a supported claim. */
  readonly offending: readonly Span[];
}

export interface CgsWeights {
  readonly alpha: number;
  readonly beta: number;
  readonly gamma: number;
}

export interface CgsSignals {
  /** Token confidence. Null in lite mode. */
  readonly s1: number | null;
  /**
   * What s1 is: from the answer's own "logprobs", from a server's "prompt-logprobs" of it, or the "yes-probability" of
   * an LLM that was asked whether the answer is supported.
   */
  readonly s1Source: 'logprobs' | 'prompt-logprobs' | 'yes-probability' | null;
  /** The probability of entailment. */
  readonly s2: number;
  /** The cosine of answer and context. */
  readonly s3: number;
  /** True when a model read only part of the context or answer, as the published method does with long ones. */
  readonly truncated: boolean;
}

export interface CgsDetails extends CgsSignals {
  readonly mode: 'lite' | 'full';
  readonly direction: 'grounding' | 'risk';
  readonly weights: CgsWeights;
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
