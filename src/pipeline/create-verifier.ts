import { type Limits, validateLimits } from '../core/limits.ts';
import type { Embedder, Entailer } from '../core/models.ts';
import { demandOptions, type Keys } from '../core/options.ts';
import { demand, demandOneOf } from '../core/validate.ts';
import { DEFAULT_MODELS, languageOf } from '../models/hub/catalog.ts';
import { createMarker } from '../models/marker.ts';
import { embedderFrom, entailerFrom } from '../models/resolve.ts';
import { withCache } from '../verify/cache.ts';
import { type CgsSettings, DEFAULT_CGS } from '../verify/cgs/cgs.ts';
import { type ClaimChecker, LEXICAL } from '../verify/checkers/checker.ts';
import { checkerFrom } from '../verify/checkers/pairwise.ts';
import { trainedChecker } from '../verify/checkers/trained.ts';
import { CONFIG_FORMAT, demandSignals, parseConfig } from '../verify/config.ts';
import { type Verifier, verifierFrom } from '../verify/verifier.ts';
import { createScorer, type ScorerOptions } from './cgs-scorer.ts';
import { type TelemetryOptions, traced } from './watch/telemetry.ts';
import { type JudgeOptions, withJudge } from './with-judge.ts';

export type { LabelledAnswer, Verifier } from '../verify/verifier.ts';
export type { VerifierCalibration } from '../verify/verify.ts';

export const METHODS = ['claims', 'lexical', 'cgs'] as const;

/** `mode`, `direction`, `weights` and `embedder` are for CGS. Each option overrides `config`. */
export interface VerifierOptions extends Partial<Omit<CgsSettings, 'threshold'>>, ScorerOptions, JudgeOptions {
  /** Default "claims". "lexical" needs no model. */
  readonly method?: (typeof METHODS)[number];
  /** A claim with this risk or more is not supported. */
  readonly threshold?: number;
  /** In place of the trained checker: an NLI model's Hugging Face name or folder, or your own. */
  readonly entailer?: Entailer | string;
  readonly embedder?: Embedder | string;
  /** Parsed JSON: a `config` saved from a verifier or a calibration, or one saved by cgs-rag. */
  readonly config?: object;
  readonly limits?: Partial<Limits>;
  /** For calls of your own. A pipeline or an adapter has this option too, for the verdicts that it asks for. */
  readonly telemetry?: TelemetryOptions;
}

const VERIFIER_KEYS: Keys<VerifierOptions> = {
  method: true,
  threshold: true,
  entailer: true,
  embedder: true,
  config: true,
  limits: true,
  mode: true,
  direction: true,
  weights: true,
  scorer: true,
  scorerUrl: true,
  judge: true,
  judgeBand: true,
  telemetry: true,
};

/** Is shown each of a verifier's models under a name of its own, and gives what is to be called in its place. */
export type ModelRouter = <Model extends (input: never, options: never) => Promise<unknown>>(
  name: string,
  model: Model,
) => Model;

export function createVerifier(options: VerifierOptions = {}): Verifier {
  demandOptions('createVerifier', options, VERIFIER_KEYS);
  const local = createLocalVerifier(options, (_, model) => model);
  return traced(withJudge(local, options), options.telemetry);
}

/** With no judge. Every model must pass through `route`, since the server ends its text threads without warning. */
export function createLocalVerifier(options: VerifierOptions, route: ModelRouter): Verifier {
  validateLimits(options.limits);
  demandOneOf('method', options.method, METHODS);
  const saved = options.config === undefined ? undefined : parseConfig(options.config);
  const method = options.method ?? saved?.method ?? 'claims';
  demand(method === (saved?.method ?? method), 'With this config, method', `"${saved?.method}"`, method);
  const { threshold, mode, direction, weights, scorer, scorerUrl, limits } = options;
  const isForCgs = (mode ?? direction ?? weights ?? scorer ?? scorerUrl) !== undefined;
  demand(method === 'cgs' || !isForCgs, 'With mode, direction, weights or a scorer, method', '"cgs"', method);

  // A config's weights were fitted to an entailer unless it names the trained checker.
  const role = method === 'cgs' ? 'cgs-entailer' : saved ? 'entailer' : 'checker';
  const model = options.entailer ?? saved?.entailer ?? DEFAULT_MODELS[role];
  const { id, entail } = entailerFrom(model);
  const entailer = { id, entail: route('entailer', withCache(entail)) };
  const embedder = embedderFrom(options.embedder ?? saved?.embedder);
  const language = languageOf(id);
  const checker =
    method === 'lexical'
      ? LEXICAL
      : model === DEFAULT_MODELS.checker
        ? createChecker(route)
        : checkerFrom(entailer, language);

  const defaults = method === 'cgs' ? DEFAULT_CGS : checker.riskModel;
  const ids = { claims: { entailer: entailer.id }, lexical: {}, cgs: { entailer: entailer.id, embedder: embedder.id } };
  const given = Object.entries({ threshold, mode, direction, weights }).filter(([, value]) => value !== undefined);
  const settings = { ...defaults, ...saved, ...ids[method], ...Object.fromEntries(given) };
  const config = parseConfig({ format: CONFIG_FORMAT, method, ...settings });
  if (config.method === 'cgs') {
    const measureConfidence = route('scorer', createScorer(config.mode, options));
    const routed = { id: embedder.id, embed: route('embedder', embedder.embed) };
    return verifierFrom({ config, models: { embedder: routed, entailer, language, measureConfidence } }, limits);
  }
  demandSignals(config, checker.signals);
  // At 0, even a quotation would be flagged.
  demand(config.threshold > 0, 'threshold', 'above 0', config.threshold);
  return verifierFrom({ config, checker }, limits);
}

function createChecker(route: ModelRouter): ClaimChecker {
  const { id, mark } = createMarker(DEFAULT_MODELS.checker, 'Checking claims');
  return trainedChecker({ id, mark: route('checker', withCache(mark)) });
}
