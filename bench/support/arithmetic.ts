import { seededRandom } from '../../src/math/random.ts';
import { encodeAll, loadEncoder } from '../../src/models/encoder.ts';
import { OnnxWriter } from '../../src/models/graph/onnx-writer.ts';
import { DEFAULT_MODELS } from '../../src/models/hub/catalog.ts';

/** The best of several runs, in GFLOP/s. */
async function bestRate(operations: number, runs: number, work: () => Promise<unknown>): Promise<number> {
  let best = 0;
  for (let run = 0; run < runs; run++) {
    const started = performance.now();
    await work();
    best = Math.max(best, operations / (performance.now() - started) / 1e6);
  }
  return best;
}

/** Float32 products of the entailer's largest shapes, with prepacked weights, on the same runtime and threads. */
export async function bareProductRate(): Promise<number> {
  process.env.ORT_DISABLE_TELEMETRY = '1';
  const { openSession, Tensor } = await import('../../src/models/runtime/onnx-runtime.ts');
  const [rows, narrow, wide, repeats] = [768, 768, 3072, 10];
  const random = seededRandom(1);
  // Of this size, the values neither overflow nor vanish along the chain.
  const values = (count: number, size: number): Float32Array =>
    new Float32Array(count).map(() => size * (random() - 0.5));
  const graph = new OnnxWriter();
  const widen = graph.constant(values(narrow * wide, Math.sqrt(12 / narrow)), [narrow, wide]);
  const shrink = graph.constant(values(narrow * wide, Math.sqrt(12 / wide)), [wide, narrow]);
  // One run holds them all, so that the cost of a call and of copying its output doesn't count.
  let product = graph.input('x', 'float32', [rows, narrow]);
  for (let repeat = 0; repeat < repeats; repeat++)
    product = graph.op('MatMul', [graph.op('MatMul', [product, widen]), shrink]);
  const session = await openSession(graph.serialise(product));
  const x = new Tensor('float32', values(rows * narrow, 1), [rows, narrow]);
  return bestRate(4 * rows * narrow * wide * repeats, 10, () => session.run({ x }));
}

/** Counts only the products that are carried out, on batches of six pairs of 128 tokens. */
export async function entailerRate(): Promise<number> {
  const encoder = await loadEncoder(DEFAULT_MODELS.entailer, 'classifier', {});
  const pair = ['word '.repeat(100), 'word '.repeat(25)] as const;
  const tokens = (await encoder.tokenize(...pair)).getLength();
  const { width, layers } = encoder.files.architecture;
  const positions = 2 * (2 * tokens - 1) * width;
  const block = 24 * width ** 2 + 4 * tokens * width + 2 * positions;
  // The last block works out keys, values and the keys' position scores for all tokens, and the rest for one.
  const perToken = (layers - 1) * block + 4 * width ** 2 + positions;
  const pairs = Array.from({ length: 12 }, () => pair);
  return bestRate(pairs.length * tokens * perToken, 5, () => encodeAll(encoder, pairs, { task: 'Timing' }, () => 0));
}
