import type { Head } from '../graph/encoder-graph.ts';
import type { GraphPrecision } from '../graph/layers.ts';

/** All that is known of a default model. What was fitted to it goes by its id, so other weights need another id. */
export interface ModelRecord {
  /** The name in options and saved settings. Without an adapter, that of the checkpoint. */
  readonly id: string;
  /** The public checkpoint that the adapter changes, and the adapter's file in the package's adapters/. */
  readonly adapter?: { readonly base: string; readonly file: string };
  readonly head: Head;
  /** Those that the defaults run it in. */
  readonly precisions: readonly GraphPrecision[];
  readonly language: 'English';
}

const ENGLISH = { language: 'English', precisions: ['float32'] } as const;
const TRAINED = { ...ENGLISH, head: 'marks', precisions: ['rotated-int8'] } as const;
const NLI = 'MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli';

export const CATALOG = {
  // Indexes use it in 8 bits, and CGS in 32.
  embedder: {
    ...ENGLISH,
    id: 'sentence-transformers/all-MiniLM-L6-v2',
    head: 'states',
    precisions: ['float32', 'int8'],
  },
  reranker: { ...ENGLISH, id: 'cross-encoder/ms-marco-MiniLM-L6-v2', head: 'classifier' },
  checker: {
    ...TRAINED,
    id: 'groundwire/checker-1',
    adapter: { base: NLI, file: 'checker-1.safetensors' },
  },
  answerability: {
    ...TRAINED,
    id: 'groundwire/answerability-1',
    adapter: { base: 'cross-encoder/ms-marco-MiniLM-L12-v2', file: 'answerability-1.safetensors' },
  },
  entailer: { ...ENGLISH, id: NLI, head: 'classifier' },
  'cgs-entailer': { ...ENGLISH, id: 'cross-encoder/nli-deberta-v3-small', head: 'classifier' },
  reader: { ...ENGLISH, id: 'deepset/roberta-base-squad2', head: 'span' },
} as const satisfies Record<string, ModelRecord>;

/** The id of each role's model. */
export const DEFAULT_MODELS = Object.fromEntries(
  Object.entries(CATALOG).map(([role, { id }]) => [role, id]),
) as Readonly<Record<keyof typeof CATALOG, string>>;

export function recordOf(id: string | undefined): ModelRecord | undefined {
  return Object.values<ModelRecord>(CATALOG).find((record) => record.id === id);
}

/** The name of what is downloaded for a model. */
export function checkpointNameOf(id: string): string {
  return recordOf(id)?.adapter?.base ?? id;
}

/** The only language that a model knows, where that is on record. */
export function languageOf(id: string | undefined): 'English' | undefined {
  return recordOf(id)?.language;
}
