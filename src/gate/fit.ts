// Fits the gate, for an index and for any retriever: its null to off-topic questions, its thresholds to answerable ones.
import type { CallOptions } from '../core/call.ts';
import { GroundwireError } from '../core/errors.ts';
import type { Reranker } from '../core/models.ts';
import type { Keys } from '../core/options.ts';
import { mapPaced } from '../core/paced.ts';
import { demand, demandList } from '../core/validate.ts';
import { mean, standardDeviation } from '../math/statistics.ts';
import bank from './bank.json' with { type: 'json' };
import { fitNull, type NullDistribution, significanceOf } from './null-distribution.ts';
import {
  BANK_PAIRS,
  bestSimilarity,
  NO_HIT,
  type ScoringRule,
  scoreTrials,
  shortlist,
  type Trial,
  USUAL_SCALE,
} from './score.ts';
import { DEFAULT_SIGMA, passes, resolveSigma, type Strictness, sigmaOf } from './sigma.ts';
import { answers, DEFAULT_THRESHOLD, type VetoSettings } from './veto.ts';

/** Model-written off-topic questions. */
export const BANK: readonly string[] = bank;

export interface Calibration extends ScoringRule, NullDistribution {
  /** The id of the reranker that it was fitted with. */
  readonly reranker: string | null;
}

export interface GateQuestions<Q> {
  /** Questions that the corpus doesn't answer, in place of the shipped bank. */
  readonly offTopic?: readonly Q[];
  /** Questions that it does answer, to bound false refusals. */
  readonly answerable?: readonly Q[];
  /** Sets sigma and the answerability threshold so that at most this share of questions like `answerable` is refused. */
  readonly maxFalseRefusals?: number;
}

export const GATE_QUESTION_KEYS: Keys<GateQuestions<unknown>> = {
  offTopic: true,
  answerable: true,
  maxFalseRefusals: true,
};

/** With fewer, even the lowest p-value that can be counted, 1/(n + 1), is above 2σ's. */
const MIN_OFF_TOPIC = 43;
/** A score that answerable questions usually exceed. */
const SURE = 5;

/** How far the answerability threshold moves while sigma moves by one. */
const LOGITS_PER_SIGMA = 2;

const NULL_RULES = {
  // A few bank questions are on topic in any broad corpus, so its highest scores are smoothed over. And everyone shares
  // the one bank, so its luck never averages out: the p-value is the upper end of a one-sided 90% interval.
  bank: { tailRank: 10, caution: 1.28 },
  own: { tailRank: 1, caution: 0 },
};

/** Refuses what no gate could be fitted to, before the slow work starts. */
export function validateGateQuestions(options: GateQuestions<unknown> & Strictness): void {
  const { offTopic, answerable = [], maxFalseRefusals: rate } = options;
  demandList('offTopic', offTopic);
  demandList('answerable', answerable);
  const sigma = sigmaOf(options);
  demand(rate === undefined || sigma === undefined, 'With maxFalseRefusals, sigma', 'left out', sigma);
  if (offTopic && offTopic.length < MIN_OFF_TOPIC) {
    const message = `${offTopic.length} off-topic questions are too few to calibrate on: give at least ${MIN_OFF_TOPIC}.`;
    throw new GroundwireError('INVALID_INPUT', message);
  }
  if (rate === undefined) return;
  if (!(rate > 0 && rate < 1)) {
    const message = `The false-refusal rate must be between 0 and 1, such as 0.05, not ${rate}.`;
    throw new GroundwireError('INVALID_OPTION', message);
  }
  if (refusalsAllowed(answerable.length, rate) < 0) {
    const message = `${answerable.length} answerable questions are too few to bound false refusals at ${rate}: give at least ${Math.ceil(1 / rate - 1)}.`;
    throw new GroundwireError('INVALID_INPUT', message);
  }
}

/**
 * Fits the null to the bank's trials, or to the user's own questions, for which the bound is conformal. A trial that
 * `rewords` an earlier one counts as the same question, whose score is the best of them.
 */
export async function fitCalibration(
  trials: readonly (Trial & { readonly rewords?: number })[],
  options: CallOptions & { readonly reranker?: Reranker; readonly source: 'bank' | 'own' },
): Promise<Calibration> {
  const { reranker, source } = options;
  const best = trials.flatMap((trial) => bestSimilarity(trial) ?? []);
  const scale = { centre: mean(best) || 0, spread: standardDeviation(best) || USUAL_SCALE.spread };
  const pairs = (await mapPaced(trials, (trial) => shortlist(trial, scale))).flat();
  const firstStage = pairs.map(({ firstStageScore }) => firstStageScore).sort((a, b) => b - a);
  const floor = reranker && source === 'bank' ? (firstStage[BANK_PAIRS] ?? NO_HIT) : NO_HIT;
  const rule = { ...scale, floor, reranker: reranker?.id ?? null };
  const scores: number[] = [];
  for (const [row, score] of (await scoreTrials(rule, trials, reranker, options)).entries()) {
    const question = trials[row]!.rewords ?? row;
    scores[question] = Math.max(score, scores[question] ?? score);
  }
  return { ...rule, ...fitNull(scores, NULL_RULES[source]) };
}

