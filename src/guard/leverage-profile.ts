import { GroundwireError } from '../core/errors.ts';
import { sample, seededRandom } from '../math/random.ts';
import { fitLeverageFilter, leverageOf } from './leverage-filter.ts';

/** Samples of leverages, few enough to plot. */
export interface LeverageProfile {
  /** Where the filter would cut, and at which percentile that is. */
  readonly threshold: number;
  readonly percentile: number;
  readonly groups: readonly (readonly number[])[];
  /** Of the passages in none of the groups. */
  readonly others: readonly number[];
}

const FITTED = 4000;
const PLOTTED = 400;

/** Each of `members` has a 1 for each vector in one group. Null when the vectors are too few or too alike to fit. */
export function leverageProfileOf(
  vectors: readonly ArrayLike<number>[],
  members: readonly ArrayLike<number>[],
): LeverageProfile | null {
  const random = seededRandom(0);
  try {
    const filter = fitLeverageFilter(vectors.length > FITTED ? sample(vectors, FITTED, random) : vectors);
    const leverages = (isChosen: (passage: number) => boolean): number[] => {
      const chosen = vectors.filter((_, passage) => isChosen(passage));
      return sample(chosen, PLOTTED, random).map((vector) => leverageOf(filter, vector));
    };
    return {
      threshold: filter.threshold,
      percentile: filter.percentile,
      groups: members.map((isMember) => leverages((passage) => isMember[passage] === 1)),
      others: leverages((passage) => members.every((isMember) => isMember[passage] === 0)),
    };
  } catch (error) {
    if (error instanceof GroundwireError && error.code === 'INVALID_INPUT') return null;
    throw error;
  }
}
