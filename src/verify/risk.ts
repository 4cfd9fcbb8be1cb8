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

export function riskOf(model: Omit<RiskModel, 'threshold'>, finding: Finding): number {
  if (finding.kind !== 'weighed') return finding.kind === 'quoted' ? 0 : 1;
  const risk = 1 / (1 + Math.exp(-logitOf(model, finding.signals)));
  // Half or more of such claims are labelled unsupported (scripts/fit-verifier.ts counts them). The slope keeps their order.
  return finding.isPlainlyUnbacked ? Math.max(risk, 0.5 + 0.2 * risk) : risk;
}

/** The maximum, so that true sentences neither dilute a false one nor add up to a doubt. */
export function answerRisk(model: Omit<RiskModel, 'threshold'>, findings: readonly Finding[]): number {
  return findings.reduce((risk, finding) => Math.max(risk, riskOf(model, finding)), 0);
}
