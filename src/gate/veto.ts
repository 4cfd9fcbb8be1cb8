// The settings of the veto that follows the p-value.
import type { Marker } from '../core/marker.ts';
import type { Reader } from '../core/models.ts';
import type { Keys } from '../core/options.ts';
import { demand } from '../core/validate.ts';
import fitted from './answerability.json' with { type: 'json' };

/** Fitted by training/fit/answerability.ts. */
export const DEFAULT_THRESHOLD: number = fitted.threshold;
export const STRICT_THRESHOLD: number = fitted.strictThreshold;

export interface VetoSettings {
  /**
   * Whether a model refuses evidence that is on the subject but doesn't answer, or the probability of an answer that it
   * demands. It is on by default with the calibrated gate and the default reranker.
   */
  readonly answerability?: boolean | number;
  /** Demands a higher probability, and gives the answering sentence. With a `reader`, that decides instead. */
  readonly requireAnswer?: boolean;
}

export const VETO_KEYS: Keys<VetoSettings> = { answerability: true, requireAnswer: true };

export interface ModelVeto {
  readonly model: Marker;
  /** The lowest probability that counts as an answer. */
  readonly threshold: number;
  /** True for `requireAnswer`, which lets no question through unjudged. */
  readonly isRequired: boolean;
}

export type Veto = ModelVeto | { readonly reader: Reader };

export function validateVeto({ answerability: setting }: VetoSettings): void {
  const isProbability = typeof setting === 'number' && setting >= 0 && setting <= 1;
  const isValid = setting === undefined || typeof setting === 'boolean' || isProbability;
  demand(isValid, 'answerability', 'true, false or a probability from 0 to 1', setting);
}

/** The veto in force, if any. `standing` is the setting of the index or gate, for a call that doesn't give one. */
export function resolveVeto(model: Marker, asked: VetoSettings, standing: boolean | number): ModelVeto | undefined {
  const { answerability: setting = standing, requireAnswer = false } = asked;
  if (setting === false && !requireAnswer) return undefined;
  const usual = [setting, standing].find((each) => typeof each === 'number') ?? DEFAULT_THRESHOLD;
  const threshold = requireAnswer ? Math.max(usual, STRICT_THRESHOLD) : usual;
  return { model, threshold, isRequired: requireAnswer };
}

/** Rounding must not refuse the question that a threshold was fitted to. */
export function answers(probability: number, threshold: number): boolean {
  return probability >= threshold - 1e-12;
}
