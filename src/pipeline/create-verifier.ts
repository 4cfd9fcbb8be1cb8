import type { CallOptions } from '../core/call.ts';
import { inRow } from '../core/errors.ts';
import { type Limits, validateLimits } from '../core/limits.ts';
import type { Embedder, Entailer } from '../core/models.ts';
import { CALL_KEYS, demandOptions, type Keys } from '../core/options.ts';
import { demand, demandOneOf, demandShare } from '../core/validate.ts';
import { DEFAULT_MODELS } from '../models/hub/catalog.ts';
import { embedderFrom, entailerFrom } from '../models/resolve.ts';
import { remembering } from '../verify/cache.ts';
import { type CalibrationReport, checkLabels } from '../verify/calibration/cross-validate.ts';
import type { ErrorBound } from '../verify/calibration/thresholds.ts';
import { type CgsSettings, DEFAULT_CGS } from '../verify/cgs/cgs.ts';
import { CONFIG_FORMAT, parseConfig, type VerifierConfig } from '../verify/config.ts';
import type { Case } from '../verify/examine.ts';
import { caseOf, type VerifyInput, withPassageIds } from '../verify/input.ts';
import type { Verification } from '../verify/result.ts';
import { SHIPPED } from '../verify/risk.ts';
import { methodOf } from '../verify/verify.ts';
import type { ScorerOptions } from './cgs-scorer.ts';

export const METHODS = ['claims', 'lexical', 'cgs'] as const;

/** `mode`, `direction`, `weights` and `embedder` are for CGS. Each option overrides `config`. */
export interface VerifierOptions extends Partial<Omit<CgsSettings, 'threshold'>>, ScorerOptions {
  /** Default "claims". "lexical" needs no model. */
  readonly method?: (typeof METHODS)[number];
  /** A claim with this risk or more is not supported. */
  readonly threshold?: number;
  /** A Hugging Face name, a folder, or your own. */
  readonly entailer?: Entailer | string;
  readonly embedder?: Embedder | string;
  /** Parsed JSON: a `config` saved from a verifier or a calibration, or one saved by cgs-rag. */
  readonly config?: object;
  readonly limits?: Partial<Limits>;
}

export interface LabelledAnswer extends VerifyInput {
  /** 1 or true when the context doesn't support the answer. */
  readonly label: 0 | 1 | boolean;
  /** Rows that share a source stay on one side of each split. By default, those with the same context. */
  readonly group?: string;
}

export interface VerifierCalibration extends CalibrationReport {
  /** Save it as JSON, and pass it to `createVerifier`. */
  readonly config: VerifierConfig;
}

export interface Verifier {
  readonly config: VerifierConfig;
  verify(input: VerifyInput, options?: CallOptions): Promise<Verification>;
  /** The same for many answers, which share the model's batches. */
  verifyMany(inputs: readonly VerifyInput[], options?: CallOptions): Promise<Verification[]>;
  /** Fits new settings to 50 or more labelled answers. This verifier stays as it is. */
  calibrate(rows: readonly LabelledAnswer[], options?: CallOptions & ErrorBound): Promise<VerifierCalibration>;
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
};
const CALIBRATE_KEYS: Keys<CallOptions & ErrorBound> = { maxMissRate: true, maxFalseFlags: true, ...CALL_KEYS };

export function createVerifier(options: VerifierOptions = {}): Verifier {
  demandOptions('createVerifier', options, VERIFIER_KEYS);
  validateLimits(options.limits);
  demandOneOf('method', options.method, METHODS);
  const saved = options.config === undefined ? undefined : parseConfig(options.config);
  const method = options.method ?? saved?.method ?? 'claims';
  demand(method === (saved?.method ?? method), 'With this config, method', `"${saved?.method}"`, method);
  const { threshold, mode, direction, weights, scorer, scorerUrl, limits } = options;
  demand(
    method === 'cgs' || (mode ?? direction ?? weights ?? scorer ?? scorerUrl) === undefined,
    'With mode, direction, weights or a scorer, method',
    '"cgs"',
    method,
  );

  const entailer = entailerFrom(
    options.entailer ?? saved?.entailer ?? DEFAULT_MODELS[method === 'cgs' ? 'cgs-entailer' : 'entailer'],
  );
  const embedder = embedderFrom(options.embedder ?? saved?.embedder);
  const models = {
    claims: { entailer: entailer.id },
    lexical: {},
    cgs: { entailer: entailer.id, embedder: embedder.id },
  }[method];
  const overrides = Object.entries({ threshold, mode, direction, weights }).filter(([, value]) => value !== undefined);
  const defaults = method === 'cgs' ? DEFAULT_CGS : SHIPPED[method];
  const config = parseConfig({
    format: CONFIG_FORMAT,
    method,
    ...defaults,
    ...saved,
    ...models,
    ...Object.fromEntries(overrides),
  });
  // At 0, even a quotation would be flagged.
  demand(method === 'cgs' || config.threshold > 0, 'threshold', 'above 0', config.threshold);
  const run = methodOf(config, { embedder, entailer: remembering(entailer), scorer, scorerUrl });

  function casesOf(inputs: readonly VerifyInput[]): Case[] {
    demand(Array.isArray(inputs), 'The inputs', 'a list', inputs, 'INVALID_INPUT');
    return inputs.map((input, index) => {
      try {
        return caseOf(input, limits);
      } catch (error) {
        throw inputs.length > 1 ? inRow(error, index) : error;
      }
    });
  }
  async function verifyAll(
    name: string,
    inputs: readonly VerifyInput[],
    call: CallOptions = {},
  ): Promise<Verification[]> {
    demandOptions(name, call, CALL_KEYS);
    const results = await run.verify(casesOf(inputs), call);
    return results.map((result, index) => withPassageIds(result, inputs[index]!));
  }
  return {
    config,
    verify: async (input, call) => (await verifyAll('verify', [input], call))[0]!,
    verifyMany: (inputs, call) => verifyAll('verifyMany', inputs, call),
    async calibrate(rows, call = {}) {
      demandOptions('calibrate', call, CALIBRATE_KEYS);
      demandShare('maxMissRate', call.maxMissRate);
      demandShare('maxFalseFlags', call.maxFalseFlags);
      demand(
        !call.maxMissRate || !call.maxFalseFlags,
        'With maxMissRate, maxFalseFlags',
        'left out: one threshold keeps one bound',
        call.maxFalseFlags,
      );
      const cases = casesOf(rows).map((one, index) => {
        const row = rows[index]!;
        demand(
          [0, 1, true, false].includes(row.label),
          `The label of row ${index + 1}`,
          '1 (unsupported) or 0',
          row.label,
          'INVALID_INPUT',
        );
        return { ...one, label: Number(row.label) as 0 | 1, group: row.group ?? one.passages.join('\n') };
      });
      checkLabels(
        cases.map(({ label }) => label),
        call,
      );
      return run.calibrate(cases, call);
    },
  };
}
