import { GroundwireError } from '../core/errors.ts';
import { demandOptions, type Keys } from '../core/options.ts';
import { chiSquaredCdf, chiSquaredQuantile } from '../math/chi-squared.ts';
import { fitEllipsoid, squaredDistances, varianceFloors } from '../math/ellipsoid.ts';
import { difference, products, type Rows, transpose } from '../math/products.ts';
import { type Random, sample, seededRandom } from '../math/random.ts';
import { quantile } from '../math/statistics.ts';
import { dot } from '../math/vectors.ts';
import { concentrate, lowestScoring, nearestTo, type Problem, type Subset } from './concentrate.ts';
import { findSplits } from './splits.ts';
import { type VectorRow, validateRows } from './validate.ts';

export interface McdOptions {
  /** The share of rows that may be outliers, from 0 to 0.5. The raw fit uses ⌊(1 − contamination) n⌋ rows. Default 0.2. */
  readonly contamination?: number | undefined;
  /** Default 0. */
  readonly seed?: number | undefined;
  /** `thorough` tries more starts and follows more of them to the end. Default `fast`. */
  readonly effort?: 'fast' | 'thorough' | undefined;
}

export const MCD_KEYS: Keys<McdOptions> = { contamination: true, seed: true, effort: true };

export interface McdResult {
  readonly location: number[];
  readonly covariance: number[][];
  /** The inverse of `covariance`. */
  readonly precision: number[][];
  /** For each row, whether it counted towards `location` and `covariance`. */
  readonly support: boolean[];
  /** For each row, (x − location)ᵀ precision (x − location). */
  readonly leverages: number[];
  /** The subset of least determinant that was found, before the consistency correction and reweighting. */
  readonly raw: {
    readonly location: number[];
    readonly covariance: number[][];
    readonly support: boolean[];
    readonly logDeterminant: number;
  };
}

const EFFORTS = {
  fast: { randomStarts: 4, splitStarts: 10, splits: 5, semifinalists: 2, finalists: 1 },
  thorough: { randomStarts: 500, splitStarts: 100, splits: 10, semifinalists: 20, finalists: 10 },
} as const;

type Effort = (typeof EFFORTS)[keyof typeof EFFORTS];

/** Starts are compared on a sample of this many rows, or of 15 for each dimension if that is more. */
const SCREENING_ROWS = 1000;
const MAX_STEPS = 200;
/** The share of normal data that reweighting keeps. */
const REWEIGHTING_SHARE = 0.975;

/**
 * A mean and covariance that outliers can't drag: the minimum covariance determinant estimate, by FastMCD (Rousseeuw
 * and Van Driessen, 1999). It needs several rows for each dimension. Where the rows don't vary, the variance is tiny
 * instead of zero, so `precision` always exists.
 */
export function fastMcd(vectors: readonly VectorRow[], options: McdOptions = {}): McdResult {
  demandOptions('fastMcd', options, MCD_KEYS);
  const { contamination = 0.2, seed = 0, effort = 'fast' } = options;
  if (!(contamination >= 0 && contamination <= 0.5)) {
    throw new GroundwireError('INVALID_OPTION', `contamination must be from 0 to 0.5, not ${contamination}.`);
  }
  if (!Object.hasOwn(EFFORTS, effort)) {
    throw new GroundwireError('INVALID_OPTION', `effort must be "fast" or "thorough", not "${effort}".`);
  }
  const rows = validateRows(vectors, 'row', { allowZero: true }).vectors.map((vector) => new Float64Array(vector));
  if (rows.length === 0) throw new GroundwireError('INVALID_INPUT', 'FastMCD was given no rows.');
  const dimensions = rows[0]!.length;
  // The small addition keeps (1 − 0.3) × 90 from rounding down to 62.
  const size = Math.floor((1 - contamination) * rows.length + 1e-9);
  if (size <= dimensions) {
    throw new GroundwireError(
      'INVALID_INPUT',
      `FastMCD would fit ${size} of ${rows.length} rows, too few for ${dimensions} dimensions. ` +
        'Give more rows, or reduce the dimensions first.',
    );
  }
  const problem = { rows, size, floors: varianceFloors(rows) };
  return reweight(problem, search(problem, EFFORTS[effort], seededRandom(seed)));
}

