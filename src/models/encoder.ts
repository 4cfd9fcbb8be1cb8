import { existsSync } from 'node:fs';
import { readFile, rename, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Encoding } from 'tokenizers';
import type { CallOptions } from '../core/call.ts';
import { GroundwireError } from '../core/errors.ts';
import { fingerprint } from '../core/hash.ts';
import { withLock } from './cache.ts';
import { readArchitecture } from './graph/architecture.ts';
import type { EncoderFiles } from './graph/compile.ts';
import type { Head } from './graph/encoder-graph.ts';
import type { GraphPrecision } from './graph/layers.ts';
import { checkpointNameOf, recordOf } from './hub/catalog.ts';
import { type Checkpoint, findCheckpoint, readCheckpointJson } from './hub/checkpoint.ts';
import { packageFile } from './package-file.ts';
import { inWorker } from './runtime/worker-client.ts';
import { statedLength } from './sentence-transformers.ts';
import { loadTokenizer, type Tokenize } from './tokenizer.ts';

/** Raise this when the graphs change, so that cached ones are built again. */
const GRAPH_VERSION = 1;
/** Enough to keep the processor busy, and few enough for activations to stay in its cache. */
const TOKENS_PER_BATCH = 768;
const TEXTS_PER_ROUND = 512;

export interface Encoder {
  readonly checkpoint: Checkpoint;
  readonly files: EncoderFiles;
  readonly tokenize: Tokenize;
}

export type Texts = readonly [first: string, second?: string];

/** Wraps a loader so that it runs on first use, once, and again only after a failure. */
export function lazily<T>(load: (options: CallOptions) => Promise<T>): (options?: CallOptions) => Promise<T> {
  let loading: Promise<T> | undefined;
  return async function loaded(options = {}): Promise<T> {
    const shared = loading !== undefined;
    loading ??= load(options).catch((error: unknown) => {
      loading = undefined;
      throw error;
    });
    // Another caller's abort is no reason for this one to fail.
    return loading.catch((error: unknown) =>
      shared && !(error instanceof GroundwireError) ? loaded(options) : Promise.reject(error),
    );
  };
}

export async function loadEncoder(
  name: string,
  head: Head,
  options: CallOptions,
  precision: GraphPrecision = 'float32',
): Promise<Encoder> {
  const checkpoint = await findCheckpoint(checkpointNameOf(name), options);
  const architecture = readArchitecture(name, await readCheckpointJson(checkpoint, 'config.json'));
  const files = await compiled(checkpoint, { architecture, head, precision, adapter: adapterPathOf(name) }, options);
  const maxTokens = Math.min(architecture.maxTokens, await statedLength(checkpoint));
  return { checkpoint, files, tokenize: await loadTokenizer(checkpoint, maxTokens) };
}

/** Downloads a model and builds its graphs: those on record, or the one for the job that its config names. */
export async function prefetchModel(name: string, options: CallOptions): Promise<void> {
  const record = recordOf(name);
  const head = record?.head ?? (await headInConfig(await findCheckpoint(name, options)));
  for (const precision of record?.precisions ?? [undefined]) await loadEncoder(name, head, options, precision);
}

async function headInConfig(checkpoint: Checkpoint): Promise<Head> {
  const config = await readCheckpointJson<{ architectures?: string[] }>(checkpoint, 'config.json');
  const job = config?.architectures?.[0] ?? '';
  return job.endsWith('SequenceClassification') ? 'classifier' : job.endsWith('QuestionAnswering') ? 'span' : 'states';
}

function adapterPathOf(name: string): string | undefined {
  const file = recordOf(name)?.adapter?.file;
  return file && packageFile(`#adapters/${file}`);
}

async function compiled(
  checkpoint: Checkpoint,
  design: Pick<EncoderFiles, 'architecture' | 'head' | 'precision' | 'adapter'>,
  options: CallOptions,
): Promise<EncoderFiles> {
  const { architecture, head, precision, adapter } = design;
  const weights = join(checkpoint.folder, 'model.safetensors');
  const { size, mtimeMs } = await stat(weights).catch((cause: unknown) => {
    throw new GroundwireError('MODEL_UNAVAILABLE', `${checkpoint.folder} has no model.safetensors.`, { cause });
  });
  // A download never changes, and copying the cache alters times; a user's folder may be overwritten.
  const version = checkpoint.folder.startsWith(checkpoint.cache)
    ? checkpoint.folder.slice(checkpoint.cache.length)
    : mtimeMs;
  const changes = adapter ? [await readFile(adapter, 'base64')] : [];
  const key = fingerprint([GRAPH_VERSION, architecture, head, precision, size, version, ...changes]);
  const graph = join(checkpoint.cache, `graph-${key}`);
  const files = { ...design, name: checkpoint.name, weights, graph };
  if (existsSync(graph)) return files;
  await withLock(checkpoint.cache, options.signal, async () => {
    if (existsSync(graph)) return;
    const staging = `${graph}.incomplete`;
    const task = `Preparing ${checkpoint.name}`;
    options.onProgress?.({ task, done: 0, total: 1, isSetup: true });
    try {
      await inWorker('compile', { ...files, graph: staging });
      await rename(staging, graph);
    } finally {
      await rm(staging, { recursive: true, force: true });
    }
    options.onProgress?.({ task, done: 1, total: 1, isSetup: true });
  });
  return files;
}

/** Runs texts through an encoder in batches of similar length, and returns `read` of each output, in input order. */
export async function encodeAll<T>(
  encoder: Encoder,
  inputs: readonly Texts[],
  options: CallOptions & { readonly task: string },
  read: (output: Float32Array, encoding: Encoding, index: number) => T,
): Promise<T[]> {
  const results = new Array<T>(inputs.length);
  let done = 0;
  for (let offset = 0; offset < inputs.length; offset += TEXTS_PER_ROUND) {
    const encodings = await Promise.all(
      inputs.slice(offset, offset + TEXTS_PER_ROUND).map((texts) => encoder.tokenize(...texts)),
    );
    for (const batch of batchByLength(encodings.map((encoding) => encoding.getLength()))) {
      options.signal?.throwIfAborted();
      const sequences = batch.map((i) => ({ ids: encodings[i]!.getIds(), typeIds: encodings[i]!.getTypeIds() }));
      const outputs = await inWorker('encode', { files: encoder.files, sequences });
      for (const [row, i] of batch.entries()) results[offset + i] = read(outputs[row]!, encodings[i]!, offset + i);
      done += batch.length;
      options.onProgress?.({ task: options.task, done, total: inputs.length });
    }
  }
  return results;
}

/** Groups indices, longest first, closing a batch when it is full or a sequence would need much padding. */
export function batchByLength(lengths: readonly number[]): number[][] {
  const batches: number[][] = [];
  for (const index of [...lengths.keys()].sort((a, b) => lengths[b]! - lengths[a]!)) {
    const open = batches.at(-1);
    const padded = open ? lengths[open[0]!]! : 0;
    if (open && (open.length + 1) * padded <= TOKENS_PER_BATCH && padded - lengths[index]! <= 10) open.push(index);
    else batches.push([index]);
  }
  return batches;
}
