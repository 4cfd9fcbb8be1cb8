import type { CallOptions } from '../core/call.ts';
import { GroundwireError } from '../core/errors.ts';
import type { Marker } from '../core/marker.ts';
import type { Reranker } from '../core/models.ts';
import { CALL_KEYS, demandOptions, type Keys } from '../core/options.ts';
import { demand } from '../core/validate.ts';
import { isForeign } from '../text/language.ts';
import { plainText } from '../text/markup.ts';
import { type AnswerReport, type Conclusion, conclude, type Passage } from './answerability.ts';
import { type CalibratedVerdict, judge } from './decide.ts';
import {
  BANK,
  type Calibration,
  fitCalibration,
  fitThresholds,
  GATE_QUESTION_KEYS,
  type GateQuestions,
  measureZScores,
  type Outcome,
  validateGateQuestions,
} from './fit.ts';
import { checkDeclaration, hitsOf, type Retriever, type RetrieverHit, runTrials } from './retriever.ts';
import { GATE_FORMAT, parseSavedGate, type SavedGate } from './saved-gate.ts';
import { bestSimilarity, type Hit, type Trial } from './score.ts';
import { justBelow, resolveSigma, STRICTNESS_KEYS, type Strictness } from './sigma.ts';
import { type ModelVeto, resolveVeto, VETO_KEYS, type VetoSettings, validateVeto } from './veto.ts';

export interface GateOptions
  extends Strictness,
    Pick<VetoSettings, 'answerability'>,
    GateQuestions<string>,
    CallOptions {
  readonly retrieve: Retriever;
  /** Whether a higher score is better ("similarity") or a lower one ("distance"). */
  readonly scores: 'similarity' | 'distance';
  /** Used when the hits carry their text. */
  readonly reranker?: Reranker | string | false;
  /** Your name for the state of the corpus and retriever, for `isStale` to compare. */
  readonly version?: string;
}

export interface GateDecision<H> extends CalibratedVerdict, AnswerReport {
  readonly hasEvidence: boolean;
  /** Your hits, best first. Empty when `hasEvidence` is false. */
  readonly evidence: readonly H[];
  readonly nearestMiss: H | null;
  readonly warnings: readonly string[];
}

type CheckOptions = Strictness & VetoSettings & CallOptions;

interface Models {
  /** Whether the reranker is known to read English only. */
  readonly isEnglishOnly?: boolean;
  readonly reranker: Reranker | undefined;
  readonly answerability: Marker;
}

export interface Gate {
  /** Decides on the hits that your retriever found for a question. */
  check<H extends RetrieverHit>(question: string, hits: readonly H[], options?: CheckOptions): Promise<GateDecision<H>>;
  /** Whether to calibrate again: the version differs, or the retriever now scores off-topic questions differently. */
  isStale(now: { readonly retrieve?: Retriever; readonly version?: string } & CallOptions): Promise<boolean>;
  toJSON(): SavedGate;
}

const CHECK_KEYS: Keys<CheckOptions> = { ...STRICTNESS_KEYS, ...VETO_KEYS, ...CALL_KEYS };
const GATE_KEYS: Keys<GateOptions> = {
  retrieve: true,
  scores: true,
  reranker: true,
  version: true,
  ...GATE_QUESTION_KEYS,
  answerability: true,
  ...STRICTNESS_KEYS,
  ...CALL_KEYS,
};
const STALE_KEYS: Keys<Parameters<Gate['isStale']>[0]> = { retrieve: true, version: true, ...CALL_KEYS };

const NOT_ENGLISH =
  "The question or its hits aren't in English, which is all that the default reranker knows, so the gate's rate doesn't hold. Calibrate with `reranker: false` or a multilingual one, and with `offTopic` questions in that language.";

const PROBES = 40;
/** The gate is stale when more than this share of the probes' best scores has moved. */
const MOVED_SHARE = 0.1;

