import type { CallOptions } from '../../core/call.ts';
import { answersOffTopic, judge, rank, USUAL_SCALE } from '../../gate/calibrated.ts';
import { judgeByNoiseFloor, type NoiseFloor, noiseFloorWarnings } from '../../gate/noise-floor.ts';
import { upperTail } from '../../math/normal.ts';
import { embedderOptionsOf } from '../../models/embedder.ts';
import { DEFAULT_MODELS } from '../../models/hub/catalog.ts';
import { isForeign } from '../../text/language.ts';
import { type Collection, loadIndexSettings } from '../collection.ts';
import { loadOrFitCalibration, loadOrStartCalibration, measureNoiseFloor } from './calibration.ts';
import { type GuardOptions, resolveScope, type SearchScope } from './guard.ts';
import type { EmbeddedQuestion } from './questions.ts';
import { type Candidate, distinct, GATE_DEPTH, retrieve, widen } from './retrieve.ts';

export const GATES = ['calibrated', 'noise-floor', 'off'] as const;

export interface GateReport {
  /** The share of off-topic questions (for the noise floor, of random passages) expected to score as high. */
  readonly pValue: number | null;
  readonly zScore: number | null;
  /** True when the p-value comes from a fitted tail, not from counting. */
  readonly extrapolated: boolean;
  /** The gate that decided. */
  readonly method: (typeof GATES)[number];
  /** The p-value that the calibrated gate demands, or the similarity that the noise floor does. */
  readonly threshold: number | null;
  readonly sigma: number | null;
  /** The sigma asked for, when `minResults` lowered it. */
  readonly relaxedFrom: number | null;
  /** What the gate was calibrated on. "provisional" is the whole collection's, until a filter's own is ready. */
  readonly calibration: 'bank' | 'own' | 'provisional' | null;
  readonly noiseFloor: NoiseFloor | null;
  readonly warnings: readonly string[];
}

export type ScoredCandidate = Candidate & { readonly zScore: number | null; readonly pValue: number | null };

export interface Decision {
  readonly report: GateReport;
  readonly passed: readonly ScoredCandidate[];
  readonly missed: readonly ScoredCandidate[];
}

interface GateSettings extends CallOptions, GuardOptions {
  readonly gate: (typeof GATES)[number];
  readonly sigma: number;
  readonly maxResults: number;
  readonly minResults: number;
  readonly awaitCalibration?: boolean;
}

export const UNGATED: GateReport = {
  pValue: null,
  zScore: null,
  extrapolated: false,
  method: 'off',
  threshold: null,
  sigma: null,
  relaxedFrom: null,
  calibration: null,
  noiseFloor: null,
  warnings: [],
};

const BANK_IS_ON_TOPIC =
  'This corpus answers many of the shipped off-topic questions, which makes the gate stricter than it need be. Calibrate it on off-topic questions of your own.';

