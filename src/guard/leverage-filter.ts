import { GroundwireError } from '../core/errors.ts';
import { pick } from '../core/options.ts';
import { coordinates, principalAxes } from '../math/components.ts';
import { difference } from '../math/products.ts';
import { sample, seededRandom } from '../math/random.ts';
import { quantile, sum } from '../math/statistics.ts';
import { dot } from '../math/vectors.ts';
import { fastMcd, MCD_KEYS, type McdOptions } from './fast-mcd.ts';
import { type VectorRow, validateRows, validateVector } from './validate.ts';

export interface LeverageFilterOptions extends McdOptions {
  /** Passages above this percentile of the corpus's leverages go behind the rest. Default 80. */
  readonly percentile?: number | undefined;
}

export interface LeverageFilter {
  /** The principal axes that vectors are reduced to, or null when they are used as given. */
  readonly axes: number[][] | null;
  readonly location: number[];
  readonly precision: number[][];
  readonly percentile: number;
  readonly threshold: number;
}

const MIN_PASSAGES = 10;
const MAX_DIMENSIONS = 64;
/** With fewer, a covariance describes the sample and not the corpus. */
const PASSAGES_PER_DIMENSION = 5;
const PASSAGES_FOR_AXES = 4000;

/** Fits the filter to passage vectors as the embedder gave them, before any normalising. */
export function fitLeverageFilter(passages: readonly VectorRow[], options: LeverageFilterOptions = {}): LeverageFilter {
  const { percentile = 80, seed = 0 } = options;
  if (!(percentile > 0 && percentile <= 100)) {
    throw new GroundwireError('INVALID_OPTION', `percentile must be above 0 and at most 100, not ${percentile}.`);
  }
  const { vectors } = validateRows(passages, 'passage');
  if (vectors.length < MIN_PASSAGES) {
    throw new GroundwireError(
      'INVALID_INPUT',
      `The leverage filter needs at least ${MIN_PASSAGES} passages and has ${vectors.length}. Use the default guard.`,
    );
  }
  const axes = reducingAxes(vectors, seed);
  const { location, precision } = fastMcd(axes ? coordinates(vectors, axes) : vectors, pick(options, MCD_KEYS));
  const filter = { axes: axes?.map((axis) => [...axis]) ?? null, location, precision, percentile, threshold: 0 };
  // Computed as at search time, so that rounding can't lift a passage that lies on the threshold above it.
  const leverages = vectors.map((vector) => leverageOf(filter, vector));
  return { ...filter, threshold: quantile(leverages, percentile / 100) };
}

function reducingAxes(vectors: readonly ArrayLike<number>[], seed: number): Float64Array[] | undefined {
  const count = Math.min(MAX_DIMENSIONS, Math.floor(vectors.length / PASSAGES_PER_DIMENSION));
  if (vectors[0]!.length <= count) return undefined;
  const random = seededRandom(seed);
  const axes = principalAxes(sample(vectors, PASSAGES_FOR_AXES, random), count, random);
  if (axes.length > 0) return axes;
  throw new GroundwireError(
    'INVALID_INPUT',
    'Every passage has the same vector, so the leverage filter has nothing to fit. Check the embedder.',
  );
}

/** (x − μ)ᵀ Σ⁻¹ (x − μ): how far the vector lies from the bulk of the corpus. */
export function leverageOf({ axes, location, precision }: LeverageFilter, vector: ArrayLike<number>): number {
  validateVector(vector, 'the passage', { dimensions: (axes?.[0] ?? location).length });
  const offset = difference(axes?.map((axis) => dot(axis, vector)) ?? vector, location);
  return sum(precision.map((row, i) => offset[i]! * dot(row, offset)));
}

/**
 * Takes the first `pool` candidates, which come best first, and parts those above the threshold from the rest, each in
 * its old order. The ranking is `[...kept, ...demoted]`; later stages may reorder within a part, but not across.
 */
export function demoteHighLeverage<Candidate>(
  filter: LeverageFilter,
  candidates: readonly Candidate[],
  vectorOf: (candidate: Candidate) => ArrayLike<number>,
  { pool = 150 }: { readonly pool?: number | undefined } = {},
): { kept: Candidate[]; demoted: Candidate[] } {
  if (!(Number.isInteger(pool) && pool > 0)) {
    throw new GroundwireError('INVALID_OPTION', `pool must be a whole number above 0, not ${pool}.`);
  }
  const kept: Candidate[] = [];
  const demoted: Candidate[] = [];
  for (const candidate of candidates.slice(0, pool)) {
    (leverageOf(filter, vectorOf(candidate)) > filter.threshold ? demoted : kept).push(candidate);
  }
  return { kept, demoted };
}
