import type { CallOptions } from '../core/call.ts';
import { GroundwireError } from '../core/errors.ts';
import type { Reranker } from '../core/models.ts';
import { CALL_KEYS, demandOptions, type Keys } from '../core/options.ts';
import { demand } from '../core/validate.ts';
import { type CalibratedVerdict, judge } from './decide.ts';
import {
  BANK,
  fitCalibration,
  fitSigma,
  GATE_QUESTION_KEYS,
  type GateQuestions,
  measureZScores,
  validateGateQuestions,
} from './fit.ts';
import { checkDeclaration, hitsOf, type Retriever, type RetrieverHit, runTrials } from './retriever.ts';
import { GATE_FORMAT, parseSavedGate, type SavedGate } from './saved-gate.ts';
import { bestSimilarity } from './score.ts';
import { resolveSigma, STRICTNESS_KEYS, type Strictness } from './sigma.ts';

export interface GateOptions extends Strictness, GateQuestions<string>, CallOptions {
  readonly retrieve: Retriever;
  /** Whether a higher score is better ("similarity") or a lower one ("distance"). */
  readonly scores: 'similarity' | 'distance';
  /** Used when the hits carry their text. */
  readonly reranker?: Reranker | string | false;
  /** Your name for the state of the corpus and retriever, for `isStale` to compare. */
  readonly version?: string;
}

export interface GateDecision<H> extends CalibratedVerdict {
  readonly hasEvidence: boolean;
  /** Your hits, best first. Empty when `hasEvidence` is false. */
  readonly evidence: readonly H[];
  readonly nearestMiss: H | null;
}

export interface Gate {
  /** Decides on the hits that your retriever found for a question. */
  check<H extends RetrieverHit>(
    question: string,
    hits: readonly H[],
    options?: Strictness & CallOptions,
  ): Promise<GateDecision<H>>;
  /** Whether to calibrate again: the version differs, or the retriever now scores off-topic questions differently. */
  isStale(now: { readonly retrieve?: Retriever; readonly version?: string } & CallOptions): Promise<boolean>;
  toJSON(): SavedGate;
}

const CHECK_KEYS: Keys<Strictness & CallOptions> = { ...STRICTNESS_KEYS, ...CALL_KEYS };
const GATE_KEYS: Keys<GateOptions> = {
  retrieve: true,
  scores: true,
  reranker: true,
  version: true,
  ...GATE_QUESTION_KEYS,
  ...CHECK_KEYS,
};
const STALE_KEYS: Keys<Parameters<Gate['isStale']>[0]> = { retrieve: true, version: true, ...CALL_KEYS };

const PROBES = 40;
/** The gate is stale when more than this share of the probes' best scores has moved. */
const MOVED_SHARE = 0.1;

/** `chooseReranker` is called only when the hits carry their text. */
export async function fitRetrieverGate(
  options: GateOptions,
  chooseReranker: () => Reranker | undefined,
): Promise<Gate & { readonly falseRefusalRate: number | null }> {
  demandOptions('calibrateGate', options, GATE_KEYS);
  const { retrieve, scores, offTopic = BANK, answerable = [], version = null } = options;
  demand(typeof retrieve === 'function', 'retrieve', 'a function from a question to its hits', retrieve);
  demand(scores === 'similarity' || scores === 'distance', 'scores', '"similarity" or "distance"', scores);
  validateGateQuestions(options);
  const trials = await runTrials(retrieve, offTopic, scores, options);
  const hits = trials.flatMap((trial) => trial.hits);
  if (hits.length === 0) {
    const message = 'The retriever found nothing for any question. Is it empty, or does it cut off low scores?';
    throw new GroundwireError('EMPTY_SOURCE', message);
  }
  await checkDeclaration(retrieve, trials, scores, options);

  const text = hits.some((hit) => hit.text !== undefined);
  const reranker = text ? chooseReranker() : undefined;
  const questions = offTopic === BANK ? 'bank' : 'own';
  const calibration = await fitCalibration(trials, { ...options, reranker, source: questions });
  const answered = await runTrials(retrieve, answerable, scores, options);
  const zScores = await measureZScores(calibration, answered, reranker, options);
  const outcomes = zScores.map((zScore) => ({ zScore }));
  const { sigma, falseRefusalRate } = fitSigma(outcomes, options);

  const probes = trials.slice(0, PROBES).map((trial) => ({ question: trial.question!, best: bestSimilarity(trial) }));
  const most = trials.reduce((count, trial) => Math.max(count, trial.hits.length), 0);
  const fittedOn = { questions, hits: most, text, version, probes };
  const saved = parseSavedGate({ format: GATE_FORMAT, scores, sigma, calibration, fittedOn });
  return { ...openGate(saved, reranker), falseRefusalRate };
}

export function openGate(saved: SavedGate, reranker: Reranker | undefined): Gate {
  const { calibration, fittedOn, scores } = saved;
  const requirement = `${calibration.reranker}, as when the gate was calibrated`;
  demand((reranker?.id ?? null) === calibration.reranker, 'The reranker', requirement, reranker?.id);
  return {
    async check(question, found, call = {}) {
      demandOptions('check', call, CHECK_KEYS);
      const hasWords = typeof question === 'string' && question.trim() !== '';
      demand(hasWords, 'The question', 'a string that is not blank', question, 'INVALID_INPUT');
      const sigma = resolveSigma(call, saved.sigma);
      const given = hitsOf(found, scores).slice(0, fittedOn.hits);
      if (fittedOn.text && given.length > 0 && given.every(({ text }) => text === undefined)) {
        const message = 'This gate was calibrated on hits with their `text`, and these have none.';
        throw new GroundwireError('INVALID_INPUT', message);
      }
      const trial = { question: fittedOn.text ? question : undefined, hits: given };
      const { passed, missed, ...verdict } = await judge(calibration, trial, { ...call, reranker, sigma });
      const evidence = passed.map(({ hit }) => hit);
      return { hasEvidence: evidence.length > 0, ...verdict, evidence, nearestMiss: missed[0]?.hit ?? null };
    },
    async isStale(now) {
      demandOptions('isStale', now, STALE_KEYS);
      const hasEither = (now.retrieve ?? now.version) !== undefined;
      demand(hasEither, 'The argument of isStale', 'an object with `retrieve` or `version`', now);
      if (now.version !== undefined && now.version !== fittedOn.version) return true;
      if (!now.retrieve) return false;
      const questions = fittedOn.probes.map(({ question }) => question);
      const trials = await runTrials(now.retrieve, questions, scores, now);
      const moved = fittedOn.probes.filter(({ best }, index) => {
        const current = bestSimilarity(trials[index]!);
        if (best === null || current === null) return best !== current;
        return Math.abs(current - best) > 0.1 * calibration.spread;
      });
      return moved.length > MOVED_SHARE * trials.length || trials.some(({ hits }) => hits.length > fittedOn.hits);
    },
    toJSON: () => saved,
  };
}
