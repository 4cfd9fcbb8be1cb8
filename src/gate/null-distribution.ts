import { zOfUpperTail } from '../math/normal.ts';
import { mean } from '../math/statistics.ts';

/** The best scores that off-topic questions reached. */
export interface NullDistribution {
  /** Highest first. */
  readonly scores: readonly number[];
  /** The fitted tail takes over above the score of this rank. At 1, every p-value within the sample is conformal. */
  readonly tailRank: number;
  /** The scale of the exponential tail. */
  readonly tailScale: number;
  /** How many standard errors are added to a count. At 0, p-values are right on average over calibrations. */
  readonly caution: number;
}

export interface Significance {
  /** The share of off-topic questions expected to score as high. */
  readonly pValue: number;
  /** The same in standard deviations of a Gaussian. */
  readonly zScore: number;
  /** True when the p-value comes from the fitted tail, not from counting. */
  readonly extrapolated: boolean;
}

/** The maximum-likelihood scale of an exponential tail is the mean excess over a high threshold. */
export function fitNull(
  bestScores: readonly number[],
  rule: Pick<NullDistribution, 'tailRank' | 'caution'>,
): NullDistribution {
  const scores = bestScores.toSorted((a, b) => b - a);
  const inTail = Math.min(scores.length - 1, Math.max(10, Math.round(scores.length / 25)));
  const tailScale = mean(scores.slice(0, inTail)) - scores[inTail]!;
  return { scores, ...rule, tailScale: Math.max(tailScale, 0.05) };
}

export function significanceOf(distribution: NullDistribution, score: number, chances = 1): Significance {
  const { scores, tailRank, tailScale, caution } = distribution;
  const excess = score - scores[tailRank - 1]!;
  const asHigh = scores.findLastIndex((other) => other >= score) + 1;
  const shareOf = (count: number): number =>
    (1 + count + caution * Math.sqrt(count * (1 - count / scores.length))) / (scores.length + 1);
  const share = excess > 0 ? shareOf(tailRank - 1) * Math.exp(-excess / tailScale) : shareOf(asHigh);
  const pValue = Math.min(1, chances * share);
  // A score below every off-topic one has p = 1, which has no finite z.
  return { pValue, zScore: zOfUpperTail(Math.min(pValue, 1 - 0.5 / (scores.length + 1))), extrapolated: excess > 0 };
}
