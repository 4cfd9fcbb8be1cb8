// Checks claims with an entailer: each against tight evidence and, where that leaves a doubt, against wider evidence.
import type { CallOptions } from '../../core/call.ts';
import type { Entailer, Entailment } from '../../core/models.ts';
import { clamp, sum } from '../../math/statistics.ts';
import type { Claim } from '../claims/split-claims.ts';
import { windowOf } from '../evidence/select.ts';
import { withWorkings } from '../exact/figures.ts';
import type { Assessment, Inquiry } from '../finding.ts';
import { riskOf } from '../risk.ts';
import { assessed, type ClaimChecker, PAIRWISE_PROFILE } from './checker.ts';
import { readWhole } from './read-whole.ts';

const TIGHT_BYTES = 400;
const WIDE_BYTES = 900;
/** A first reading this sure makes the second unnecessary. */
const SETTLED = 0.8;

export function checkerFrom(entailer: Entailer, language?: ClaimChecker['language']): ClaimChecker {
  return {
    ...PAIRWISE_PROFILE,
    language,
    async check(inquiries, options) {
      const tight = await entail(entailer, inquiries, (claim) => claim.statement, TIGHT_BYTES, options);
      const doubtful = inquiries.filter((inquiry, index) => needsWideReading(inquiry, tight[index]!));
      const wide = await entail(
        entailer,
        doubtful,
        (claim) => claim.alternative ?? claim.statement,
        WIDE_BYTES,
        options,
      );
      const second = new Map(doubtful.map((inquiry, index) => [inquiry, wide[index]]));
      return inquiries.map((inquiry, index) => assessmentOf(inquiry, tight[index]!, second.get(inquiry)));
    },
  };
}

/** It costs twice the first. The profile decides, not a config, so that findings can be weighed anew without the model. */
function needsWideReading(inquiry: Inquiry, tight: Entailment): boolean {
  if (tight.entailment >= SETTLED) return false;
  if (inquiry.claim.alternative) return true;
  const { riskModel } = PAIRWISE_PROFILE;
  const wouldBeFlagged = riskOf(riskModel, assessed(inquiry, assessmentOf(inquiry, tight))) >= riskModel.threshold;
  const window = (bytes: number): string => windowOf(inquiry.sources, inquiry.selection.ranked, bytes);
  return wouldBeFlagged && window(WIDE_BYTES) !== window(TIGHT_BYTES);
}

/** By the reading that supports the claim best: evidence that misses the point is no sign against it. */
function assessmentOf({ sources: { statements } }: Inquiry, tight: Entailment, wide = tight): Assessment {
  const { entailment, neutral, contradiction } = wide.entailment > tight.entailment ? wide : tight;
  const logit = (p: number): number => clamp(Math.log(p / (1 - p)), -8, 8) / 3;
  const signals = {
    doubt: -logit(entailment),
    worstDoubt: -logit(Math.min(tight.entailment, wide.entailment)),
    // Below about a tenth it says nothing: an invented fact is neutral, not contradicted.
    contradiction: Math.max(0, logit(contradiction) + 0.7),
  };
  const sawAll = statements.length < WIDE_BYTES && sum(statements.map(({ bytes }) => bytes + 1)) <= WIDE_BYTES;
  return {
    supported: entailment,
    unsupported: neutral,
    contradicted: contradiction,
    nothingToCheck: 0,
    signals,
    isRejected: sawAll && entailment < 0.05,
  };
}

async function entail(
  entailer: Entailer,
  inquiries: readonly Inquiry[],
  hypothesisOf: (claim: Claim) => string,
  bytes: number,
  options: CallOptions,
): Promise<Entailment[]> {
  const results = await readWhole(entailer.id, inquiries, bytes, (some, room) => {
    const pairs = some.map(({ claim, sources, selection, reckoning }) => ({
      premise: withWorkings(windowOf(sources, selection.ranked, room), reckoning),
      hypothesis: hypothesisOf(claim),
    }));
    return entailer.entail(pairs, options);
  });
  return results.map(({ entailment, neutral, contradiction }, index) =>
    inquiries[index]!.claim.denied
      ? { entailment: contradiction, neutral, contradiction: entailment }
      : { entailment, neutral, contradiction },
  );
}
