import { GroundwireError } from '../../core/errors.ts';
import type { Outcome } from '../../math/metrics.ts';

export type Labelled = Pick<Outcome, 'label' | 'risk'>;

export interface ErrorBound {
  /** At most this share of unsupported answers may pass. */
  readonly maxMissRate?: number;
  /** At most this share of supported answers may be flagged. */
  readonly maxFalseFlags?: number;
}

/** The threshold with the best F1 or balanced accuracy, midway between two neighbouring risks. */
export function bestThreshold(rows: readonly Labelled[], goal: 'f1' | 'balancedAccuracy'): number {
  const sorted = rows.toSorted((a, b) => b.risk - a.risk);
  const positives = rows.filter(({ label }) => label === 1).length;
  let best = { threshold: 0.5, score: -1 };
  let caught = 0;
  for (const [index, { risk, label }] of sorted.entries()) {
    caught += label;
    const next = sorted[index + 1]?.risk ?? 0;
    if (next === risk) continue;
    const flagged = index + 1;
    const score =
      goal === 'f1'
        ? (2 * caught) / (flagged + positives)
        : 1 + caught / positives - (flagged - caught) / (rows.length - positives);
    if (score > best.score) best = { threshold: (risk + next) / 2, score };
  }
  return best.threshold;
}

/** The class that a bound is about, and how many rows of it the bound takes. */
export function neededFor({ maxMissRate, maxFalseFlags }: ErrorBound): { label: 0 | 1; count: number } {
  return { label: maxMissRate === undefined ? 0 : 1, count: Math.ceil(1 / (maxMissRate ?? maxFalseFlags!) - 1 - 1e-9) };
}

/**
 * Split conformal prediction: a new row is as likely to take any rank among n held-out ones of its class, so cutting
 * at rank ⌊rate × (n + 1)⌋ from the wrong end errs on at most `rate` of new rows.
 */
export function conformalThreshold(heldOut: readonly Labelled[], bound: ErrorBound): number {
  const { label } = neededFor(bound);
  const risks = heldOut
    .filter((row) => row.label === label)
    .map(({ risk }) => risk)
    .sort((a, b) => (label ? a - b : b - a));
  const rank = Math.max(1, Math.floor((bound.maxMissRate ?? bound.maxFalseFlags!) * (risks.length + 1) + 1e-9));
  return label ? risks[rank - 1]! : risks[rank - 1]! + 1e-9;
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
