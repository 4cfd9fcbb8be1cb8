import { auc, weightOf } from '../../math/metrics.ts';
import { sum } from '../../math/statistics.ts';
import { type CgsSettings, type CgsSignals, cgsRisk } from '../cgs/cgs.ts';
import type { Finding, Signals } from '../finding.ts';
import { answerRisk, type RiskModel } from '../risk.ts';
import { fitRisk } from './fit-risk.ts';
import { bestThreshold, type Labelled } from './thresholds.ts';

export interface Example<Input> {
  readonly input: Input;
  readonly label: 0 | 1;
  readonly group: string;
  /** From `effectiveWeights`. Default 1. */
  readonly weight?: number;
}

/** How one method is refitted. */
export interface Learner<Input, Settings extends { readonly threshold: number }> {
  readonly start: Settings;
  /** New settings, with a threshold. */
  fit(examples: readonly Example<Input>[]): Settings;
  riskOf(settings: Settings, input: Input): number;
}

/** As strong as about a hundred rows, so that fifty move the weights only a little. */
const SHRINKAGE = 6;
/** With this many rows, a searched threshold and the base rate count equally. */
const THRESHOLD_ROWS = 200;

/** Scaled to sum to Kish's effective sample size, so that uneven weights count as the fewer rows that they are worth. */
export function effectiveWeights(weights: readonly number[]): number[] {
  const scale = sum(weights) / sum(weights.map((weight) => weight ** 2));
  return weights.map((weight) => weight * scale);
}

function meanOf<Input>(examples: readonly Example<Input>[], measure: (example: Example<Input>) => number): number {
  return sum(examples.map((example) => (example.weight ?? 1) * measure(example))) / weightOf(examples);
}

export function signalsOf(findings: readonly Finding[]): Signals[] {
  return findings.flatMap((finding) =>
    finding.kind === 'weighed' && finding.sources.statements.length > 0 ? [finding.signals] : [],
  );
}

export function claimsLearner(start: RiskModel): Learner<readonly Finding[], RiskModel> {
  return {
    start,
    riskOf: answerRisk,
    fit(examples) {
      const bags = examples.map(({ input, label, weight = 1 }) => ({
        claims: signalsOf(input),
        label,
        weight,
        stratum: 0,
      }));
      const model = fitRisk(bags, { prior: start, shrinkage: SHRINKAGE, biasShrinkage: 0.5, offsetShrinkage: 1e3 });
      // For a calibrated risk, balanced accuracy peaks at the base rate; few rows estimate that better than a search.
      const searched = bestThreshold(
        examples.map(({ input, label, weight }) => ({ label, weight, risk: answerRisk(model, input) })),
        'balancedAccuracy',
      );
      const trust = weightOf(examples) / (weightOf(examples) + THRESHOLD_ROWS);
      return { ...model, threshold: trust * searched + (1 - trust) * meanOf(examples, ({ label }) => label) };
    },
  };
}

/** As cgs-rag does: the direction from the classes' mean cosines, the weights by AUC, the threshold by F1. */
export function cgsLearner(start: CgsSettings): Learner<CgsSignals, CgsSettings> {
  return {
    start,
    riskOf: (settings, signals) => cgsRisk(signals, settings),
    fit(examples) {
      const meanCosine = (label: number): number =>
        meanOf(
          examples.filter((row) => row.label === label),
          ({ input }) => input.s3,
        );
      const direction = meanCosine(1) > meanCosine(0) ? 'risk' : 'grounding';
      const scored = (weights: CgsSettings['weights']): Labelled[] =>
        examples.map(({ input, label, weight }) => ({ label, weight, risk: cgsRisk(input, { weights, direction }) }));
      const mostAlpha = examples.every(({ input }) => input.s1 !== null) ? 20 : 0;
      let best = { weights: start.weights, auc: -1 };
      for (let alpha = 0; alpha <= mostAlpha; alpha++) {
        for (let beta = 0; alpha + beta <= 20; beta++) {
          const weights = { alpha: alpha / 20, beta: beta / 20, gamma: (20 - alpha - beta) / 20 };
          const area = auc(scored(weights));
          if (area > best.auc) best = { weights, auc: area };
        }
      }
      return {
        mode: start.mode,
        direction,
        weights: best.weights,
        threshold: bestThreshold(scored(best.weights), 'f1'),
      };
    },
  };
}
