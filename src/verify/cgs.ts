// The Composite Grounding Score, as published in the Python package cgs-rag 0.2.
import type { CallOptions } from '../core/call.ts';
import { GroundwireError } from '../core/errors.ts';
import type { Embedder, Entailer } from '../core/models.ts';
import { clamp, mean } from '../math/statistics.ts';
import { cosine } from '../math/vectors.ts';
import { trimSpan } from '../text/sentences.ts';
import type { Case } from './examine.ts';
import { type CgsDetails, type CgsSignals, type CgsWeights, summarise, type Verification } from './result.ts';

export interface CgsSettings {
  /** "auto" is "full" for an answer that comes with log-probabilities, and "lite" for any other. */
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

export async function cgsSignals(
  cases: readonly Case[],
  models: { readonly embedder: Embedder; readonly entailer: Entailer },
  mode: CgsSettings['mode'],
  options: CallOptions,
): Promise<CgsSignals[]> {
  const confidences = cases.map(({ logprobs }) => tokenConfidence(logprobs, mode));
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
    s1: confidences[i]!,
    s2: entailments[i]!.entailment,
    s3: clamp(cosine(vectors.get(answer)!, vectors.get(contexts[i]!)!), 0, 1),
    truncated: Boolean(entailments[i]!.truncated) || cut.has(answer) || cut.has(contexts[i]!),
  }));
}

function tokenConfidence(logprobs: readonly number[] | undefined, mode: CgsSettings['mode']): number | null {
  if (mode === 'lite') return null;
  if (logprobs?.length) return Math.exp(mean(logprobs));
  if (mode === 'auto') return null;
  throw new GroundwireError(
    'INVALID_INPUT',
    'CGS in full mode needs the answer\'s `logprobs`. Pass them, or use the mode "auto" or "lite".',
  );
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

/** CGS judges the whole answer as one claim. */
export function judgeByCgs({ answer, passages }: Case, signals: CgsSignals, settings: CgsSettings): Verification {
  const { threshold, direction, weights } = settings;
  const cgs: CgsDetails = { ...signals, mode: signals.s1 === null ? 'lite' : 'full', direction, weights };
  const risk = cgsRisk(signals, settings);
  const span = trimSpan(answer, 0, answer.length);
  const claim = {
    text: answer.slice(span.start, span.end),
    ...span,
    verdict: risk >= threshold ? ('unsupported' as const) : ('supported' as const),
    risk,
    reason: explain(cgs, risk, threshold),
    evidence: passages.map((text, passage) => ({ passage, start: 0, end: text.length })),
    offending: [],
  };
  const warnings = signals.truncated
    ? ['CGS read only the start of this context or answer. The default method reads all of it.']
    : [];
  return { ...summarise(claim.text ? [claim] : []), method: 'cgs', threshold, cgs, warnings };
}

function explain({ s1, s2, s3, direction, mode }: CgsDetails, risk: number, threshold: number): string {
  const signals = [
    `token confidence s1 ${s1?.toFixed(3) ?? 'not used'}`,
    `entailment s2 ${s2.toFixed(3)}`,
    `cosine s3 ${s3.toFixed(3)}`,
  ];
  const side = risk >= threshold ? 'reaches' : 'is below';
  return `Risk ${risk.toFixed(3)} ${side} the threshold ${threshold.toFixed(2)}: ${signals.join(', ')} (direction ${direction}, ${mode} mode).`;
}
