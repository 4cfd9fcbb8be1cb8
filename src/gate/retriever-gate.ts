import { GATE_QUESTION_KEYS, type GateQuestions } from '../collection/search/calibrate-index.ts';
import type { CallOptions } from '../core/call.ts';
import { GroundwireError } from '../core/errors.ts';
import type { Reranker } from '../core/models.ts';
import { CALL_KEYS, demandOptions, type Keys } from '../core/options.ts';
import { demand, demandList } from '../core/validate.ts';
import { upperTail } from '../math/normal.ts';
import { rerankerFrom } from '../models/resolve.ts';
import { BANK, calibrate, demandEnoughOffTopic, judge, scoreTrials } from './calibrated.ts';
import { falseRefusalBound, sigmaForRefusals } from './false-refusals.ts';
import { type Significance, significanceOf } from './null-distribution.ts';
import { bestOf, checkDeclaration, hitsOf, type Retriever, type RetrieverHit, runTrials } from './retriever.ts';
import { GATE_FORMAT, parseSavedGate, type SavedGate } from './saved-gate.ts';
import { DEFAULT_SIGMA, STRICTNESS_KEYS, type Strictness, sigmaOf } from './sigma.ts';

export interface GateOptions extends Strictness, GateQuestions<string>, CallOptions {
  readonly retrieve: Retriever;
  /** Whether a higher score is better ("similarity") or a lower one ("distance"). */
  readonly scores: 'similarity' | 'distance';
  /** Used when the hits carry their text. */
  readonly reranker?: Reranker | string | false;
  /** Your name for the state of the corpus and retriever, for `isStale` to compare. */
  readonly version?: string;
}

export interface GateDecision<H> extends Significance {
  readonly hasEvidence: boolean;
  /** Your hits, best first. Empty when `hasEvidence` is false. */
  readonly evidence: readonly H[];
  readonly nearestMiss: H | null;
  readonly method: 'calibrated';
  /** The p-value that the gate demands. */
  readonly threshold: number;
  readonly sigma: number;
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

/** Calibrates a gate for any retriever, by asking it a thousand off-topic questions, or your own. */
export async function calibrateGate(
  options: GateOptions,
): Promise<Gate & { readonly falseRefusalRate: number | null }> {
  demandOptions('calibrateGate', options, GATE_KEYS);
  const { retrieve, scores, offTopic = BANK, answerable = [], maxFalseRefusals, version = null } = options;
  demand(typeof retrieve === 'function', 'retrieve', 'a function from a question to its hits', retrieve);
  demand(scores === 'similarity' || scores === 'distance', 'scores', '"similarity" or "distance"', scores);
  demand(
    maxFalseRefusals === undefined || sigmaOf(options) === undefined,
    'With maxFalseRefusals, sigma',
    'left out',
    sigmaOf(options),
  );
  demandList('offTopic', offTopic);
  demandList('answerable', answerable);
  demandEnoughOffTopic(offTopic.length);
  const trials = await runTrials(retrieve, offTopic, scores, options);
  const hits = trials.flatMap((trial) => trial.hits);
  if (hits.length === 0)
    throw new GroundwireError(
      'EMPTY_SOURCE',
      'The retriever found nothing for any question. Is it empty, or does it cut off low scores?',
    );
  await checkDeclaration(retrieve, trials, scores, options);

  const text = hits.some((hit) => hit.text !== undefined);
  const reranker = text ? rerankerFrom(options.reranker) : undefined;
  const questions = offTopic === BANK ? 'bank' : 'own';
  const calibration = await calibrate(trials, { ...options, reranker, source: questions });
  const answered = await scoreTrials(
    calibration,
    await runTrials(retrieve, answerable, scores, options),
    reranker,
    options,
  );
  const zScores = answered.map((score) => significanceOf(calibration, score).zScore);
  const sigma =
    maxFalseRefusals === undefined ? (sigmaOf(options) ?? DEFAULT_SIGMA) : sigmaForRefusals(zScores, maxFalseRefusals);

  const probes = trials.slice(0, PROBES).map((trial) => ({ question: trial.question!, best: bestOf(trial) }));
  const most = trials.reduce((count, trial) => Math.max(count, trial.hits.length), 0);
  const saved = {
    format: GATE_FORMAT,
    scores,
    sigma,
    calibration,
    fittedOn: { questions, hits: most, text, version, probes },
  };
  return {
    ...loadGate(saved, { reranker }),
    falseRefusalRate: zScores.length > 0 ? falseRefusalBound(zScores, sigma) : null,
  };
}

/** Opens a gate from its parsed JSON. Pass `reranker` only if it was calibrated with one of your own. */
export function loadGate(json: object, options: { readonly reranker?: Reranker } = {}): Gate {
  demandOptions('loadGate', options, { reranker: true } satisfies Keys<typeof options>);
  const saved = parseSavedGate(json);
  const { calibration, fittedOn, scores } = saved;
  const reranker = rerankerFrom(options.reranker ?? calibration.reranker ?? false);
  demand(
    (reranker?.id ?? null) === calibration.reranker,
    'The reranker',
    `${calibration.reranker}, as when the gate was calibrated`,
    reranker?.id,
  );
  return {
    async check(question, found, call = {}) {
      demandOptions('check', call, CHECK_KEYS);
      demand(
        typeof question === 'string' && question.trim() !== '',
        'The question',
        'a string that is not blank',
        question,
        'INVALID_INPUT',
      );
      const sigma = sigmaOf(call) ?? saved.sigma;
      const given = hitsOf(found, scores).slice(0, fittedOn.hits);
      if (fittedOn.text && given.length > 0 && given.every(({ text }) => text === undefined)) {
        throw new GroundwireError(
          'INVALID_INPUT',
          'This gate was calibrated on hits with their `text`, and these have none.',
        );
      }
      const trial = { question: fittedOn.text ? question : undefined, hits: given };
      const { evidence, misses, ...significance } = await judge(calibration, trial, { ...call, reranker, sigma });
      return {
        hasEvidence: evidence.length > 0,
        ...significance,
        evidence: evidence.map(({ hit }) => hit),
        nearestMiss: misses[0]?.hit ?? null,
        method: 'calibrated',
        threshold: upperTail(sigma),
        sigma,
      };
    },
    async isStale(now) {
      demandOptions('isStale', now, STALE_KEYS);
      demand(
        (now.retrieve ?? now.version) !== undefined,
        'The argument of isStale',
        'an object with `retrieve` or `version`',
        now,
      );
      if (now.version !== undefined && now.version !== fittedOn.version) return true;
      if (!now.retrieve) return false;
      const trials = await runTrials(
        now.retrieve,
        fittedOn.probes.map(({ question }) => question),
        scores,
        now,
      );
      const moved = fittedOn.probes.filter(({ best }, index) => {
        const current = bestOf(trials[index]!);
        return best === null || current === null
          ? best !== current
          : Math.abs(current - best) > 0.1 * calibration.spread;
      });
      return moved.length > MOVED_SHARE * trials.length || trials.some(({ hits }) => hits.length > fittedOn.hits);
    },
    toJSON: () => saved,
  };
}
