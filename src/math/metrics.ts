import { type Random, randomIndex } from './random.ts';
import { mean, quantile, sum } from './statistics.ts';

/** A judgement beside the truth. Label 1 is the class to be caught. */
export interface Outcome {
  readonly label: 0 | 1;
  readonly risk: number;
  readonly flagged: boolean;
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

/** The chance that a positive outranks a negative; ties count half. */
export function auc(outcomes: readonly Pick<Outcome, 'label' | 'risk'>[]): number {
  const sorted = outcomes.toSorted((a, b) => a.risk - b.risk);
  let [wins, negatives] = [0, 0];
  for (let start = 0, end = 0; start < sorted.length; start = end) {
    let positives = 0;
    do positives += sorted[end]!.label;
    while (sorted[++end]?.risk === sorted[start]!.risk);
    const tied = end - start - positives;
    wins += positives * (negatives + tied / 2);
    negatives += tied;
  }
  return wins / (negatives * (sorted.length - negatives));
}

export function metricsOf(outcomes: readonly Outcome[]): Metrics {
  const count = (label: number, flagged: boolean): number =>
    outcomes.filter((o) => o.label === label && o.flagged === flagged).length;
  const [caught, missed, wronged, cleared] = [count(1, true), count(1, false), count(0, true), count(0, false)];
  const gaps = new Float64Array(10);
  for (const { risk, label } of outcomes) gaps[Math.min(9, Math.floor(risk * 10))]! += risk - label;
  const missRate = missed / (caught + missed);
  const falseFlagRate = wronged / (wronged + cleared);
  return {
    auc: auc(outcomes),
    balancedAccuracy: 1 - mean([missRate, falseFlagRate]),
    f1: (2 * caught) / (2 * caught + missed + wronged),
    calibrationError: sum(gaps.map(Math.abs)) / outcomes.length,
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

/** The metrics with bootstrap intervals. Groups are resampled whole, since their rows aren't independent. */
export function estimateMetrics(
  groups: readonly (readonly Outcome[])[],
  random: Random,
): Record<keyof Metrics, Estimate> {
  const resampled = Array.from({ length: 400 }, () =>
    metricsOf(groups.flatMap(() => groups[randomIndex(random, groups.length)]!)),
  );
  const estimates = Object.entries(metricsOf(groups.flat())).map(([name, value]) => {
    const values = resampled.map((metrics) => metrics[name as keyof Metrics]).filter(Number.isFinite);
    return [name, { value, low: quantile(values, 0.025), high: quantile(values, 0.975) }];
  });
  return Object.fromEntries(estimates);
}
