import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { InferenceSession, Tensor } from 'onnxruntime-node';
import { type Scored, top } from '../../math/top.ts';
import type { Matrix } from '../../math/vectors.ts';
import type { EncoderFiles } from '../graph/compile.ts';
import { distanceRows } from '../graph/relative-attention.ts';
import { Safetensors } from '../graph/safetensors.ts';

export interface Sequence {
  readonly ids: readonly number[];
  readonly typeIds: readonly number[];
}

interface LoadedEncoder {
  readonly session: InferenceSession;
  readonly weights: Safetensors;
  readonly positions: Float32Array | undefined;
  readonly types: Float32Array | undefined;
}

const SESSION_OPTIONS: InferenceSession.SessionOptions = {
  intraOpNumThreads: Number(process.env.GROUNDWIRE_THREADS) || Math.min(8, availableParallelism()),
  logSeverityLevel: 4,
  // Each session has its own threads, which would otherwise spin on while the next model runs.
  extra: { session: { force_spinning_stop: '1' } },
};

const encoders = new Map<string, LoadedEncoder>();
let product: InferenceSession | undefined;

/** What the worker can do. Jobs run one at a time. */
export const jobs = {
  async compile(files: EncoderFiles): Promise<void> {
    (await import('../graph/compile.ts')).compileEncoder(files);
  },

  /** One array a sequence, without its padding. */
  async encode(input: { files: EncoderFiles; sequences: readonly Sequence[] }): Promise<Float32Array[]> {
    const { files, sequences } = input;
    const encoder = encoders.get(files.graph) ?? (await load(files));
    const output = await run(encoder.session, feedsFor(encoder, files, sequences));
    const [, tokens, width] = output.dims as [number, number, number];
    return sequences.map(({ ids }, row) => {
      const start = row * tokens * width;
      return (output.data as Float32Array).slice(start, start + Math.min(tokens, ids.length) * width);
    });
  },

  async nearest(input: {
    questions: Matrix;
    passages: Matrix;
    count: number;
    allowed?: Uint8Array;
  }): Promise<Scored[][]> {
    const { questions, passages, count, allowed } = input;
    product ??= await InferenceSession.create((await import('../graph/compile.ts')).productGraph(), SESSION_OPTIONS);
    const tensor = ({ data, rows, columns }: Matrix): Tensor => new Tensor('float32', data, [rows, columns]);
    const output = await run(product, { questions: tensor(questions), passages: tensor(passages) });
    return Array.from({ length: questions.rows }, (_, row) =>
      top((output.data as Float32Array).subarray(row * passages.rows, (row + 1) * passages.rows), count, allowed),
    );
  },
};

async function run(session: InferenceSession, feeds: Record<string, Tensor>): Promise<Tensor> {
  return (await session.run(feeds))[session.outputNames[0]!]!;
}

async function load(files: EncoderFiles): Promise<LoadedEncoder> {
  const session = await InferenceSession.create(join(files.graph, 'model.onnx'), SESSION_OPTIONS);
  const weights = new Safetensors(files.weights);
  const types = 'embeddings.token_type_embeddings.weight';
  const encoder = {
    session,
    weights,
    positions:
      files.architecture.firstPosition === null ? undefined : weights.read('embeddings.position_embeddings.weight'),
    types: weights.has(types) ? weights.read(types) : undefined,
  };
  encoders.set(files.graph, encoder);
  return encoder;
}

function feedsFor(encoder: LoadedEncoder, files: EncoderFiles, sequences: readonly Sequence[]): Record<string, Tensor> {
  const { width, firstPosition, relative } = files.architecture;
  const tokens = Math.max(...sequences.map(({ ids }) => ids.length));
  const embeddings = new Float32Array(sequences.length * tokens * width);
  const mask = new Int32Array(sequences.length * tokens);
  const add = (slot: number, table: Float32Array | undefined, row: number): void => {
    if (table) for (let i = 0; i < width; i++) embeddings[slot * width + i]! += table[row * width + i]!;
  };
  const hasTypes = (encoder.types?.length ?? 0) > width;
  for (const [row, { ids, typeIds }] of sequences.entries()) {
    for (const [position, id] of ids.entries()) {
      const slot = row * tokens + position;
      mask[slot] = 1;
      embeddings.set(encoder.weights.row('embeddings.word_embeddings.weight', id), slot * width);
      add(slot, encoder.positions, (firstPosition ?? 0) + position);
      add(slot, encoder.types, hasTypes ? typeIds[position]! : 0);
    }
  }
  const feeds: Record<string, Tensor> = {
    embeddings: new Tensor('float32', embeddings, [sequences.length, tokens, width]),
    mask: new Tensor('int32', mask, [sequences.length, tokens]),
  };
  if (relative && encoder.session.inputNames.includes('rows')) {
    const { rows, firstRow, endRow } = distanceRows(relative, tokens);
    feeds.rows = new Tensor('int32', rows, [tokens, tokens]);
    feeds.firstRow = new Tensor('int64', [BigInt(firstRow)]);
    feeds.endRow = new Tensor('int64', [BigInt(endRow)]);
  }
  return feeds;
}
