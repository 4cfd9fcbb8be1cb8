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

/** A float32 product of the entailer's largest shape, with prepacked weights, on the same runtime and threads. */
export async function bareProductRate(): Promise<number> {
  process.env.ORT_DISABLE_TELEMETRY = '1';
  const { openSession, Tensor } = await import('../../src/models/runtime/onnx-runtime.ts');
  const [rows, inner, columns, repeats] = [768, 768, 3072, 40];
  const values = (count: number): Float32Array => new Float32Array(count).map(seededRandom(1));
  const graph = new OnnxWriter();
  const factors = [
    graph.input('x', 'float32', [rows, inner]),
    graph.constant(values(inner * columns), [inner, columns]),
  ];
  const session = await openSession(graph.serialise(graph.op('MatMul', factors)));
  const x = new Tensor('float32', values(rows * inner), [rows, inner]);
  return bestRate(2 * rows * inner * columns * repeats, 5, async () => {
    for (let repeat = 0; repeat < repeats; repeat++) await session.run({ x });
  });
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
