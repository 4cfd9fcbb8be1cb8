import { resolve } from 'node:path';
import { GroundwireError } from '../core/errors.ts';
import type { Embedder } from '../core/models.ts';
import { demandOptions, type Keys } from '../core/options.ts';
import { demand, demandCount, demandOneOf } from '../core/validate.ts';
import { normalise } from '../math/vectors.ts';
import { encodeAll, lazily, loadEncoder } from './encoder.ts';
import { PRECISIONS, type Precision } from './graph/layers.ts';
import { createHostedEmbedder, isHosted, keyForStored } from './hosted/embedder.ts';
import { SERVICE_KEYS, type ServiceOptions } from './hosted/service.ts';
import { DEFAULT_MODELS } from './hub/catalog.ts';
import { type Checkpoint, isFolder, readCheckpointJson } from './hub/checkpoint.ts';

export interface EmbedderOptions extends ServiceOptions {
  /** A Hugging Face name, a folder, or a hosted model: "openai:MODEL" or "ollama:MODEL". */
  readonly model?: string;
  /** Put before each question, for models trained with one, such as E5's "query: ". */
  readonly queryPrefix?: string;
  readonly passagePrefix?: string;
  /** Default "float32". "int8" is faster, and its vectors differ a little. */
  readonly precision?: Precision;
  /** The most texts in a request to a hosted model. Default 128, halved until the server accepts it. */
  readonly batchSize?: number;
}

const EMBEDDER_KEYS: Keys<EmbedderOptions> = {
  model: true,
  queryPrefix: true,
  passagePrefix: true,
  precision: true,
  batchSize: true,
  ...SERVICE_KEYS,
};

type Pool = (states: Float32Array, width: number) => Float32Array;

// Vectors are normalised afterwards, so a sum serves for any kind of mean.
const POOLS: Readonly<Record<string, Pool>> = {
  cls: (states, width) => states.subarray(0, width),
  mean: (states, width) => fold(states, width, (a, b) => a + b),
  mean_sqrt_len: (states, width) => fold(states, width, (a, b) => a + b),
  max: (states, width) => fold(states, width, Math.max),
};

/** An embedder that gives unit vectors. The model loads on first use. */
export function createEmbedder(options: EmbedderOptions = {}): Embedder {
  demandOptions('createEmbedder', options, EMBEDDER_KEYS);
  const { model = DEFAULT_MODELS.embedder, queryPrefix = '', passagePrefix = '', precision = 'float32' } = options;
  demand(typeof model === 'string', 'model', 'a name or a folder', model);
  demandOneOf('precision', precision, PRECISIONS);
  demandCount('batchSize', options.batchSize, 1);
  if (isHosted(model)) return createHostedEmbedder(model, options);
  demand(options.baseUrl === undefined, 'With a base URL, the embedder', 'openai:MODEL or ollama:MODEL', model);
  const load = lazily(async (call) => {
    const encoder = await loadEncoder(model, 'states', call, precision);
    return { encoder, pool: await readPooling(encoder.checkpoint) };
  });
  const name = isFolder(model) ? resolve(model) : model;
  const settings = JSON.stringify({
    ...((queryPrefix || passagePrefix) && { queryPrefix, passagePrefix }),
    ...(precision !== 'float32' && { precision }),
  });
  return {
    id: settings === '{}' ? name : `${name} ${settings}`,
    async embed(texts, call) {
      if (texts.length === 0) return [];
      const { encoder, pool } = await load(call);
      const prefix = call.kind === 'question' ? queryPrefix : passagePrefix;
      const inputs = texts.map((text) => [prefix + text.trim()] as const);
      return encodeAll(encoder, inputs, { ...call, task: `Embedding ${call.kind}s` }, (states, encoding, index) => {
        if (call.onTruncated && encoding.getOverflowing().length > 0) call.onTruncated(index);
        return normalise(pool(states, encoder.files.architecture.width));
      });
    },
  };
}

/** The options behind an embedder's id, so that an index can be opened without repeating them. */
export function embedderOptionsOf(id: string): EmbedderOptions {
  const settings = id.search(/ \{"(?:queryPrefix|precision|baseUrl)":/);
  if (settings < 0) return { model: id };
  const options = { model: id.slice(0, settings), ...JSON.parse(id.slice(settings)) };
  return { ...options, ...keyForStored(options.model, options.baseUrl) };
}

async function readPooling(checkpoint: Checkpoint): Promise<Pool> {
  const modules = (await readCheckpointJson<{ type: string }[]>(checkpoint, 'modules.json')) ?? [];
  const extra = modules.find(({ type }) => !/\.(Transformer|Pooling|Normalize)$/.test(type));
  const config = await readCheckpointJson<Record<string, unknown>>(checkpoint, '1_Pooling/config.json');
  const flagged = Object.keys(config ?? {})
    .filter((key) => key.startsWith('pooling_mode_') && config?.[key])
    .map((key) => key.replace(/^pooling_mode_|_tokens?$/g, ''));
  const mode = String(config?.pooling_mode ?? (flagged.join(' and ') || 'mean'));
  const pool = POOLS[mode];
  if (pool && !extra) return pool;
  const part = extra ? `the module ${extra.type}` : `${mode} pooling`;
  throw new GroundwireError('MODEL_UNSUPPORTED', `${checkpoint.name} uses ${part}, which isn't supported.`);
}

function fold(states: Float32Array, width: number, combine: (a: number, b: number) => number): Float32Array {
  const pooled = states.slice(0, width);
  for (let start = width; start < states.length; start += width) {
    for (let i = 0; i < width; i++) pooled[i] = combine(pooled[i]!, states[start + i]!);
  }
  return pooled;
}
