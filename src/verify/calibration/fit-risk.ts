import { mean, sum } from '../../math/statistics.ts';
import type { Signals } from '../finding.ts';
import type { RiskModel } from '../risk.ts';
import { UNSIGNED } from '../signals/word-signals.ts';

/** Claims with one label between them: 1 when any of them is unsupported. */
export interface Bag {
  readonly claims: readonly Signals[];
  readonly label: 0 | 1;
  readonly weight: number;
  /** Bags of one stratum share an offset, which absorbs how strictly that set was labelled. */
  readonly stratum: number;
}

export interface FitOptions {
  /** What the weights are pulled toward, and how hard, against a loss that is summed over the bags' weights. */
  readonly prior: Omit<RiskModel, 'threshold'>;
  readonly shrinkage: number;
  readonly biasShrinkage: number;
  readonly offsetShrinkage: number;
}

const STEPS = 250;
/** A bag's logit is a soft maximum of its claims', so that a close second still gets some of the gradient. */
const SOFTNESS = 0.3;

/**
 * Multiple-instance logistic regression, by Adam. A weight may not turn negative unless its signal has no natural
 * sign: that keeps a quirk of one set, where, say, paraphrases happen to be the faithful answers, out of the model.
 */
export function fitRisk(bags: readonly Bag[], options: FitOptions): Omit<RiskModel, 'threshold'> {
  const { prior, shrinkage, biasShrinkage, offsetShrinkage } = options;
  const all = bags.flatMap(({ claims }) => claims);
  if (all.length === 0) return prior;
  const names = Object.keys(all[0]!);
  const centres = names.map((name) => mean(all.map((signals) => signals[name]!)));
  const rows = bags.map(({ claims }) =>
    claims.map((signals) => Float64Array.from(names, (name, i) => signals[name]! - centres[i]!)),
  );

  // The parameters: a weight for each signal, the bias at the centre, and each stratum's offset.
  const bias = names.length;
  const anchor = new Float64Array(bias + 2 + bags.reduce((most, { stratum }) => Math.max(most, stratum), 0));
  anchor.set(names.map((name) => prior.weights[name] ?? 0));
  anchor[bias] = prior.bias + sum(centres.map((centre, i) => centre * anchor[i]!));
  const pull = anchor.map((_, i) => (i < bias ? shrinkage : i === bias ? biasShrinkage : offsetShrinkage));
  const parameters = anchor.slice();
  const [momentum, variance] = [new Float64Array(anchor.length), new Float64Array(anchor.length)];

  for (let step = 1; step <= STEPS; step++) {
    const gradient = parameters.map((value, i) => pull[i]! * (value - anchor[i]!));
    for (const [index, bag] of bags.entries()) addGradient(gradient, parameters, bias, bag, rows[index]!);
    const rate = 0.06 * (1 - (0.95 * step) / STEPS);
    for (const [i, slope] of gradient.entries()) {
      momentum[i] = 0.9 * momentum[i]! + 0.1 * slope;
      variance[i] = 0.99 * variance[i]! + 0.01 * slope * slope;
      parameters[i]! -=
        (rate * momentum[i]!) / (1 - 0.9 ** step) / (Math.sqrt(variance[i]! / (1 - 0.99 ** step)) + 1e-8);
      if (i < bias && !UNSIGNED.has(names[i]!)) parameters[i] = Math.max(0, parameters[i]!);
    }
  }
  const round = (value: number): number => Number(value.toFixed(4));
  return {
    bias: round(parameters[bias]! - sum(centres.map((centre, i) => centre * parameters[i]!))),
    weights: Object.fromEntries(names.map((name, i) => [name, round(parameters[i]!)])),
  };
}

function addGradient(
  gradient: Float64Array,
  parameters: Float64Array,
  bias: number,
  bag: Bag,
  claims: readonly Float64Array[],
): void {
  if (claims.length === 0) return;
  const logits = claims.map((signals) => {
    let logit = 0;
    for (let i = 0; i < bias; i++) logit += signals[i]! * parameters[i]!;
    return logit;
  });
  const highest = Math.max(...logits);
  const shares = logits.map((logit) => Math.exp((logit - highest) / SOFTNESS));
  const total = sum(shares);
  const offset = bias + 1 + bag.stratum;
  const pooled = sum(logits.map((logit, c) => logit * shares[c]!)) / total + parameters[bias]! + parameters[offset]!;
  const error = bag.weight * (1 / (1 + Math.exp(-pooled)) - bag.label);
  gradient[bias]! += error;
  gradient[offset]! += error;
  for (let c = 0; c < claims.length; c++) {
    const part = (error * shares[c]!) / total;
    for (let i = 0; i < bias; i++) gradient[i]! += part * claims[c]![i]!;
  }
}
