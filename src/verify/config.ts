import { z } from 'zod';
import { GroundwireError } from '../core/errors.ts';
import type { CgsSettings } from './cgs/cgs.ts';
import type { RiskModel } from './risk.ts';

/** Raise this, and add a migration, when the meaning of a saved config changes. */
export const CONFIG_FORMAT = 1;

/** A verifier's settings as JSON. `entailer` and `embedder` are the ids of the models that it was made with. */
export type VerifierConfig = { readonly format: 1; readonly entailer?: string; readonly embedder?: string } & (
  | ({ readonly method: 'claims' | 'lexical' } & RiskModel)
  | ({ readonly method: 'cgs' } & CgsSettings)
);

const common = {
  format: z.literal(CONFIG_FORMAT),
  entailer: z.string().optional(),
  embedder: z.string().optional(),
  threshold: z.number().min(0).max(1),
};
const weight = z.number().min(0);
const cgs = {
  mode: z.enum(['auto', 'lite', 'full']),
  weights: z
    .object({ alpha: weight, beta: weight, gamma: weight })
    .refine(({ alpha, beta, gamma }) => alpha + beta + gamma > 0, 'one must be above 0'),
};

const OWN = z.discriminatedUnion('method', [
  z.object({
    ...common,
    method: z.enum(['claims', 'lexical']),
    bias: z.number(),
    weights: z.record(z.string(), z.number()),
  }),
  z.object({ ...common, ...cgs, method: z.literal('cgs'), direction: z.enum(['grounding', 'risk']) }),
]);

const CGS_RAG = z
  .object({
    ...cgs,
    mode: cgs.mode.default('auto'),
    threshold: common.threshold,
    direction: z.enum(['cosine_as_grounding', 'cosine_as_risk']),
  })
  .transform(
    ({ direction, ...rest }): VerifierConfig => ({
      format: CONFIG_FORMAT,
      method: 'cgs',
      direction: direction === 'cosine_as_risk' ? 'risk' : 'grounding',
      ...rest,
    }),
  );

/** Reads a config saved by groundwire or by cgs-rag. */
export function parseConfig(json: unknown): VerifierConfig {
  const { format, method, direction } = Object(json) as Record<string, unknown>;
  if (typeof format === 'number' && format > CONFIG_FORMAT) {
    const message = `The verifier config has format ${format}, and this version reads up to ${CONFIG_FORMAT}: upgrade groundwire.`;
    throw new GroundwireError('INVALID_OPTION', message);
  }
  const parsed = (method === undefined && direction !== undefined ? CGS_RAG : OWN).safeParse(json);
  if (parsed.success) return parsed.data;
  const { path, message } = parsed.error.issues[0]!;
  throw invalid(`${path.join('.') || 'the config'}: ${message}`);
}

/** A misspelt name would otherwise switch its signal off. */
export function demandSignals({ weights }: RiskModel, signals: readonly string[]): void {
  const unknown = Object.keys(weights).find((name) => !signals.includes(name));
  if (unknown) throw invalid(`weights: no signal is named "${unknown}"`);
}

function invalid(cause: string): GroundwireError {
  return new GroundwireError('INVALID_OPTION', `The verifier's settings are not valid: ${cause}.`);
}
