import { GroundwireError } from '../../core/errors.ts';
import { type Outcome, weightOf } from '../../math/metrics.ts';

export type Labelled = Pick<Outcome, 'label' | 'risk' | 'weight'>;

export interface ErrorBound {
  /** At most this share of unsupported answers may pass. */
  readonly maxMissRate?: number;
  /** At most this share of supported answers may be flagged. */
  readonly maxFalseFlags?: number;
}

/** The threshold with the best F1 or balanced accuracy, midway between two neighbouring risks. */
export function bestThreshold(rows: readonly Labelled[], goal: 'f1' | 'balancedAccuracy'): number {
  const sorted = rows.toSorted((a, b) => b.risk - a.risk);
  const [total, positives] = [weightOf(rows), weightOf(rows.filter(({ label }) => label === 1))];
  let best = { threshold: 0.5, score: -1 };
  let [caught, flagged] = [0, 0];
  for (const [index, { risk, label, weight = 1 }] of sorted.entries()) {
    caught += weight * label;
    flagged += weight;
    const next = sorted[index + 1]?.risk ?? 0;
    if (next === risk) continue;
    const score =
      goal === 'f1'
        ? (2 * caught) / (flagged + positives)
        : 1 + caught / positives - (flagged - caught) / (total - positives);
    if (score > best.score) best = { threshold: (risk + next) / 2, score };
  }
  return best.threshold;
}

/** The class that a bound is about, and how many rows of it the bound takes. */
export function neededFor({ maxMissRate, maxFalseFlags }: ErrorBound): { label: 0 | 1; count: number } {
  return { label: maxMissRate === undefined ? 0 : 1, count: Math.ceil(1 / (maxMissRate ?? maxFalseFlags!) - 1 - 1e-9) };
}

/** The weight of the class's rows that may fall on the wrong side. Below 0, the rows are too few for the bound. */
export function roomForErrors(rows: readonly Omit<Labelled, 'risk'>[], bound: ErrorBound): number {
  const { label } = neededFor(bound);
  // A new row may be of the kind that was sampled most thinly, whether or not that showed one of this class.
  const heaviest = rows.reduce((most, { weight = 1 }) => Math.max(most, weight), 0);
  const total = weightOf(rows.filter((row) => row.label === label)) + heaviest;
  return (bound.maxMissRate ?? bound.maxFalseFlags!) * total - heaviest + 1e-9;
}

/**
 * Split conformal prediction: a new row is as likely to take any rank among n held-out ones of its class, so cutting
 * at rank ⌊rate × (n + 1)⌋ from the wrong end errs on at most `rate` of new rows. With weights, ranks are sums of
 * weights (Tibshirani and others, 2019).
 */
export function conformalThreshold(heldOut: readonly Labelled[], bound: ErrorBound): number {
  const { label } = neededFor(bound);
  const rows = heldOut.filter((row) => row.label === label).sort((a, b) => (label ? a.risk - b.risk : b.risk - a.risk));
  let room = roomForErrors(heldOut, bound);
  let cut = 0;
  for (; cut < rows.length - 1; cut++) {
    room -= rows[cut]!.weight ?? 1;
    if (room < 0) break;
  }
  return label ? rows[cut]!.risk : rows[cut]!.risk + 1e-9;
}

/** Refuses a bound that no threshold can keep, because answers without claims or context have a fixed risk. */
export function demandReachable(threshold: number): void {
  if (threshold > 0 && threshold <= 1) return;
  const cause =
    threshold > 1 ? 'supported answers have no context' : 'unsupported answers make no claim or quote the context';
  throw new GroundwireError(
    'INVALID_INPUT',
    `No threshold keeps that bound: too many ${cause}. Check their labels, or loosen it.`,
  );
}
