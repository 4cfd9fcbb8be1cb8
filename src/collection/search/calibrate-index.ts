import { GroundwireError } from '../../core/errors.ts';
import { fingerprint } from '../../core/hash.ts';
import type { Keys } from '../../core/options.ts';
import { demand, demandList } from '../../core/validate.ts';
import { demandEnoughOffTopic, scoreTrials } from '../../gate/calibrated.ts';
import { falseRefusalBound, sigmaForRefusals } from '../../gate/false-refusals.ts';
import { significanceOf } from '../../gate/null-distribution.ts';
import { DEFAULT_SIGMA, sigmaOf } from '../../gate/sigma.ts';
import { upperTail } from '../../math/normal.ts';
import { type Collection, loadIndexSettings } from '../collection.ts';
import { type GateCalibration, loadOrFitCalibration, type OwnQuestions } from './calibration.ts';
import { resolveScope } from './guard.ts';
import { embedQuestions, type Question, textOf } from './questions.ts';
import { GATE_DEPTH, retrieve } from './retrieve.ts';
import { SEARCH_KEYS, type SearchOptions, validateSettings } from './search.ts';

export interface GateQuestions<Q> {
  /** Questions that the corpus doesn't answer, in place of the shipped bank. */
  readonly offTopic?: readonly Q[];
  /** Questions that it does answer, to bound false refusals. */
  readonly answerable?: readonly Q[];
  /** Sets sigma so that at most this share of questions like `answerable` is refused. */
  readonly maxFalseRefusals?: number;
}

export interface CalibrateIndexOptions extends Omit<GateQuestions<Question>, 'offTopic'>, SearchOptions {
  /** Questions that the corpus doesn't answer. The index keeps them in place of the shipped bank; null forgets them. */
  readonly offTopic?: readonly Question[] | null;
}

export const GATE_QUESTION_KEYS: Keys<GateQuestions<unknown>> = {
  offTopic: true,
  answerable: true,
  maxFalseRefusals: true,
};
export const CALIBRATE_KEYS: Keys<CalibrateIndexOptions> = { ...GATE_QUESTION_KEYS, ...SEARCH_KEYS };

export interface GateSummary {
  readonly calibration: 'bank' | 'own';
  /** How many off-topic questions it rests on. */
  readonly offTopic: number;
  readonly sigma: number;
  /** The share of questions like the off-topic ones that may pass. */
  readonly falseAlarmRate: number;
  /** The share of questions like the answerable ones that may be refused. Null without any. */
  readonly falseRefusalRate: number | null;
}

export interface GateFit {
  readonly summary: GateSummary;
  readonly calibration: GateCalibration;
  /** Of the answerable questions, in their order. */
  readonly zScores: readonly number[];
}

/** Calibrates now instead of on the next question. A sigma that is given or found becomes the collection's default. */
export async function calibrateIndex(collection: Collection, options: CalibrateIndexOptions): Promise<GateFit> {
  const { settings } = collection.store;
  const { offTopic, answerable = [], maxFalseRefusals } = options;
  validateSettings(options);
  demandList('offTopic', offTopic ?? undefined);
  demandList('answerable', answerable);
  demand(
    maxFalseRefusals === undefined || sigmaOf(options) === undefined,
    'With maxFalseRefusals, sigma',
    'left out',
    sigmaOf(options),
  );
  if (!(await loadIndexSettings(collection)))
    throw new GroundwireError('EMPTY_SOURCE', 'The index has no documents yet. Add some first.');
  // Everything is checked before anything is stored.
  const asked = await embedQuestions(collection, answerable, options);
  if (maxFalseRefusals !== undefined)
    sigmaForRefusals(
      asked.map(() => 0),
      maxFalseRefusals,
    );
  if (offTopic !== undefined) await keepOffTopic(collection, offTopic, options);

  const scope = await resolveScope(collection, options);
  const calibration = await loadOrFitCalibration(
    collection,
    scope,
    asked.every(({ text }) => text),
    options,
  );
  if (!calibration) {
    throw new GroundwireError(
      'INVALID_INPUT',
      'This index holds bare vectors, so give off-topic vectors to calibrate it on.',
    );
  }
  const trials = await retrieve(
    collection,
    scope,
    calibration.usesText ? asked : asked.map(({ vector }) => ({ vector })),
    GATE_DEPTH,
    options,
  );
  const scores = await scoreTrials(
    calibration,
    trials,
    calibration.reranker ? collection.reranker : undefined,
    options,
  );
  const zScores = scores.map((score) => significanceOf(calibration, score).zScore);

  const chosen = maxFalseRefusals === undefined ? sigmaOf(options) : sigmaForRefusals(zScores, maxFalseRefusals);
  if (chosen !== undefined) await settings.set('sigma', chosen);
  const sigma = chosen ?? (await settings.get<number>('sigma')) ?? DEFAULT_SIGMA;
  const summary = {
    calibration: calibration.source,
    offTopic: calibration.scores.length,
    sigma,
    falseAlarmRate: upperTail(sigma),
    falseRefusalRate: zScores.length > 0 ? falseRefusalBound(zScores, sigma) : null,
  };
  return { summary, calibration, zScores };
}

async function keepOffTopic(
  collection: Collection,
  offTopic: readonly Question[] | null,
  options: SearchOptions,
): Promise<void> {
  const { settings } = collection.store;
  if (offTopic === null) {
    await settings.set('off-topic', undefined);
    return settings.set('off-topic questions', undefined);
  }
  demandEnoughOffTopic(offTopic.length);
  const embedded = await embedQuestions(collection, offTopic, options);
  const questions = embedded.map(({ vector }, index) => ({
    text: textOf(offTopic[index]!),
    vector: Array.from(vector),
  }));
  await settings.set('off-topic questions', questions);
  await settings.set('off-topic', {
    key: fingerprint(questions),
    haveText: embedded.every(({ text }) => text),
  } satisfies OwnQuestions);
}
