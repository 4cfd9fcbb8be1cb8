// The options of a search, and their defaults.
import { INTERPRET } from '../../conversation/interpret/interpret.ts';
import type { CallOptions } from '../../core/call.ts';
import { CALL_KEYS, type Keys } from '../../core/options.ts';
import { demand, demandCount, demandList, demandOneOf } from '../../core/validate.ts';
import { GATES } from '../../gate/decide.ts';
import { resolveSigma, STRICTNESS_KEYS, type Strictness, sigmaOf } from '../../gate/sigma.ts';
import { VETO_KEYS, type VetoSettings, validateVeto } from '../../gate/veto.ts';
import type { Where } from '../../store/store.ts';
import type { Collection } from '../collection.ts';
import { GUARDS, type GuardOptions } from './guard.ts';
import type { InterpretOptions } from './interpreting.ts';

export interface SearchSettings extends Strictness, VetoSettings, GuardOptions {
  /** Default "calibrated". */
  readonly gate?: (typeof GATES)[number];
  /** Default 5. */
  readonly maxResults?: number;
  /** For the noise-floor gate: lowers sigma until this many passages are significant. */
  readonly minResults?: number;
  /** With a new `where`, waits for its own calibration instead of using the whole collection's meanwhile. */
  readonly awaitCalibration?: boolean;
}

export interface SearchOptions extends SearchSettings, InterpretOptions, CallOptions {
  readonly where?: Where;
}

export const SETTINGS_KEYS: Keys<SearchSettings> = {
  ...STRICTNESS_KEYS,
  gate: true,
  maxResults: true,
  minResults: true,
  ...VETO_KEYS,
  awaitCalibration: true,
  guard: true,
  guardSample: true,
  leveragePercentile: true,
  leveragePool: true,
};
export const SEARCH_KEYS: Keys<SearchOptions> = { where: true, interpret: true, ...SETTINGS_KEYS, ...CALL_KEYS };

/** Options that have been checked, with every default filled in. */
export type SearchPlan = SearchOptions & Required<Pick<SearchSettings, 'gate' | 'sigma' | 'maxResults' | 'minResults'>>;

/** Lets every candidate through, with its score: no z-score is this low. */
export const WIDE_OPEN = {
  sigma: -1000,
  falseAlarmRate: undefined,
  minResults: 0,
  answerability: false,
  requireAnswer: false,
} as const;

/** The call's options over those that the index was opened with. */
export async function planSearch(collection: Collection, options: SearchOptions): Promise<SearchPlan> {
  const defaults = collection.options as SearchSettings;
  const given = Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
  const sigma = resolveSigma(options, sigmaOf(defaults) ?? (await collection.settings.get('sigma')));
  const merged = { ...defaults, ...given, sigma, falseAlarmRate: undefined };
  validateSettings(merged);
  const { gate = 'calibrated', maxResults = 5, minResults = 0 } = merged;
  return { ...merged, gate, maxResults, minResults };
}

export function validateSettings(options: SearchOptions): void {
  demandOneOf('gate', options.gate, GATES);
  demandOneOf('guard', options.guard, GUARDS);
  demandOneOf('interpret', options.interpret, INTERPRET);
  demandCount('maxResults', options.maxResults, 1);
  demandCount('minResults', options.minResults, 0);
  demandCount('leveragePool', options.leveragePool, 1);
  demandList('guardSample', options.guardSample);
  sigmaOf(options);
  validateVeto(options);
  const { gate = 'calibrated', guard = 'repair' } = options;
  demand(!options.minResults || gate === 'noise-floor', 'With minResults, gate', '"noise-floor"', gate);
  demand(!options.guardSample || guard === 'repair', 'With a guard sample, guard', '"repair"', guard);
  // An undefined tenant id must not quietly match everything.
  const isScalar = (value: unknown): boolean => ['string', 'number', 'boolean'].includes(typeof value);
  demand(options.where === undefined || options.where?.constructor === Object, 'where', 'an object', options.where);
  for (const [key, value] of Object.entries(options.where ?? {})) {
    demand([value].flat().every(isScalar), `where.${key}`, 'a string, number or boolean, or a list of them', value);
  }
}
