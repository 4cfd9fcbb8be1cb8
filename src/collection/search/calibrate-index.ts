import type { CallOptions } from '../../core/call.ts';
import { GroundwireError } from '../../core/errors.ts';
import { fingerprint } from '../../core/hash.ts';
import type { Keys } from '../../core/options.ts';
import { questionText } from '../../core/question.ts';
import {
  fitThresholds,
  GATE_QUESTION_KEYS,
  type GateQuestions,
  measureZScores,
  type Outcome,
  validateGateQuestions,
} from '../../gate/fit.ts';
import { justBelow, type Strictness, sigmaOf } from '../../gate/sigma.ts';
import type { Veto, VetoSettings } from '../../gate/veto.ts';
import { upperTail } from '../../math/normal.ts';
import { type Collection, loadIndexSettings } from '../collection.ts';
import type { GateCalibration } from '../settings.ts';
import { loadOrFitCalibration } from './calibration.ts';
import { resolveScope } from './guard.ts';
import { interpretQuestions } from './interpreting.ts';
import { planSearch, SEARCH_KEYS, type SearchOptions, type SearchPlan } from './plan.ts';
import { type EmbeddedQuestion, embedQuestions, type Question, validateQuestions } from './questions.ts';
import { findCandidates, GATE_DEPTH } from './retrieve.ts';
import { search } from './search.ts';
import { keepVeto, loadVeto } from './veto.ts';

export interface CalibrateIndexOptions extends Omit<GateQuestions<Question>, 'offTopic'>, SearchOptions {
  /** Questions that the corpus doesn't answer. The index keeps them in place of the shipped bank; null forgets them. */
  readonly offTopic?: readonly Question[] | null;
}

export const CALIBRATE_KEYS: Keys<CalibrateIndexOptions> = { ...GATE_QUESTION_KEYS, ...SEARCH_KEYS };

export interface GateSummary {
  readonly calibration: 'bank' | 'own';
  /** How many off-topic questions it rests on. */
  readonly offTopic: number;
  readonly sigma: number;
  /** The probability of an answer that is demanded. Null with the answerability model off. */
  readonly answerThreshold: number | null;
  /** The share of questions like the off-topic ones that may pass. */
  readonly falseAlarmRate: number;
  /** The share of questions like the answerable ones that may be refused. Null without any. */
  readonly falseRefusalRate: number | null;
}

export interface GateFit {
  readonly summary: GateSummary;
  readonly calibration: GateCalibration;
  /** Of the answerable questions, in their order. */
  readonly outcomes: readonly Outcome[];
}

