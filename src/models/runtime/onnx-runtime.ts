// ONNX Runtime: the native build, or where that couldn't be installed, the WebAssembly one.
import { readFileSync, writeSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import type { InferenceSession } from 'onnxruntime-web';
import { systemCodeOf } from '../../core/errors.ts';

const THREADS = Number(process.env.GROUNDWIRE_THREADS) || Math.min(8, availableParallelism());
const OPTIONS: InferenceSession.SessionOptions = {
  intraOpNumThreads: THREADS,
  logSeverityLevel: 4,
  extra: {
    // Each session has its own threads, which would otherwise spin on while the next model runs.
    session: { force_spinning_stop: '1' },
    // The fused kernel takes five times as long as its two parts.
    optimization: { disable_specified_optimizers: 'SkipLayerNormFusion' },
  },
};

const native = process.env.GROUNDWIRE_RUNTIME === 'web' ? undefined : await loadNative();
const runtime = native ?? (await loadWeb());

export const { Tensor } = runtime;
export type Tensor = InstanceType<typeof Tensor>;

/** Opens a graph's bytes, or a folder that holds model.onnx and weights.bin. */
export function openSession(graph: Uint8Array | string): Promise<InferenceSession> {
  if (typeof graph !== 'string') return runtime.InferenceSession.create(graph, OPTIONS);
  if (native) return native.InferenceSession.create(join(graph, 'model.onnx'), OPTIONS);
  const externalData = [{ path: 'weights.bin', data: readFileSync(join(graph, 'weights.bin')) }];
  return runtime.InferenceSession.create(readFileSync(join(graph, 'model.onnx')), { ...OPTIONS, externalData });
}

async function loadNative(): Promise<typeof import('onnxruntime-web') | undefined> {
  try {
    return await import('onnxruntime-node');
  } catch (error) {
    // Installed and yet not loadable, it has no build for this system, as on Intel Macs and Alpine.
    const [why, advice] =
      systemCodeOf(error) === 'ERR_MODULE_NOT_FOUND'
        ? ['is not installed', 'For native speed, reinstall with ONNXRUNTIME_NODE_INSTALL=skip set.']
        : ['has no build that loads on this system', 'GROUNDWIRE_RUNTIME=web silences this.'];
    // A worker's process.stderr is relayed, and may be lost when the process ends.
    writeSync(
      2,
      `groundwire: onnxruntime-node ${why}, so models run on WebAssembly, several times slower. ${advice}\n`,
    );
    return undefined;
  }
}

async function loadWeb(): Promise<typeof import('onnxruntime-web')> {
  const web = await import('onnxruntime-web');
  web.env.wasm.numThreads = THREADS;
  return web;
}
