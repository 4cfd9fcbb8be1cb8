import { z } from 'zod';
import { GroundwireError } from '../core/errors.ts';
import type { Calibration } from './fit.ts';

/** Raise this, and add a migration, when the meaning of a saved gate changes. That includes its scoring rule. */
export const GATE_FORMAT = 1;

export interface SavedGate {
  readonly format: 1;
  readonly scores: 'similarity' | 'distance';
  readonly sigma: number;
  /** Absent for a gate without the veto. */
  readonly answerability?: { readonly model: string; readonly threshold: number };
  readonly calibration: Calibration;
  readonly fittedOn: {
    readonly questions: 'bank' | 'own';
    /** The most hits that the retriever gave. No more are judged, as the best of more would score higher. */
    readonly hits: number;
    /** Whether hits carried their text. */
    readonly text: boolean;
    /** The caller's name for the state of the corpus and retriever. */
    readonly version: string | null;
    /** Off-topic questions and their best similarities then, to ask again. */
    readonly probes: readonly { readonly question: string; readonly best: number | null }[];
  };
}

const SCHEMA = z.object({
  format: z.literal(GATE_FORMAT),
  scores: z.enum(['similarity', 'distance']),
  sigma: z.number(),
  answerability: z.object({ model: z.string(), threshold: z.number().min(0).max(1) }).optional(),
  calibration: z.object({
    centre: z.number(),
    spread: z.number().positive(),
    floor: z.number(),
    reranker: z.string().nullable(),
    scores: z.array(z.number()).min(10),
    tailRank: z.int().min(1).max(10),
    tailScale: z.number().positive(),
    caution: z.number().min(0),
  }),
  fittedOn: z.object({
    questions: z.enum(['bank', 'own']),
    hits: z.int().positive(),
    text: z.boolean(),
    version: z.string().nullable(),
    probes: z.array(z.object({ question: z.string(), best: z.number().nullable() })),
  }),
});

export function parseSavedGate(json: unknown): SavedGate {
  const { format } = Object(json) as { format?: unknown };
  if (typeof format === 'number' && format > GATE_FORMAT) {
    const message = `The saved gate has format ${format}, and this version reads up to ${GATE_FORMAT}: upgrade groundwire.`;
    throw new GroundwireError('INVALID_OPTION', message);
  }
  const parsed = SCHEMA.safeParse(json);
  if (parsed.success) return parsed.data;
  const { path, message: fault } = parsed.error.issues[0]!;
  throw new GroundwireError('INVALID_OPTION', `This is not a saved gate: ${path.join('.') || 'the value'}: ${fault}.`);
}
