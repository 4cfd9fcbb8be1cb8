import { GroundwireError } from '../core/errors.ts';

/** A conformal bound on the share of questions like these that the gate refuses at `sigma`. */
export function falseRefusalBound(zScores: readonly number[], sigma: number): number {
  return (1 + zScores.filter((z) => z < sigma).length) / (zScores.length + 1);
}

/** The strictest sigma that refuses at most `rate` of questions like these answerable ones. */
export function sigmaForRefusals(zScores: readonly number[], rate: number): number {
  if (!(rate > 0 && rate < 1)) {
    throw new GroundwireError(
      'INVALID_OPTION',
      `The false-refusal rate must be between 0 and 1, such as 0.05, not ${rate}.`,
    );
  }
  const rank = Math.floor(rate * (zScores.length + 1) + 1e-9);
  if (rank < 1) {
    const message = `${zScores.length} answerable questions are too few to bound false refusals at ${rate}: give at least ${Math.ceil(1 / rate - 1)}.`;
    throw new GroundwireError('INVALID_INPUT', message);
  }
  return zScores.toSorted((a, b) => a - b)[rank - 1]!;
}
