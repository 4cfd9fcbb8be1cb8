import { top } from '../../math/top.ts';
import { dot, type Matrix, rowOf, stack } from '../../math/vectors.ts';
import { handToWorker, inWorker } from '../../models/runtime/worker-client.ts';
import type { Neighbour } from '../store.ts';

/** Up to this many multiplications, plain JavaScript is done before ONNX Runtime has started. */
const SMALL_PRODUCT = 8e6;
const SCORES_AT_ONCE = 2 ** 23;

/** A collection's unit vectors. A large table lives in the inference thread: ONNX Runtime can't read shared memory. */
export interface VectorTable {
  readonly ids: Float64Array;
  readonly vectors: Matrix | number;
  /** True once the thread that held it has died. */
  isLost(): boolean;
  release(): void;
}

export function loadVectors(
  rows: Iterable<readonly [id: number, bytes: Uint8Array]>,
  count: number,
  without: readonly (readonly number[])[],
): VectorTable {
  const ids = new Float64Array(count);
  let matrix: Matrix = stack([]);
  let row = 0;
  for (const [id, bytes] of rows) {
    const columns = bytes.length / 4;
    if (row === 0) matrix = { data: new Float32Array(count * columns), rows: count, columns };
    ids[row] = id;
    new Uint8Array(matrix.data.buffer, row * bytes.length).set(bytes);
    projectAndNormalise(rowOf(matrix, row++), without);
  }
  if (matrix.data.length <= SMALL_PRODUCT) return { ids, vectors: matrix, isLost: () => false, release() {} };
  const { key, ...handle } = handToWorker(matrix);
  return { ids, vectors: key, ...handle };
}

function projectAndNormalise(vector: Float32Array, without: readonly (readonly number[])[]): void {
  for (const direction of without) {
    const along = dot(direction, vector);
    for (let i = 0; i < vector.length; i++) vector[i]! -= along * direction[i]!;
  }
  let squares = 0;
  for (let i = 0; i < vector.length; i++) squares += vector[i]! * vector[i]!;
  const scale = 1 / (Math.sqrt(squares) || 1);
  if (Math.abs(scale - 1) > 1e-6) for (let i = 0; i < vector.length; i++) vector[i]! *= scale;
}

export async function exactSearch(
  { ids, vectors: passages }: VectorTable,
  questions: readonly Float32Array[],
  count: number,
  allowed?: Uint8Array,
): Promise<Neighbour[][]> {
  const inPlace = typeof passages !== 'number' && questions.length * passages.data.length <= SMALL_PRODUCT;
  const step = Math.max(16, Math.floor(SCORES_AT_ONCE / ids.length));
  const parts = [];
  for (let start = 0; start < questions.length; start += step) {
    const part = questions.slice(start, start + step);
    parts.push(
      inPlace
        ? part.map((question) => top(scoresOf(passages, question), count, allowed))
        : inWorker('nearest', { questions: stack(part), passages, count, allowed }),
    );
  }
  const best = (await Promise.all(parts)).flat();
  return best.map((found) => found.map(({ index, score }) => ({ id: ids[index]!, similarity: score })));
}

/** Written out because `dot`, which is called with every kind of array, runs several times slower. */
function scoresOf({ data, rows, columns }: Matrix, question: Float32Array): Float64Array {
  const scores = new Float64Array(rows);
  for (let row = 0, at = 0; row < rows; row++) {
    let total = 0;
    for (let i = 0; i < columns; i++) total += question[i]! * data[at++]!;
    scores[row] = total;
  }
  return scores;
}
