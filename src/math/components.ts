import { EigenvalueDecomposition, Matrix } from 'ml-matrix';
import { addScaled, difference, meanVector, products, type Rows, transpose } from './products.ts';
import { type Random, randomNormal } from './random.ts';
import { dot } from './vectors.ts';

const SPARE_DIRECTIONS = 8;
const POWER_STEPS = 3;

/** An orthonormal basis of the vectors' span, by Gram–Schmidt. A vector that adds nothing is left out. */
export function orthonormalise(vectors: readonly ArrayLike<number>[]): Float64Array[] {
  const basis: Float64Array[] = [];
  for (const vector of vectors) {
    const rest = new Float64Array(vector);
    // The second pass removes what rounding left of the first.
    for (const axis of [...basis, ...basis]) addScaled(rest, -dot(rest, axis), axis);
    const length = Math.sqrt(dot(rest, rest));
    if (length > 1e-12 * Math.sqrt(dot(vector, vector))) basis.push(rest.map((value) => value / length));
  }
  return basis;
}

/** Each vector's coordinates along the axes. */
export function coordinates(vectors: readonly ArrayLike<number>[], axes: Rows): Float64Array[] {
  return transpose(products(axes, vectors));
}

/**
 * The unit directions of greatest variance, greatest first: `count` of them, or as many as the vectors vary along.
 * Randomised subspace iteration (Halko, Martinsson and Tropp, 2011) keeps the cost linear in the dimension.
 */
export function principalAxes(vectors: readonly ArrayLike<number>[], count: number, random: Random): Float64Array[] {
  const centre = meanVector(vectors);
  const rows = vectors.map((vector) => difference(vector, centre));
  const columns = transpose(rows);
  let basis: Float64Array[] = Array.from({ length: Math.min(count + SPARE_DIRECTIONS, centre.length) }, () =>
    centre.map(() => randomNormal(random)),
  );
  for (let step = 0; step < POWER_STEPS; step++) basis = orthonormalise(products(products(basis, rows), columns));
  if (basis.length === 0) return [];

  const scores = products(basis, rows);
  const { realEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(new Matrix(products(scores, scores)), {
    assumeSymmetric: true,
  });
  const roundingError = 1e-12 * Math.max(...realEigenvalues) + 1e-20 * rows.length * dot(centre, centre);
  const mixtures = realEigenvalues
    .map((variance, column) => ({ variance, weights: eigenvectorMatrix.getColumn(column) }))
    .filter(({ variance }) => variance > roundingError)
    .sort((a, b) => b.variance - a.variance)
    .slice(0, count)
    .map(({ weights }) => weights);
  return products(mixtures, transpose(basis));
}
