import { type Random, randomIndex } from './random.ts';
import { clamp, mean, quantile, sum } from './statistics.ts';

/** A judgement beside the truth. Label 1 is the class to be caught. */
export interface Outcome {
  readonly label: 0 | 1;
  readonly risk: number;
  readonly flagged: boolean;
  /** How many it stands for, in a sample that wasn't drawn evenly. Default 1. */
  readonly weight?: number;
}

export interface Metrics {
  readonly auc: number;
  readonly balancedAccuracy: number;
  readonly f1: number;
  /** The mean gap between risk and observed rate, over ten bins of risk. */
  readonly calibrationError: number;
  readonly missRate: number;
  readonly falseFlagRate: number;
}

type Ranked = Pick<Outcome, 'label' | 'risk' | 'weight'>;

export interface RocPoint {
  /** The share of label 0 that is flagged. */
  readonly falseFlagRate: number;
  /** The share of label 1 that is flagged. */
  readonly catchRate: number;
}

export interface ReliabilityBin {
  /** The mean risk of its outcomes. */
  readonly risk: number;
  /** The share of them labelled 1. */
  readonly observed: number;
  readonly count: number;
}

export function weightOf(outcomes: readonly Pick<Outcome, 'label' | 'weight'>[]): number {
  return sum(outcomes.map(({ weight = 1 }) => weight));
}

/** How many of each label share a risk, from the highest risk down. */
function tiesOf(outcomes: readonly Ranked[]): [negatives: number, positives: number][] {
  const ties: [number, number][] = [];
  let previous: number | undefined;
  for (const { risk, label, weight = 1 } of outcomes.toSorted((a, b) => b.risk - a.risk)) {
    if (risk !== previous) ties.push([0, 0]);
    ties.at(-1)![label] += weight;
    previous = risk;
  }
  return ties;
}

/** The chance that a positive outranks a negative; ties count half. */
export function auc(outcomes: readonly Ranked[]): number {
  let [wins, above, others] = [0, 0, 0];
  for (const [negatives, positives] of tiesOf(outcomes)) {
    wins += negatives * (above + positives / 2);
    above += positives;
    others += negatives;
  }
  return wins / (above * others);
}

/** The corners of the ROC curve, as the threshold falls. Both labels must occur. */
export function rocOf(outcomes: readonly Ranked[]): RocPoint[] {
  const ties = tiesOf(outcomes);
  const positives = sum(ties.map((tie) => tie[1]));
  const negatives = sum(ties.map((tie) => tie[0]));
  const points = [{ falseFlagRate: 0, catchRate: 0 }];
  let [wronged, caught] = [0, 0];
  for (const [index, tie] of ties.entries()) {
    wronged += tie[0];
    caught += tie[1];
    const next = ties[index + 1];
    const goesStraightOn = next !== undefined && next[0] * tie[1] === next[1] * tie[0];
    if (!goesStraightOn) points.push({ falseFlagRate: wronged / negatives, catchRate: caught / positives });
  }
  return points;
}

/** Risk beside the observed rate, in each tenth of the range of risk that holds an outcome. */
export function reliabilityOf(outcomes: readonly Ranked[]): ReliabilityBin[] {
  const bins = Array.from({ length: 10 }, () => ({ risks: 0, labels: 0, count: 0 }));
  for (const { risk, label, weight = 1 } of outcomes) {
    const bin = bins[clamp(Math.floor(risk * 10), 0, 9)]!;
    bin.risks += weight * risk;
    bin.labels += weight * label;
    bin.count += weight;
  }
  return bins
    .filter(({ count }) => count > 0)
    .map(({ risks, labels, count }) => ({ risk: risks / count, observed: labels / count, count }));
}

export function metricsOf(outcomes: readonly Outcome[]): Metrics {
  const count = (label: number, flagged: boolean): number =>
    weightOf(outcomes.filter((o) => o.label === label && o.flagged === flagged));
  const [caught, missed, wronged, cleared] = [count(1, true), count(1, false), count(0, true), count(0, false)];
  const gaps = reliabilityOf(outcomes).map((bin) => bin.count * Math.abs(bin.risk - bin.observed));
  const missRate = missed / (caught + missed);
  const falseFlagRate = wronged / (wronged + cleared);
  return {
    auc: auc(outcomes),
    balancedAccuracy: 1 - mean([missRate, falseFlagRate]),
    f1: (2 * caught) / (2 * caught + missed + wronged),
    calibrationError: sum(gaps) / weightOf(outcomes),
    missRate,
    falseFlagRate,
  };
}

export interface Estimate {
  readonly value: number;
  /** The ends of a 95% interval. */
  readonly low: number;
  readonly high: number;
}

/** Figures with bootstrap intervals. Groups are resampled whole, since their rows aren't independent. */
export function bootstrap<Row, Name extends string>(
  groups: readonly (readonly Row[])[],
  measure: (rows: readonly Row[]) => Readonly<Record<Name, number>>,
  random: Random,
): Record<Name, Estimate> {
  const resampled = Array.from({ length: 400 }, () =>
    measure(groups.flatMap(() => groups[randomIndex(random, groups.length)]!)),
  );
  const estimates = Object.entries(measure(groups.flat())).map(([name, value]) => {
    const values = resampled.map((figures) => figures[name as Name]).filter(Number.isFinite);
    return [name, { value, low: quantile(values, 0.025), high: quantile(values, 0.975) }];
  });
  return Object.fromEntries(estimates);
}

export function estimateMetrics(
  groups: readonly (readonly Outcome[])[],
  random: Random,
): Record<keyof Metrics, Estimate> {
  return bootstrap(groups, metricsOf, random);
}

/**
 * The mean of values from 0 to 1 with Wilson's interval, which unlike a bootstrap's is not empty at 0 of 20.
 * For values between the two it errs on the wide side. Null when there are no values.
 */
export function estimateShare(values: readonly number[]): Estimate | null {
  if (values.length === 0) return null;
  const value = mean(values);
  return { value, low: wilsonBound(value, values.length, -1.96), high: wilsonBound(value, values.length, 1.96) };
}

/** The true share that lies `z` of its own standard errors above one that was seen in `count` trials. */
export function wilsonBound(share: number, count: number, z: number): number {
  const pull = z ** 2 / count;
  const margin = Math.sign(z) * Math.sqrt(pull * (share * (1 - share) + pull / 4));
  const bound = (share + pull / 2 + margin) / (1 + pull);
  return z < 0 ? clamp(bound, 0, share) : clamp(bound, share, 1);
}
