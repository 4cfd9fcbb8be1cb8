import { GroundwireError } from '../core/errors.ts';
import type { Keys } from '../core/options.ts';
import { zOfUpperTail } from '../math/normal.ts';

export const DEFAULT_SIGMA = 2;
/** Once the calibrated gate is open, further hits need stand only this far above noise, or `sigma` if that is less. */
export const SUPPORTING_SIGMA = 1;

/** Two spellings of one setting. */
export interface Strictness {
  /** How far above noise evidence must stand. Default 2. */
  readonly sigma?: number;
  /** The share of off-topic questions that may pass: 0.0228 is 2σ. */
  readonly falseAlarmRate?: number;
}

export const STRICTNESS_KEYS: Keys<Strictness> = { sigma: true, falseAlarmRate: true };

export function sigmaOf({ sigma, falseAlarmRate }: Strictness): number | undefined {
  const refuse = (message: string): never => {
    throw new GroundwireError('INVALID_OPTION', message);
  };
  if (falseAlarmRate === undefined) {
    return sigma === undefined || Number.isFinite(sigma) ? sigma : refuse(`sigma must be a number, not ${sigma}.`);
  }
  if (sigma !== undefined) refuse('Give sigma or the false-alarm rate, not both: they are one setting.');
  if (!(falseAlarmRate > 0 && falseAlarmRate < 1)) {
    refuse(`The false-alarm rate must be between 0 and 1, such as 0.02, not ${falseAlarmRate}.`);
  }
  return zOfUpperTail(falseAlarmRate);
}

/** The sigma in force: the one asked for, or else the one stored with the index or gate, or else the default. */
export function resolveSigma(asked: Strictness, stored?: number): number {
  return sigmaOf(asked) ?? stored ?? DEFAULT_SIGMA;
}

/** Whether a question opens the calibrated gate. Rounding must not refuse one whose p-value is just the rate asked for. */
export function passes(zScore: number, sigma: number): boolean {
  return zScore >= sigma - 1e-9;
}

/** About the strictest sigma that a question passes again: a reranker's last digits depend on its batch. */
export function justBelow(zScore: number): number {
  return zScore - 0.001;
}