/** True when the reranker is sure of answers to over 2% of the "off-topic" questions, so that they aren't that here. */
export function answersOffTopic({ reranker, scores }: Calibration): boolean {
  return reranker !== null && scores[Math.floor(scores.length / 50)]! > SURE;
}

export async function measureZScores(
  calibration: Calibration,
  trials: readonly Trial[],
  reranker: Reranker | undefined,
  options: CallOptions,
): Promise<number[]> {
  const scores = await scoreTrials(calibration, trials, reranker, options);
  return scores.map((score, row) => significanceOf(calibration, score, trials[row]!.chances).zScore);
}

/** How an answerable question fares, at any sigma and threshold. */
export interface Outcome {
  readonly zScore: number;
  readonly answerProbability?: number | null;
  /** By a reader. */
  readonly vetoed?: boolean;
}

export interface Thresholds {
  readonly sigma: number;
  readonly answerThreshold: number | null;
}

/**
 * The strictest thresholds that keep to `maxFalseRefusals`, or else those in force, with a conformal bound on the share
 * of answerable questions that either refuses.
 */
export function fitThresholds(
  answerable: readonly Outcome[],
  options: Strictness & VetoSettings & Pick<GateQuestions<unknown>, 'maxFalseRefusals'>,
  inForce: { readonly sigma?: number; readonly answerThreshold: number | null },
): Thresholds & { readonly falseRefusalRate: number | null } {
  const { maxFalseRefusals: rate } = options;
  const isGiven = options.requireAnswer || typeof options.answerability === 'number';
  const fitted =
    rate === undefined
      ? { ...inForce, sigma: resolveSigma(options, inForce.sigma) }
      : inForce.answerThreshold === null || isGiven
        ? fitSigma(answerable, rate, inForce.answerThreshold, options.requireAnswer ? 'requireAnswer' : 'answerability')
        : fitBoth(answerable, rate);
  const refused = answerable.filter((outcome) => isRefused(outcome, fitted));
  const count = answerable.length;
  return { ...fitted, falseRefusalRate: count > 0 ? (1 + refused.length) / (count + 1) : null };
}

/** A vetoed question is refused at every sigma. */
function fitSigma(answerable: readonly Outcome[], rate: number, threshold: number | null, option: string): Thresholds {
  const count = answerable.length;
  const zScores = answerable.flatMap((outcome) => (isVetoed(outcome, threshold) ? [] : outcome.zScore));
  const vetoes = count - zScores.length;
  const sigma = zScores.sort((a, b) => a - b)[refusalsAllowed(count, rate) - vetoes];
  if (sigma !== undefined) return { sigma, answerThreshold: threshold };
  const message = `${option} alone refuses ${vetoes} of the ${count} answerable questions, so no sigma bounds false refusals at ${rate}. Allow more, or leave out ${option}.`;
  throw new GroundwireError('INVALID_INPUT', message);
}

/** Both move from their defaults along one fixed line. So only one number is fitted, and the bound stays conformal. */
function fitBoth(answerable: readonly Outcome[], rate: number): Thresholds {
  const logit = (probability: number): number => Math.log(probability / (1 - probability));
  const margins = answerable.map(({ zScore, answerProbability }) =>
    Math.min(zScore - DEFAULT_SIGMA, (logit(answerProbability ?? 1) - logit(DEFAULT_THRESHOLD)) / LOGITS_PER_SIGMA),
  );
  const step = margins.sort((a, b) => a - b)[refusalsAllowed(answerable.length, rate)]!;
  const answerThreshold = 1 / (1 + Math.exp(-logit(DEFAULT_THRESHOLD) - LOGITS_PER_SIGMA * step));
  return { sigma: DEFAULT_SIGMA + step, answerThreshold };
}

export function isRefused(outcome: Outcome, { sigma, answerThreshold }: Thresholds): boolean {
  return !passes(outcome.zScore, sigma) || isVetoed(outcome, answerThreshold);
}

function isVetoed({ vetoed = false, answerProbability }: Outcome, threshold: number | null): boolean {
  return vetoed || !answers(answerProbability ?? 1, threshold ?? 0);
}

/** The most refusals among `count` questions at which the bound is still within `rate`. */
function refusalsAllowed(count: number, rate: number): number {
  return Math.floor(rate * (count + 1) + 1e-9) - 1;
}