/** Retrieves a question's candidates, and parts those that count as evidence from the rest. */
export async function decide(
  collection: Collection,
  scope: SearchScope,
  question: EmbeddedQuestion,
  settings: GateSettings,
): Promise<Decision> {
  if (settings.gate === 'noise-floor') return byNoiseFloor(collection, scope, question, settings, []);
  const warnings = await languageWarnings(collection, question.text);
  if (settings.gate === 'off') {
    const hits = await ranked(collection, scope, question, settings);
    return {
      report: { ...UNGATED, warnings },
      passed: hits.map(({ hit }) => ({ ...hit, zScore: null, pValue: null })),
      missed: [],
    };
  }

  const hasText = question.text !== undefined;
  const mayWait = !scope.where || settings.awaitCalibration;
  const own = await (mayWait
    ? loadOrFitCalibration(collection, scope, hasText, settings)
    : loadOrStartCalibration(collection, scope, hasText));
  // The best score over all passages is at least the best over some, so the whole collection's null is on the safe side.
  const calibration =
    own ??
    (await loadOrFitCalibration(
      collection,
      await resolveScope(collection, { ...settings, where: undefined }),
      hasText,
      settings,
    ));
  if (!calibration) {
    const why =
      'Bare vectors have no embedder for off-topic questions, so the noise floor decides. Calibrate on off-topic vectors of your own for a false-alarm rate that holds.';
    return byNoiseFloor(collection, scope, question, settings, [why]);
  }

  const { sigma } = settings;
  const asked = calibration.usesText ? question : { vector: question.vector };
  const [trial] = await retrieve(collection, scope, [asked], GATE_DEPTH, settings);
  const reranker = calibration.reranker ? collection.reranker : undefined;
  const more = (): Promise<readonly Candidate[]> =>
    widen(collection, scope, asked, trial!.hits, settings.maxResults, settings);
  const { evidence, misses, ...significance } = await judge(calibration, trial!, {
    ...settings,
    reranker,
    widen: more,
  });
  if (evidence.length === 0 && calibration.source === 'bank' && answersOffTopic(calibration))
    warnings.push(BANK_IS_ON_TOPIC);
  const source = own ? calibration.source : 'provisional';
  return {
    report: {
      ...UNGATED,
      ...significance,
      method: 'calibrated',
      threshold: upperTail(sigma),
      sigma,
      calibration: source,
      warnings,
    },
    passed: evidence,
    missed: misses,
  };
}

async function ranked(
  collection: Collection,
  scope: SearchScope,
  question: EmbeddedQuestion,
  settings: GateSettings,
): ReturnType<typeof rank<Candidate>> {
  const [trial] = await retrieve(collection, scope, [question], GATE_DEPTH, settings);
  const hits = await widen(collection, scope, question, trial!.hits, settings.maxResults, settings);
  const readable = question.text !== undefined && hits.some(({ text }) => text);
  return rank({ ...trial, hits }, USUAL_SCALE, readable ? collection.reranker : undefined, settings);
}

async function byNoiseFloor(
  collection: Collection,
  scope: SearchScope,
  question: EmbeddedQuestion,
  settings: GateSettings,
  warnings: readonly string[],
): Promise<Decision> {
  const noiseFloor = await measureNoiseFloor(collection, scope, settings);
  const [trial] = await retrieve(collection, scope, [question], { ...GATE_DEPTH, byKeyword: 0 }, settings);
  // One more than can be returned, so that there is nearest noise to show.
  const nearest = await widen(
    collection,
    scope,
    question,
    trial!.hits,
    Math.max(settings.maxResults, settings.minResults) + 1,
    settings,
  );
  const { sigma, threshold, hits } = judgeByNoiseFloor(noiseFloor, distinct(scope, nearest), settings);
  const report: GateReport = {
    ...UNGATED,
    pValue: hits[0]?.pValue ?? null,
    zScore: hits[0]?.zScore ?? null,
    method: 'noise-floor',
    threshold,
    sigma,
    relaxedFrom: sigma < settings.sigma ? settings.sigma : null,
    noiseFloor,
    warnings: [...warnings, ...noiseFloorWarnings(noiseFloor)],
  };
  return {
    report,
    passed: hits.filter(({ zScore }) => zScore >= sigma),
    missed: hits.filter(({ zScore }) => zScore < sigma),
  };
}

async function languageWarnings(collection: Collection, question: string | undefined): Promise<string[]> {
  if (!question || !isForeign(question)) return [];
  const { model } = embedderOptionsOf((await loadIndexSettings(collection))?.embedder ?? '');
  const english = model === DEFAULT_MODELS.embedder || collection.reranker?.id === DEFAULT_MODELS.reranker;
  const advice =
    'Try --embedder sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2 --reranker off, and calibrate on off-topic questions in that language.';
  return english
    ? [
        `The question isn't in English, which is all that the default models know, so the gate's rate doesn't hold. ${advice}`,
      ]
    : [];
}