/** A tournament: every start takes two steps on a sample, the better ones more, and the best finish on all rows. */
function search(problem: Problem, effort: Effort, random: Random): Subset {
  const rows = sample(problem.rows, Math.max(SCREENING_ROWS, 15 * problem.floors.length), random);
  const screening = { ...problem, rows, size: Math.floor((problem.size * rows.length) / problem.rows.length) };
  const started = startingSubsets(screening, effort, random).map((start) => concentrate(screening, start, 2));
  const screened = best(started, effort.semifinalists).map((subset) => concentrate(screening, subset, MAX_STEPS));
  const widened = screened.map((subset) => concentrate(problem, nearestTo(problem, subset), 1));
  const finished = best(widened, effort.finalists).map((subset) => concentrate(problem, subset, MAX_STEPS));
  return best(finished, 1)[0]!;
}

function best(subsets: readonly Subset[], count: number): Subset[] {
  return subsets
    .toSorted((a, b) => a.logDeterminant - b.logDeterminant)
    .filter((subset, rank, sorted) => subset.logDeterminant !== sorted[rank - 1]?.logDeterminant)
    .slice(0, count);
}

/**
 * The paper's random starts are rarely free of outliers in many dimensions: with a tenth of the rows marked, 34 rows
 * are all clean 3% of the time. So there are also starts that leave out what lies far off, or apart along a direction.
 */
function startingSubsets(problem: Problem, effort: Effort, random: Random): Subset[] {
  const { rows, floors } = problem;
  const scored = (score: (row: Float64Array) => number): Subset =>
    lowestScoring(problem, Float64Array.from(rows, score));
  const median = transpose(rows).map((column) => quantile(column, 0.5));
  const central = concentrate(problem, nearestTo(problem, fitEllipsoid(rows, floors)), 2);
  // Among the central rows there are no long tails to lure the search away from a group that hides there.
  const splits = [rows, central.members.map((row) => rows[row]!)].flatMap((searched) =>
    findSplits(searched, sample(searched, effort.splitStarts, random), Math.ceil(searched.length / 50)).slice(
      0,
      effort.splits,
    ),
  );
  return [
    central,
    scored((row) => Math.hypot(...difference(row, median))),
    ...splits.map(({ weights }) => scored((row) => dot(weights, row))),
    ...Array.from({ length: effort.randomStarts }, () =>
      nearestTo(problem, fitEllipsoid(sample(rows, floors.length + 1, random), floors)),
    ),
  ];
}

/** Refits to every row that the raw fit finds plausible, which wins back most of the efficiency lost to trimming. */
function reweight({ rows, size, floors }: Problem, raw: Subset): McdResult {
  const dimensions = floors.length;
  const limit = chiSquaredQuantile(REWEIGHTING_SHARE, dimensions) * consistencyFactor(size / rows.length, dimensions);
  const support = Array.from(squaredDistances(raw, rows), (distance) => distance <= limit);
  const fit = fitEllipsoid(
    rows.filter((_, row) => support[row]),
    floors,
  );
  const factor = consistencyFactor(REWEIGHTING_SHARE, dimensions);
  const members = new Set(raw.members);
  return {
    location: [...fit.location],
    covariance: timesOwnTranspose(fit.factor, factor),
    precision: timesOwnTranspose(transpose(fit.whitening), 1 / factor),
    support,
    leverages: Array.from(squaredDistances(fit, rows), (distance) => distance / factor),
    raw: {
      location: [...raw.location],
      covariance: timesOwnTranspose(raw.factor, 1),
      support: rows.map((_, row) => members.has(row)),
      logDeterminant: raw.logDeterminant,
    },
  };
}

/** The central `share` of a normal distribution has a covariance this many times too small (Croux and Haesbroeck, 1999). */
function consistencyFactor(share: number, dimensions: number): number {
  return share / chiSquaredCdf(chiSquaredQuantile(share, dimensions), dimensions + 2);
}

function timesOwnTranspose(matrix: Rows, scale: number): number[][] {
  return products(matrix, matrix).map((row) => Array.from(row, (value) => value * scale));
}
