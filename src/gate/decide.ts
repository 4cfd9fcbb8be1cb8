// Parts the hits that count as evidence from the rest, for an index, any retriever and an evaluation alike.
import type { CallOptions } from '../core/call.ts';
import type { Reranker } from '../core/models.ts';
import { upperTail } from '../math/normal.ts';
import { answersOffTopic, type Calibration } from './fit.ts';
import { aboveFloor, judgeByNoiseFloor, type NoiseFloor, noiseFloorWarnings } from './noise-floor.ts';
import { type Significance, significanceOf } from './null-distribution.ts';
import { type Hit, NO_HIT, NOT_RERANKED, rank, rerankingOnce, scoreTrials, type Trial, USUAL_SCALE } from './score.ts';
import { passes, SUPPORTING_SIGMA } from './sigma.ts';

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

/** A gate that is ready to decide. */
export type FittedGate = { readonly reranker?: Reranker; readonly warnings: readonly string[] } & (
  | { readonly method: 'off' }
  | { readonly method: 'noise-floor'; readonly noiseFloor: NoiseFloor }
  | {
      readonly method: 'calibrated';
      readonly calibration: Calibration & { readonly source: 'bank' | 'own' };
      readonly isProvisional: boolean;
    }
);

/** `rankScore` is what ordered the hit, where they were ranked. */
export type Scored<H> = H & Pick<GateReport, 'zScore' | 'pValue'> & { readonly rankScore?: number };

export interface Decision<H> {
  readonly report: GateReport;
  readonly passed: readonly Scored<H>[];
  readonly missed: readonly Scored<H>[];
}

/** What was retrieved for a question. */
export interface Retrieved<H extends Hit> extends Trial<H> {
  /** What the calibrated gate ranks once the question has passed, in place of the hits. */
  readonly finalists?: () => Promise<readonly H[]>;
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

export async function decide<H extends Hit>(
  gate: FittedGate,
  retrieved: Retrieved<H>,
  options: CallOptions & { readonly sigma: number; readonly minResults: number },
): Promise<Decision<H>> {
  const { method, reranker, warnings } = gate;
  if (method === 'off') {
    const isReadable = retrieved.question !== undefined && retrieved.hits.some(({ text }) => text);
    const ranked = await rank(retrieved, USUAL_SCALE, isReadable ? reranker : undefined, options);
    const passed = ranked.map(({ hit, score }) => ({ ...unscored(hit), rankScore: score }));
    return { report: { ...UNGATED, warnings }, passed, missed: [] };
  }
  if (method === 'noise-floor') {
    const { noiseFloor } = gate;
    const { sigma, threshold, hits } = judgeByNoiseFloor(noiseFloor, retrieved.hits, options);
    const { pValue = null, zScore = null } = hits[0] ?? {};
    const relaxedFrom = sigma < options.sigma ? options.sigma : null;
    const all = [...warnings, ...noiseFloorWarnings(noiseFloor)];
    const report = { ...UNGATED, pValue, zScore, method, threshold, sigma, relaxedFrom, noiseFloor, warnings: all };
    return { report, ...partition(hits, evidenceAt(report, hits, sigma)) };
  }
  const { calibration, isProvisional } = gate;
  const { passed, missed, ...verdict } = await judge(calibration, retrieved, { ...options, reranker });
  const blamesBank = passed.length === 0 && calibration.source === 'bank' && answersOffTopic(calibration);
  const report: GateReport = {
    ...UNGATED,
    ...verdict,
    calibration: isProvisional ? 'provisional' : calibration.source,
    warnings: blamesBank ? [...warnings, BANK_IS_ON_TOPIC] : warnings,
  };
  return { report, passed, missed };
}

export interface CalibratedVerdict extends Significance {
  readonly method: 'calibrated';
  /** The p-value that the gate demands. */
  readonly threshold: number;
  readonly sigma: number;
}

/** The calibrated gate's decision. The hits of a refused question are not all reranked, which saves time. */
export async function judge<H extends Hit>(
  calibration: Calibration,
  { question, hits: found, finalists, chances }: Retrieved<H>,
  options: CallOptions & { readonly reranker?: Reranker; readonly sigma: number },
): Promise<CalibratedVerdict & Omit<Decision<H>, 'report'>> {
  const { sigma } = options;
  const reranker = options.reranker && rerankingOnce(options.reranker);
  const [best = NO_HIT] = await scoreTrials(calibration, [{ question, hits: found }], reranker, options);
  const significance = significanceOf(calibration, best, chances);
  const verdict = { ...significance, method: 'calibrated', threshold: upperTail(sigma), sigma } as const;

  const isOpen = found.length > 0 && passes(verdict.zScore, sigma);
  const chosen = isOpen && finalists ? await finalists() : found;
  const ranked = await rank({ question, hits: chosen }, calibration, isOpen ? reranker : undefined, options);
  const handicap = reranker && !isOpen ? NOT_RERANKED : 0;
  const hits = ranked.map(({ hit, score }, place) => {
    // The first hit is as significant as the question was found to be, and no other may look more so.
    const capped = place === 0 ? best : Math.min(best, handicap + score);
    return { ...hit, ...significanceOf(calibration, capped, chances), rankScore: score };
  });
  return { ...verdict, ...partition(hits, evidenceAt(verdict, hits, sigma)) };
}

/** Which of a question's hits, best first, count as evidence at `sigma`. */
export function evidenceAt<H extends Pick<GateReport, 'zScore'>>(
  { method, zScore }: Pick<GateReport, 'method' | 'zScore'>,
  hits: readonly H[],
  sigma: number,
): H[] {
  if (method === 'noise-floor') return aboveFloor(hits, sigma);
  if (zScore === null || !passes(zScore, sigma)) return [];
  return hits.filter((hit, place) => place === 0 || hit.zScore! >= Math.min(sigma, SUPPORTING_SIGMA));
}

export function unscored<H>(hit: H): Scored<H> {
  return { ...hit, zScore: null, pValue: null };
}

function partition<H>(hits: readonly H[], passed: H[]): { passed: H[]; missed: H[] } {
  return { passed, missed: hits.filter((hit) => !passed.includes(hit)) };
}
