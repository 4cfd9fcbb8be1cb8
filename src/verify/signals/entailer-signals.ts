import type { Entailment } from '../../core/models.ts';
import { clamp } from '../../math/statistics.ts';
import type { Readings } from '../checkers/pairwise.ts';

/** The reading that supports the claim best: evidence that misses the point is no sign against it. */
export function bestReading({ tight, wide }: Readings): Entailment {
  return wide && wide.entailment > tight.entailment ? wide : tight;
}

/** What the entailer says about a claim, in logits. Each rises with risk. */
export function entailerSignals(readings: Readings): Record<string, number> {
  const { tight, wide = tight } = readings;
  const best = bestReading(readings);
  const logit = (p: number): number => clamp(Math.log(p / (1 - p)), -8, 8) / 3;
  return {
    doubt: -logit(best.entailment),
    worstDoubt: -logit(Math.min(tight.entailment, wide.entailment)),
    // Below about a tenth it says nothing: an invented fact is neutral, not contradicted.
    contradiction: Math.max(0, logit(best.contradiction) + 0.7),
  };
}

/** True when the entailer has read all of the context, so that no evidence was missed, and firmly finds no support. */
export function isFirmlyRejected(readings: Readings): boolean {
  return readings.sawAll && bestReading(readings).entailment < 0.05;
}