/** Calibrates now instead of on the next question. A threshold that is given or found becomes the collection's default. */
export async function calibrateIndex(collection: Collection, options: CalibrateIndexOptions): Promise<GateFit> {
  const { settings } = collection;
  const { offTopic, answerable = [] } = options;
  const plan = await planSearch(collection, options);
  // Everything is checked before anything is stored.
  validateGateQuestions({ ...options, offTopic: offTopic ?? undefined });
  validateQuestions(collection, [...answerable, ...(offTopic ?? [])]);
  if (!(await loadIndexSettings(collection)))
    throw new GroundwireError('EMPTY_SOURCE', 'The index has no documents yet. Add some first.');
  // A message is refused only if all its parts are, so a bound for its first part holds for it.
  const parts = (await interpretQuestions(collection, answerable, plan)).map((found) => found?.parts[0]);
  const searched = answerable.map((question, row) => parts[row]?.text ?? question);
  const embedded = await embedQuestions(collection, searched, plan);
  const isPinning = (offTopic ?? options.maxFalseRefusals ?? sigmaOf(options)) !== undefined;
  if (isPinning) await keepVeto(collection, undefined);
  if (offTopic !== undefined) await keepOffTopic(collection, offTopic, plan);

  const scope = await resolveScope(collection, plan);
  const haveText = embedded.every(({ text }) => text);
  const calibration = await loadOrFitCalibration(scope, haveText, plan);
  if (!calibration) {
    const message = 'This index holds bare vectors, so give off-topic vectors to calibrate it on.';
    throw new GroundwireError('INVALID_INPUT', message);
  }
  const asked = calibration.usesText ? embedded : embedded.map(({ vector }) => ({ vector }));
  const found = await findCandidates(scope, asked, GATE_DEPTH, plan);
  const trials = found.map((trial, row) => ({ ...trial, chances: parts[row]?.chances }));
  const reranker = calibration.reranker ? collection.reranker : undefined;
  const zScores = await measureZScores(calibration, trials, reranker, plan);
  const veto = await loadVeto(collection, 'calibrated', plan);
  const outcomes: Outcome[] = [];
  for (const [row, zScore] of zScores.entries())
    outcomes.push({
      zScore,
      ...(veto && (await tryVeto(collection, veto, { ...embedded[row]!, chances: parts[row]?.chances }, zScore, plan))),
    });

  const { answerability, requireAnswer } = plan;
  const inForce = {
    sigma: await settings.get('sigma'),
    answerThreshold: veto && 'model' in veto ? veto.threshold : null,
  };
  const fitted = fitThresholds(outcomes, { ...options, answerability, requireAnswer }, inForce);
  // `requireAnswer` is for each search to ask, so its threshold isn't kept.
  const isFitted = options.maxFalseRefusals !== undefined && !requireAnswer;
  const setting = isFitted ? (fitted.answerThreshold ?? false) : options.answerability;
  if (setting !== undefined) await keepVeto(collection, setting);
  const { sigma, answerThreshold, falseRefusalRate } = fitted;
  if ((options.maxFalseRefusals ?? sigmaOf(options)) !== undefined) await settings.set('sigma', sigma);
  const rates = { sigma, answerThreshold, falseAlarmRate: upperTail(sigma), falseRefusalRate };
  const summary = { calibration: calibration.source, offTopic: calibration.scores.length, ...rates };
  return { summary, calibration, outcomes };
}

/** Spares the first question the wait. Bare vectors have nothing to calibrate on, only a sigma to keep. */
export async function prepareGate(
  collection: Collection,
  options: Strictness & Pick<VetoSettings, 'answerability'> & CallOptions,
): Promise<void> {
  const sigma = sigmaOf(options);
  if ((await loadIndexSettings(collection))?.embedder) await calibrateIndex(collection, options);
  else if (sigma !== undefined) await collection.settings.set('sigma', sigma);
}

/** With a threshold of 1, the model reads all that it may. */
async function tryVeto(
  collection: Collection,
  veto: Veto,
  { chances, ...question }: EmbeddedQuestion & { readonly chances?: number },
  zScore: number,
  plan: SearchPlan,
): Promise<Omit<Outcome, 'zScore'>> {
  const open = {
    ...plan,
    sigma: justBelow(zScore),
    gate: 'calibrated',
    minResults: 0,
    answerability: 1,
    awaitCalibration: true,
  } as const;
  const { answerProbability, hasEvidence } = await search(collection, question, open, chances);
  return 'reader' in veto ? { vetoed: !hasEvidence } : { answerProbability };
}

async function keepOffTopic(
  collection: Collection,
  offTopic: readonly Question[] | null,
  options: SearchOptions,
): Promise<void> {
  const { settings } = collection;
  if (offTopic === null) {
    await settings.set('off-topic', undefined);
    return settings.set('off-topic questions', undefined);
  }
  const embedded = await embedQuestions(collection, offTopic, options);
  const texts = offTopic.map(questionText);
  const questions = embedded.map(({ vector }, row) => ({ text: texts[row], vector: Array.from(vector) }));
  await settings.set('off-topic questions', questions);
  await settings.set('off-topic', { key: fingerprint(questions), haveText: embedded.every(({ text }) => text) });
}
