import type { CallOptions } from '../../core/call.ts';
import type { Assessment, Inquiry } from '../finding.ts';
import { isGuess } from '../overrides.ts';
import type { RiskModel } from '../risk.ts';
import lexical from './lexical.json' with { type: 'json' };
import pairwise from './pairwise.json' with { type: 'json' };

/** A way to check claims, with what was fitted for it. */
export interface ClaimChecker {
  readonly riskModel: RiskModel;
  /** The signals that a config may weigh. */
  readonly signals: readonly string[];
  /** The one language that it knows, if it knows only one. */
  readonly language: 'English' | undefined;
  /** Whether it reads a sentence as it was written, and can say that there is nothing to check. */
  readonly readsSentences?: boolean;
  /** One assessment for each inquiry, which the others don't affect. Absent where no model reads the claims. */
  check?(inquiries: readonly Inquiry[], options: CallOptions): Promise<Assessment[]>;
}

/** Fitted by scripts/fit-verifier.ts. Frozen: they choose what an entailer reads, so saved configs rest on them. */
export const PAIRWISE_PROFILE = { riskModel: pairwise, signals: Object.keys(pairwise.weights) } as const;

/** Compares words alone. It also takes an entailer's weights, and leaves unused those that it has no signal for. */
export const LEXICAL: ClaimChecker = { ...PAIRWISE_PROFILE, riskModel: lexical, language: 'English' };

export function assessed(inquiry: Inquiry, assessment: Assessment): Inquiry {
  const isPlainlyUnbacked = inquiry.isPlainlyUnbacked || assessment.isRejected || isGuess(inquiry, assessment);
  return { ...inquiry, assessment, signals: { ...inquiry.signals, ...assessment.signals }, isPlainlyUnbacked };
}
