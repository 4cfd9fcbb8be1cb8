// σ-RAG, as published in the Python package sigma-rag 0.1.
import { kolmogorovSmirnov, upperTail } from '../math/normal.ts';
import { randomIndex, seededRandom } from '../math/random.ts';
import { mean, standardDeviation } from '../math/statistics.ts';
import { dot } from '../math/vectors.ts';
import type { Significance } from './null-distribution.ts';
import type { Hit } from './score.ts';

export interface NoiseFloor {
  readonly mean: number;
  readonly standardDeviation: number;
  /** What was paired: passages of different documents or, in a corpus too small for that, a fallback. */
  readonly basis: 'passages' | 'questions' | 'random-directions';
  /** Of the Kolmogorov–Smirnov test that the cosines are Gaussian. Null when there were no cosines. */
  readonly gaussianPValue: number | null;
}

export interface NoisePassage {
  readonly documentId: string;
  /** Of length 1. */
  readonly vector: Float32Array;
}

const PAIRS = 10_000;
const MIN_PASSAGES = 10;
const LOWEST_SIGMA = 0.5;

export function canPairPassages(passages: readonly NoisePassage[]): boolean {
  return passages.length >= MIN_PASSAGES && passages.some(({ documentId }) => documentId !== passages[0]!.documentId);
}

/**
 * Fits a Gaussian to the cosines of random pairs of passages from different documents. With too few of those, it
 * pairs passages with off-topic questions; with none of these, it assumes random directions, of variance 1/d.
 */
export function fitNoiseFloor(
  passages: readonly NoisePassage[],
  offTopic: readonly Float32Array[] = [],
  seed = 0,
): NoiseFloor {
  const basis = canPairPassages(passages) ? 'passages' : offTopic.length > 0 ? 'questions' : 'random-directions';
  if (basis === 'random-directions') {
    return { mean: 0, standardDeviation: (passages[0]?.vector.length ?? 1) ** -0.5, basis, gaussianPValue: null };
  }
  const cosines = noiseCosines(passages, offTopic, seed);
  const fit = { mean: mean(cosines), standardDeviation: Math.max(standardDeviation(cosines), 1e-6) };
  return { ...fit, basis, gaussianPValue: kolmogorovSmirnov(cosines, fit.mean, fit.standardDeviation).pValue };
}

/** The cosines that the floor is fitted to. None when there is nothing to pair. */
export function noiseCosines(passages: readonly NoisePassage[], offTopic: readonly Float32Array[], seed = 0): number[] {
  const amongPassages = canPairPassages(passages);
  const random = seededRandom(seed);
  const pick = <T>(items: readonly T[]): T => items[randomIndex(random, items.length)]!;
  const cosines: number[] = [];
  while (cosines.length < PAIRS && (amongPassages || offTopic.length > 0)) {
    const first = pick(passages);
    const second = amongPassages ? pick(passages) : { documentId: undefined, vector: pick(offTopic) };
    if (first.documentId !== second.documentId) cosines.push(dot(first.vector, second.vector));
  }
  return cosines;
}

export function noiseFloorWarnings({ basis, gaussianPValue }: NoiseFloor): string[] {
  if (basis !== 'passages') {
    const other = basis === 'questions' ? 'off-topic questions' : 'random directions';
    return [`With fewer than ${MIN_PASSAGES} passages or only one document, the noise floor is taken from ${other}.`];
  }
  if (gaussianPValue === null || gaussianPValue >= 0.01) return [];
  return [
    "The cosines of this corpus aren't Gaussian (Kolmogorov–Smirnov p < 0.01), so the noise floor's p-values are rough.",
  ];
}

/** Scores hits, and lowers sigma in steps of 0.5, down to 0.5, while fewer than `minResults` reach it. */
export function judgeByNoiseFloor<H extends Hit>(
  floor: NoiseFloor,
  hits: readonly H[],
  { sigma: asked, minResults }: { readonly sigma: number; readonly minResults: number },
): { sigma: number; threshold: number; hits: (H & Significance)[] } {
  const judged = hits.map((hit) => {
    const zScore = (hit.similarity - floor.mean) / floor.standardDeviation;
    return { ...hit, zScore, pValue: upperTail(zScore), extrapolated: false };
  });
  let sigma = asked;
  const tooFew = (): boolean => aboveFloor(judged, sigma).length < minResults;
  while (tooFew() && sigma > LOWEST_SIGMA) sigma = Math.max(LOWEST_SIGMA, sigma - 0.5);
  return { sigma, threshold: floor.mean + sigma * floor.standardDeviation, hits: judged };
}

export function aboveFloor<H extends { readonly zScore: number | null }>(hits: readonly H[], sigma: number): H[] {
  return hits.filter(({ zScore }) => zScore !== null && zScore >= sigma);
}