/** `chooseModels` is told whether the hits carry their text, and says whether the veto is on unless an option says. */
export async function fitRetrieverGate(
  options: GateOptions,
  chooseModels: (haveText: boolean) => Models & { readonly isVetoUsual: boolean },
): Promise<Gate & { readonly falseRefusalRate: number | null }> {
  demandOptions('calibrateGate', options, GATE_KEYS);
  const { retrieve, scores, offTopic = BANK, answerable = [], version = null } = options;
  demand(typeof retrieve === 'function', 'retrieve', 'a function from a question to its hits', retrieve);
  demand(scores === 'similarity' || scores === 'distance', 'scores', '"similarity" or "distance"', scores);
  validateGateQuestions(options);
  validateVeto(options);
  const trials = await runTrials(retrieve, offTopic, scores, options);
  const hits = trials.flatMap((trial) => trial.hits);
  if (hits.length === 0) {
    const message = 'The retriever found nothing for any question. Is it empty, or does it cut off low scores?';
    throw new GroundwireError('EMPTY_SOURCE', message);
  }
  await checkDeclaration(retrieve, trials, scores, options);

  const text = hits.some((hit) => hit.text !== undefined);
  demand(text || !options.answerability, 'For hits without `text`, answerability', 'left out', options.answerability);
  const models = chooseModels(text);
  const { reranker } = models;
  const veto = resolveVeto(models.answerability, options, models.isVetoUsual);
  const questions = offTopic === BANK ? 'bank' : 'own';
  const calibration = await fitCalibration(trials, { ...options, reranker, source: questions });
  const answered = await runTrials(retrieve, answerable, scores, options);
  const zScores = await measureZScores(calibration, answered, reranker, options);
  const outcomes: Outcome[] = [];
  for (const [row, zScore] of zScores.entries()) {
    // With a threshold of 1, the model reads all that it may.
    const open = { ...options, reranker, sigma: justBelow(zScore), veto: veto && { ...veto, threshold: 1 } };
    const decision = veto && (await decideOnHits(calibration, answered[row]!, open));
    outcomes.push({ zScore, answerProbability: decision?.conclusion.answerProbability });
  }
  const fitted = fitThresholds(outcomes, options, { answerThreshold: veto?.threshold ?? null });
  const { sigma, answerThreshold, falseRefusalRate } = fitted;
  const vetoing = veto && { answerability: { model: veto.model.id, threshold: answerThreshold } };

  const probes = trials.slice(0, PROBES).map((trial) => ({ question: trial.question!, best: bestSimilarity(trial) }));
  const most = trials.reduce((count, trial) => Math.max(count, trial.hits.length), 0);
  const fittedOn = { questions, hits: most, text, version, probes };
  const saved = parseSavedGate({ format: GATE_FORMAT, scores, sigma, ...vetoing, calibration, fittedOn });
  return { ...openGate(saved, models), falseRefusalRate };
}

async function decideOnHits<H extends Hit>(
  calibration: Calibration,
  trial: Trial<H>,
  options: Parameters<typeof judge>[2] & { readonly veto: ModelVeto | undefined },
): Promise<{ verdict: CalibratedVerdict; conclusion: Conclusion<H & Passage> }> {
  const { passed, missed, ...verdict } = await judge(calibration, trial, options);
  const readable = (hit: (typeof passed)[number]): H & Passage => {
    const { text = '' } = hit;
    return { ...hit, text, body: options.veto ? plainText(text) : text, context: '' };
  };
  const found = { question: trial.question, passed: passed.map(readable), missed: missed.map(readable) };
  return { verdict, conclusion: await conclude(found, options.veto, options) };
}

export function openGate(saved: SavedGate, { reranker, answerability, isEnglishOnly }: Models): Gate {
  const { calibration, fittedOn, scores } = saved;
  const requirement = `${calibration.reranker}, as when the gate was calibrated`;
  demand((reranker?.id ?? null) === calibration.reranker, 'The reranker', requirement, reranker?.id);
  const { model = answerability.id, threshold = false } = saved.answerability ?? {};
  demand(
    model === answerability.id,
    "The saved gate's answerability model",
    `this version's, ${answerability.id}`,
    model,
  );
  return {
    async check(question, found, call = {}) {
      demandOptions('check', call, CHECK_KEYS);
      const hasWords = typeof question === 'string' && question.trim() !== '';
      demand(hasWords, 'The question', 'a string that is not blank', question, 'INVALID_INPUT');
      const sigma = resolveSigma(call, saved.sigma);
      validateVeto(call);
      const veto = resolveVeto(answerability, call, threshold);
      demand(
        fittedOn.text || !veto,
        'To look for an answer, the gate',
        'calibrated on hits with `text`',
        'one without',
      );
      const given = hitsOf(found, scores).slice(0, fittedOn.hits);
      if (fittedOn.text && given.length > 0 && given.every(({ text }) => text === undefined)) {
        const message = 'This gate was calibrated on hits with their `text`, and these have none.';
        throw new GroundwireError('INVALID_INPUT', message);
      }
      const trial = { question: fittedOn.text ? question : undefined, hits: given };
      const { verdict, conclusion } = await decideOnHits(calibration, trial, { ...call, reranker, sigma, veto });
      const { evidence, misses, refusal, answerProbability, answerThreshold, warning } = conclusion;
      const isUnread = isEnglishOnly && (isForeign(question) || isForeign(given[0]?.text ?? ''));
      return {
        ...{ hasEvidence: refusal === null, ...verdict, refusal, answerProbability, answerThreshold },
        evidence: evidence.map(({ hit }) => hit),
        nearestMiss: misses[0]?.hit ?? null,
        warnings: [isUnread ? NOT_ENGLISH : [], warning ?? []].flat(),
      };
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
