import { top } from '../math/top.ts';
import { dot, type Matrix, rowOf, stack } from '../math/vectors.ts';
import { inWorker } from '../models/runtime/worker-client.ts';
import type { Neighbour } from './store.ts';

/** Up to this many multiplications, plain JavaScript is done before ONNX Runtime has started. */
const SMALL_PRODUCT = 8e6;
const SCORES_AT_ONCE = 2 ** 23;

/** A collection's unit vectors in memory that the inference thread shares. */
export interface VectorTable extends Matrix {
  readonly ids: Float64Array;
}

export function loadVectors(
  rows: Iterable<readonly [id: number, bytes: Uint8Array]>,
  count: number,
  without: readonly (readonly number[])[],
): VectorTable {
  let table = {
    ids: new Float64Array(count),
    data: new Float32Array(new SharedArrayBuffer(0)),
    rows: count,
    columns: 0,
  };
  let row = 0;
  for (const [id, bytes] of rows) {
    if (row === 0)
      table = {
        ...table,
        data: new Float32Array(new SharedArrayBuffer(count * bytes.length)),
        columns: bytes.length / 4,
      };
    table.ids[row] = id;
    new Uint8Array(table.data.buffer, row * bytes.length).set(bytes);
    const vector = rowOf(table, row++);
    for (const direction of without) {
      const along = dot(direction, vector);
      for (let i = 0; i < vector.length; i++) vector[i]! -= along * direction[i]!;
    }
    let squares = 0;
    for (let i = 0; i < vector.length; i++) squares += vector[i]! * vector[i]!;
    const scale = 1 / (Math.sqrt(squares) || 1);
    if (Math.abs(scale - 1) > 1e-6) for (let i = 0; i < vector.length; i++) vector[i]! *= scale;
  }
  return table;
}

export async function exactSearch(
  table: VectorTable,
  questions: readonly Float32Array[],
  count: number,
  allowed?: Uint8Array,
): Promise<Neighbour[][]> {
  const { ids, ...passages } = table;
  const best = [];
  if (questions.length * table.data.length <= SMALL_PRODUCT) {
    for (const question of questions)
      best.push(
        top(
          ids.map((_, row) => dot(question, rowOf(table, row))),
          count,
          allowed,
        ),
      );
  } else {
    const step = Math.max(16, Math.floor(SCORES_AT_ONCE / table.rows));
    for (let start = 0; start < questions.length; start += step) {
      best.push(
        ...(await inWorker('nearest', {
          questions: stack(questions.slice(start, start + step)),
          passages,
          count,
          allowed,
        })),
      );
    }
  }
  return best.map((found) => found.map(({ index, score }) => ({ id: ids[index]!, similarity: score })));
}
