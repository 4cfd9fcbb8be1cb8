import { type Ellipsoid, fitEllipsoid, squaredDistances } from '../math/ellipsoid.ts';
import type { Rows } from '../math/products.ts';

/** Choose `size` of the rows so that their covariance has the least determinant. */
export interface Problem {
  readonly rows: Rows;
  readonly size: number;
  readonly floors: Float64Array;
}

export interface Subset extends Ellipsoid {
  /** Row numbers, ascending. */
  readonly members: readonly number[];
}

/** The rows of least score. Ties go to the earlier row. */
export function lowestScoring({ rows, size, floors }: Problem, scores: Float64Array): Subset {
  const sorted = scores.toSorted();
  const limit = sorted[size - 1]!;
  let ties = size - sorted.indexOf(limit);
  const members: number[] = [];
  for (let row = 0; row < scores.length; row++) {
    if (scores[row]! < limit || (scores[row] === limit && ties-- > 0)) members.push(row);
  }
  const chosen = members.map((row) => rows[row]!);
  return { ...fitEllipsoid(chosen, floors), members };
}

/** The rows nearest to an ellipsoid, which may have been fitted to other rows. */
export function nearestTo(problem: Problem, ellipsoid: Ellipsoid): Subset {
  return lowestScoring(problem, squaredDistances(ellipsoid, problem.rows));
}

/**
 * Concentration steps: refit to the rows nearest the last fit, until the determinant stops falling.
 *
 * A member looks nearer than it is, because it helped to shape the fit, and that holds plain steps in shallow optima.
 * So each step first tries ranking members by the distance they would have if left out, about d / (1 − d / h).
 * Where that gains nothing it takes the plain step, which never raises the determinant.
 */
export function concentrate(problem: Problem, start: Subset, maxSteps: number): Subset {
  let subset = start;
  for (let step = 0; step < maxSteps; step++) {
    const distances = squaredDistances(subset, problem.rows);
    const leftOut = distances.slice();
    for (const row of subset.members) leftOut[row]! /= Math.max(1 - distances[row]! / problem.size, 1e-9);
    let next = lowestScoring(problem, leftOut);
    if (next.logDeterminant >= subset.logDeterminant) next = lowestScoring(problem, distances);
    if (next.logDeterminant >= subset.logDeterminant) break;
    subset = next;
  }
  return subset;
}
