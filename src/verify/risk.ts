import type { Finding, Signals } from './finding.ts';

/** A logistic model of the chance that a claim is not backed. */
export interface RiskModel {
  readonly bias: number;
  readonly weights: Readonly<Record<string, number>>;
  readonly threshold: number;
}

function logitOf({ bias, weights }: Omit<RiskModel, 'threshold'>, signals: Signals): number {
  let logit = bias;
  for (const name in signals) logit += (weights[name] ?? 0) * signals[name]!;
  return logit;
}

/** Code is all but sure of a fault. Of the plainly unbacked claims, half or more are labelled so (scripts/fit-verifier.ts). */
const LEAST_RISK = { fault: 0.9, plain: 0.5 };

type Weights = Omit<RiskModel, 'threshold'> & Partial<Pick<RiskModel, 'threshold'>>;

export function riskOf(model: Weights, finding: Finding): number {
  if (finding.kind === 'quoted') return 0;
  if (finding.sources.statements.length === 0) return 1;
  const risk = 1 / (1 + Math.exp(-logitOf(model, finding.signals)));
  if (!finding.fault && !finding.isPlainlyUnbacked) return risk;
  // What is wrong by the letter is flagged at any threshold. The slope keeps such claims in order.
  const isByLetter = finding.fault !== undefined || finding.comparison.conflicts.some(({ isPlain }) => isPlain);
  const least = Math.max(LEAST_RISK[finding.fault ? 'fault' : 'plain'], isByLetter ? (model.threshold ?? 0) : 0);
  return Math.max(risk, least + 0.4 * (1 - least) * risk);
}

/** The maximum, so that true sentences neither dilute a false one nor add up to a doubt. */
export function answerRisk(model: Weights, findings: readonly Finding[]): number {
  return findings.reduce((risk, finding) => Math.max(risk, riskOf(model, finding)), 0);
}
