import { type Estimate, wilsonBound } from '../../math/metrics.ts';
import { randomNormal, seededRandom } from '../../math/random.ts';
import { quantile } from '../../math/statistics.ts';

/** The flagged answers of a log, or the passed ones, and what a random sample of them was labelled. */
export interface Stratum {
  readonly total: number;
  readonly labelled: number;
  readonly unsupported: number;
}

export type Strata = Readonly<Record<'flagged' | 'passed', Stratum>>;

/** Shares of all the traffic, not of the sample. Each is null until the labels say something of it. */
export interface ErrorRates {
  /** Of all answers. */
  readonly unsupportedRate: Estimate | null;
  /** Of unsupported answers, those that passed. */
  readonly missRate: Estimate | null;
  /** Of supported answers, those that were flagged. */
  readonly falseFlagRate: Estimate | null;
  /** Of flagged answers, those that are unsupported. */
  readonly precision: Estimate | null;
}

export const RATE_NAMES: readonly (readonly [keyof ErrorRates, string])[] = [
  ['unsupportedRate', 'Answers that are unsupported'],
  ['missRate', 'Unsupported answers missed'],
  ['falseFlagRate', 'Supported answers flagged'],
  ['precision', 'Flags that are right'],
];

const DRAWS = 2000;

/**
 * Each stratum counts by its size in the log. Three shares are uncertain: how many answers are flagged, and how many
 * of each stratum are unsupported. Each is drawn as Wilson's bound at a normal z, so that a stratum in which no error
 * was seen still widens the intervals, as it would not in a bootstrap.
 */
export function estimateErrorRates({ flagged, passed }: Strata): ErrorRates {
  function ratesAt(nextZ: () => number): Record<keyof ErrorRates, number> {
    const draw = (hits: number, count: number): number => wilsonBound(hits / count, count, nextZ());
    const isMixed = flagged.total > 0 && passed.total > 0;
    const share = isMixed ? draw(flagged.total, flagged.total + passed.total) : Math.sign(flagged.total);
    const precision = draw(flagged.unsupported, flagged.labelled);
    const caught = flagged.total > 0 ? share * precision : 0;
    const missed = passed.total > 0 ? (1 - share) * draw(passed.unsupported, passed.labelled) : 0;
    return {
      unsupportedRate: caught + missed,
      missRate: missed / (caught + missed),
      falseFlagRate: (share - caught) / (1 - caught - missed),
      precision,
    };
  }
  const random = seededRandom(0);
  const values = ratesAt(() => 0);
  const draws = Array.from({ length: DRAWS }, () => ratesAt(() => randomNormal(random)));
  const estimate = (name: keyof ErrorRates): Estimate | null => {
    const value = values[name];
    if (!Number.isFinite(value)) return null;
    const drawn = draws.map((rates) => rates[name]).filter(Number.isFinite);
    return { value, low: Math.min(value, quantile(drawn, 0.025)), high: Math.max(value, quantile(drawn, 0.975)) };
  };
  return {
    unsupportedRate: estimate('unsupportedRate'),
    missRate: estimate('missRate'),
    falseFlagRate: estimate('falseFlagRate'),
    precision: estimate('precision'),
  };
}
