import type { InferenceSession } from 'onnxruntime-web';
import { type Scored, top } from '../../math/top.ts';
import type { Matrix } from '../../math/vectors.ts';
import type { EncoderFiles } from '../graph/compile.ts';
import { distanceRows } from '../graph/relative-attention.ts';
import { Safetensors } from '../weights/safetensors.ts';
import { openSession, Tensor } from './onnx-runtime.ts';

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

const encoders = new Map<string, LoadedEncoder>();
const matrices = new Map<number, Matrix>();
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
    // In 8 bits, a run's activations share one scale, so each sequence runs alone: no output may depend on its batch.
    const batches = files.precision === 'float32' ? [sequences] : sequences.map((sequence) => [sequence]);
    const outputs: Float32Array[] = [];
    for (const batch of batches) {
      const output = await run(encoder.session, feedsFor(encoder, files, batch));
      const [, tokens, width] = output.dims as [number, number, number];
      for (const [row, { ids }] of batch.entries()) {
        const start = row * tokens * width;
        outputs.push((output.data as Float32Array).slice(start, start + Math.min(tokens, ids.length) * width));
      }
    }
    return outputs;
  },

  /** Holds a matrix for `nearest` to use by its key, or drops it when none is given. */
  async keep({ key, matrix }: { key: number; matrix?: Matrix }): Promise<void> {
    const earlier = matrices.get(key)?.data.buffer as ArrayBuffer | undefined;
    // This thread allocates too little for a collection to come soon. Detached into a closed port, it is freed now.
    if (earlier) {
      const { port1, port2 } = new MessageChannel();
      port1.postMessage(earlier, [earlier]);
      port2.close();
    }
    if (matrix) matrices.set(key, matrix);
    else matrices.delete(key);
  },

  async nearest(input: {
    questions: Matrix;
    passages: Matrix | number;
    count: number;
    allowed?: Uint8Array;
  }): Promise<Scored[][]> {
    const { questions, count, allowed } = input;
    const passages = typeof input.passages === 'number' ? matrices.get(input.passages)! : input.passages;
    product ??= await openSession((await import('../graph/compile.ts')).productGraph());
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
  const session = await openSession(files.graph).catch(async () => {
    // A cached graph may have been cut short, as by a copy that ran out of room.
    (await import('../graph/compile.ts')).recompileEncoder(files);
    return openSession(files.graph);
  });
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
