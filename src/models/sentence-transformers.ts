// What the files that sentence-transformers saves beside a checkpoint say of how to run it.
import { GroundwireError } from '../core/errors.ts';
import { type Checkpoint, readCheckpointJson } from './hub/checkpoint.ts';

type Pool = (states: Float32Array, width: number) => Float32Array;

// Vectors are normalised afterwards, so a sum serves for any kind of mean.
const POOLS: Readonly<Record<string, Pool>> = {
  cls: (states, width) => states.subarray(0, width),
  mean: (states, width) => fold(states, width, (a, b) => a + b),
  mean_sqrt_len: (states, width) => fold(states, width, (a, b) => a + b),
  max: (states, width) => fold(states, width, Math.max),
};

/** The most tokens that the model is meant to read. From version 5.4 on, only the tokenizer's file has it. */
export async function statedLength(checkpoint: Checkpoint): Promise<number> {
  const read = (file: string) => readCheckpointJson<Record<string, number | null>>(checkpoint, file);
  const tokenizer = (await read('modules.json')) && (await read('tokenizer_config.json'));
  const own = await read('sentence_bert_config.json');
  return own?.max_seq_length ?? tokenizer?.model_max_length ?? Number.POSITIVE_INFINITY;
}

/** The texts that the model expects before its inputs, by their names. */
export async function statedPrompts(checkpoint: Checkpoint): Promise<[name: string, prompt: string][]> {
  const file = 'config_sentence_transformers.json';
  const config = await readCheckpointJson<{ prompts?: Record<string, string> }>(checkpoint, file);
  return Object.entries(config?.prompts ?? {}).filter(([, prompt]) => prompt);
}

export async function readPooling(checkpoint: Checkpoint): Promise<Pool> {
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
