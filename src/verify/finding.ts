import type { Span } from '../core/document.ts';
import type { Claim } from './claims/split-claims.ts';
import type { Selection } from './evidence/select.ts';
import type { Sources } from './evidence/sources.ts';
import type { Disagreement } from './exact/disagreement.ts';
import type { Reckoning } from './exact/figures.ts';
import type { Fault } from './fault.ts';
import type { ClaimEvidence } from './result.ts';
import type { WordComparison } from './signals/comparison.ts';

export type Signals = Readonly<Record<string, number>>;

/** What a model made of a claim: the probability of each outcome, and its own signals, each rising with risk. */
export interface Assessment extends Record<'supported' | 'unsupported' | 'contradicted' | 'nothingToCheck', number> {
  readonly signals: Signals;
  /** True when the model's objection is to stand, whatever the weights make of it. */
  readonly isRejected: boolean;
  /** The words of the answer that the model doubts most, if it can point to words. */
  readonly spans?: readonly Span[];
}

/** A claim that the context doesn't quote, set beside its evidence. */
export interface Inquiry {
  readonly kind: 'weighed';
  readonly question: string;
  readonly answer: string;
  readonly claim: Claim;
  readonly sources: Sources;
  readonly selection: Selection;
  readonly comparison: WordComparison;
  readonly reckoning: Reckoning;
  readonly disagreement?: Disagreement;
  readonly signals: Signals;
  readonly fault?: Fault;
  /** Whether one of the rules of thumb in overrides.ts holds. */
  readonly isPlainlyUnbacked: boolean;
  readonly assessment?: Assessment;
}

/** A claim that the context has word for word, or token for token. */
export interface Quoted extends Pick<Inquiry, 'claim' | 'sources' | 'disagreement'> {
  readonly kind: 'quoted';
  readonly evidence: readonly ClaimEvidence[];
}

export type Finding = Inquiry | Quoted;
