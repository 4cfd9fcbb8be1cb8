import { addScaled, multiplyBlock, type Rows, transpose, zeros } from './products.ts';
import { quantile, standardDeviation, sum } from './statistics.ts';

/** A mean μ and a covariance Σ, factored so that Mahalanobis distances are cheap. */
export interface Ellipsoid {
  readonly location: Float64Array;
  /** The lower-triangular L with L Lᵀ = Σ. */
  readonly factor: Rows;
  /** L⁻¹, which takes x − μ to coordinates that are uncorrelated and have variance 1. */
  readonly whitening: Rows;
  readonly logDeterminant: number;
}

/** Rows are multiplied in batches small enough to stay in the processor's cache. */
const BATCH = 128;

/**
 * For each column, a variance too small to matter. It stands in for zero, so that constant columns and points on a
 * plane leave Σ invertible. It follows the column's quartiles, which outliers can't inflate.
 */
export function varianceFloors(rows: Rows): Float64Array {
  const stride = Math.ceil(rows.length / 500);
  const spreads = transpose(rows.filter((_, row) => row % stride === 0)).map((column) => {
    const spread = quantile(column, 0.75) - quantile(column, 0.25) || standardDeviation(column);
    return Math.max(spread, 1e-7 * Math.abs(quantile(column, 0.5)));
  });
  const widest = Math.max(...spreads) || 1;
  return Float64Array.from(spreads, (spread) => 1e-9 * (spread || widest) ** 2);
}

/** The mean and the maximum-likelihood covariance of the rows. */
export function fitEllipsoid(rows: Rows, floors: Float64Array): Ellipsoid {
  const location = centreOf(rows);
  const factor = cholesky(lowerCovariance(rows, location), floors);
  const logDeterminant = 2 * sum(factor.map((row, i) => Math.log(row[i]!)));
  return { location, factor, whitening: invertLower(factor), logDeterminant };
}

/** (x − μ)ᵀ Σ⁻¹ (x − μ) for each row x. */
export function squaredDistances({ location, whitening }: Ellipsoid, rows: Rows): Float64Array {
  const size = location.length;
  const distances = new Float64Array(rows.length);
  const block = zeros(4, size);
  const sums = new Float64Array(8);
  const nothing = new Float64Array(size);
  for (let first = 0; first < rows.length; first += 4) {
    const width = Math.min(4, rows.length - first);
    for (let k = 0; k < width; k++) {
      const row = rows[first + k]!;
      const centred = block[k]!;
      for (let j = 0; j < size; j++) centred[j] = row[j]! - location[j]!;
    }
    for (let i = 0; i < size; i += 2) {
      multiplyBlock(whitening[i]!, whitening[i + 1] ?? nothing, block, 0, Math.min(i + 2, size), sums);
      for (let k = 0; k < width; k++) distances[first + k]! += sums[k]! * sums[k]! + sums[4 + k]! * sums[4 + k]!;
    }
  }
  return distances;
}

/** The mean row, summed as offsets from the first row, so that a constant column comes out exact. */
export function centreOf(rows: Rows): Float64Array {
  const origin = rows[0]!;
  const total = new Float64Array(origin.length);
  for (const row of rows) {
    for (let j = 0; j < total.length; j++) total[j]! += row[j]! - origin[j]!;
  }
  return total.map((value, j) => origin[j]! + value / rows.length);
}

/** Only the diagonal and what lies below it are meaningful. */
function lowerCovariance(rows: Rows, location: Float64Array): Float64Array[] {
  const size = location.length;
  // The margins take what the last blocks write past the edge.
  const scatter = zeros(size + 1, size + 4);
  const columns = zeros(size, BATCH);
  const sums = new Float64Array(8);
  for (let first = 0; first < rows.length; first += BATCH) {
    const length = Math.min(BATCH, rows.length - first);
    for (let k = 0; k < length; k++) {
      const row = rows[first + k]!;
      for (let j = 0; j < size; j++) columns[j]![k] = row[j]! - location[j]!;
    }
    for (let i = 0; i < size; i += 2) {
      for (let j = 0; j <= i; j += 4) {
        multiplyBlock(columns[i]!, columns[i + 1] ?? columns[i]!, columns, j, length, sums);
        for (let k = 0; k < 8; k++) scatter[i + (k >> 2)]![j + (k & 3)]! += sums[k]! / rows.length;
      }
    }
  }
  return scatter;
}

/** Raises any pivot that vanishes, which adds as much to that diagonal entry of the matrix. */
function cholesky(matrix: Rows, floors: Float64Array): Float64Array[] {
  const factor = zeros(floors.length, floors.length);
  for (const [i, row] of factor.entries()) {
    for (let j = 0; j <= i; j++) {
      const above = factor[j]!;
      let rest = matrix[i]![j]!;
      for (let k = 0; k < j; k++) rest -= row[k]! * above[k]!;
      row[j] = j < i ? rest / above[j]! : Math.sqrt(Math.max(rest, floors[i]!, 1e-12 * matrix[i]![i]!));
    }
  }
  return factor;
}

function invertLower(factor: Rows): Float64Array[] {
  const inverse = zeros(factor.length, factor.length);
  for (const [i, row] of inverse.entries()) {
    const pivot = factor[i]![i]!;
    row[i] = 1 / pivot;
    for (let k = 0; k < i; k++) addScaled(row, -factor[i]![k]! / pivot, inverse[k]!);
  }
  return inverse;
}
