// The Composite Grounding Score, as published in the Python package cgs-rag 0.2.
import type { CallOptions } from '../../core/call.ts';
import { GroundwireError } from '../../core/errors.ts';
import type { Embedder, Entailer } from '../../core/models.ts';
import { clamp } from '../../math/statistics.ts';
import { cosine } from '../../math/vectors.ts';
import type { Case } from '../input.ts';

export interface CgsWeights {
  readonly alpha: number;
  readonly beta: number;
  readonly gamma: number;
}

export interface CgsSignals {
  /** Token confidence. Null in lite mode. */
  readonly s1: number | null;
  /**
   * What s1 is: from the answer's own "logprobs", from a server's "prompt-logprobs" of it, or the "yes-probability" of
   * an LLM that was asked whether the answer is supported.
   */
  readonly s1Source: 'logprobs' | 'prompt-logprobs' | 'yes-probability' | null;
  /** The probability of entailment. */
  readonly s2: number;
  /** The cosine of answer and context. */
  readonly s3: number;
  /** True when a model read only part of the context or answer, as the published method does with long ones. */
  readonly truncated: boolean;
}

export interface CgsDetails extends CgsSignals {
  readonly mode: 'lite' | 'full';
  readonly direction: 'grounding' | 'risk';
  readonly weights: CgsWeights;
}

export interface CgsSettings {
  /** "auto" is "full" where there is token confidence to be had, and "lite" elsewhere. */
  readonly mode: 'auto' | 'lite' | 'full';
  /** Whether a high cosine means grounding or risk. */
  readonly direction: 'grounding' | 'risk';
  readonly weights: CgsWeights;
  readonly threshold: number;
}

export const DEFAULT_CGS: CgsSettings = {
  mode: 'auto',
  direction: 'grounding',
  weights: { alpha: 0, beta: 0.15, gamma: 0.85 },
  threshold: 0.4,
};

export interface Confidence extends Pick<CgsSignals, 's1' | 's1Source'> {
  readonly truncated?: boolean;
  /** Why there is none, where some was to be expected. */
  readonly warning?: string;
}

export interface CgsModels {
  readonly embedder: Embedder;
  readonly entailer: Entailer;
  /** The one language that the entailer knows, if it knows only one. */
  readonly language: 'English' | undefined;
  measureConfidence(one: Case, options: CallOptions): Promise<Confidence>;
}

type Measured = CgsSignals & Pick<Confidence, 'warning'>;

export async function measureCgs(cases: readonly Case[], models: CgsModels, options: CallOptions): Promise<Measured[]> {
  const confidences: Confidence[] = [];
  for (const one of cases) confidences.push(await models.measureConfidence(one, options));
  const contexts = cases.map(({ passages }) => passages.join('\n\n'));
  const pairs = cases.map(({ question, answer }, i) => ({
    premise: contexts[i]!,
    hypothesis: `The answer to '${question}' is: ${answer}.`,
  }));
  const entailments = await models.entailer.entail(pairs, options);
  const texts = [...new Set([...cases.map(({ answer }) => answer), ...contexts])];
  const cut = new Set<string>();
  const embedded = await models.embedder.embed(texts, {
    ...options,
    kind: 'passage',
    onTruncated: (index) => cut.add(texts[index]!),
  });
  const vectors = new Map(texts.map((text, index) => [text, embedded[index]!]));
  return cases.map(({ answer }, i) => ({
    ...confidences[i]!,
    s2: entailments[i]!.entailment,
    s3: clamp(cosine(vectors.get(answer)!, vectors.get(contexts[i]!)!), 0, 1),
    truncated:
      Boolean(confidences[i]!.truncated || entailments[i]!.truncated) || cut.has(answer) || cut.has(contexts[i]!),
  }));
}

/** α(1 − s1) + β(1 − s2) + γ·r3. Without s1, its weight is shared out: no constant stands in for it. */
export function cgsRisk(
  { s1, s2, s3 }: CgsSignals,
  { weights, direction }: Pick<CgsSettings, 'weights' | 'direction'>,
): number {
  const { alpha, beta, gamma } = weights;
  const rest = beta * (1 - s2) + gamma * (direction === 'grounding' ? 1 - s3 : s3);
  if (s1 !== null) return clamp(alpha * (1 - s1) + rest, 0, 1);
  if (beta + gamma > 0) return clamp((rest * (alpha + beta + gamma)) / (beta + gamma), 0, 1);
  throw new GroundwireError(
    'INVALID_INPUT',
    'These CGS weights use only token confidence, and the answer has no `logprobs`.',
  );
}

export function judgeByCgs(
  { warning, ...signals }: Measured,
  settings: CgsSettings,
): { risk: number; reason: string; cgs: CgsDetails; warnings: string[] } {
  const { threshold, direction, weights } = settings;
  const cgs: CgsDetails = { ...signals, mode: signals.s1 === null ? 'lite' : 'full', direction, weights };
  const risk = cgsRisk(signals, settings);
  const warnings = signals.truncated
    ? ['CGS read only the start of this context or answer. The default method reads all of it.']
    : [];
  return { risk, reason: explain(cgs, risk, threshold), cgs, warnings: warnings.concat(warning ?? []) };
}

function explain({ s1, s1Source, s2, s3, direction, mode }: CgsDetails, risk: number, threshold: number): string {
  const signals = [
    `${s1Source === 'yes-probability' ? 'probability of a yes' : 'token confidence'} s1 ${s1?.toFixed(3) ?? 'not used'}`,
    `entailment s2 ${s2.toFixed(3)}`,
    `cosine s3 ${s3.toFixed(3)}`,
  ];
  const side = risk >= threshold ? 'reaches' : 'is below';
  return `Risk ${risk.toFixed(3)} ${side} the threshold ${threshold.toFixed(2)}: ${signals.join(', ')} (direction ${direction}, ${mode} mode).`;
}
