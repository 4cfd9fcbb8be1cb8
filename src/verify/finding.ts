import type { Span } from '../core/document.ts';
import type { Claim } from './claims/split-claims.ts';
import type { EvidenceSpan } from './evidence/quotation.ts';
import type { Selection } from './evidence/select.ts';
import type { Sources } from './evidence/sources.ts';
import type { WordComparison } from './signals/comparison.ts';

export type Signals = Readonly<Record<string, number>>;

/** What a model made of a claim: the probability of each outcome, and its own signals, each rising with risk. */
export interface Assessment extends Record<'supported' | 'unsupported' | 'contradicted' | 'nothingToCheck', number> {
  readonly signals: Signals;
  /** Whether the model could read the whole context, so that no evidence was missed. */
  readonly sawAll: boolean;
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
  readonly signals: Signals;
  /** Whether one of the rules in overrides.ts holds. */
  readonly isPlainlyUnbacked: boolean;
  readonly assessment?: Assessment;
}

export type Finding =
  | Inquiry
  | { readonly kind: 'quoted'; readonly claim: Claim; readonly evidence: EvidenceSpan }
  | { readonly kind: 'no-context'; readonly claim: Claim };
