import {
  closeSync,
  fsyncSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readdirSync,
  renameSync,
  rmSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { join } from 'node:path';
import { GroundwireError, systemCodeOf } from '../../core/errors.ts';
import { cacheWriteError } from '../cache.ts';
import { withAdapter } from '../weights/adapter.ts';
import { Safetensors } from '../weights/safetensors.ts';
import type { Architecture } from './architecture.ts';
import { encoderGraph, type Head } from './encoder-graph.ts';
import { type GraphPrecision, Layers } from './layers.ts';
import { OnnxWriter } from './onnx-writer.ts';

export interface EncoderFiles {
  readonly name: string;
  readonly architecture: Architecture;
  readonly head: Head;
  readonly precision: GraphPrecision;
  /** The checkpoint's model.safetensors. */
  readonly weights: string;
  /** The file of an adapter to merge into it. */
  readonly adapter?: string;
  /** The folder of the graph built from them. */
  readonly graph: string;
}

/** Writes model.onnx, and its weights beside it, where ONNX Runtime can map them instead of copying. */
export function compileEncoder(files: EncoderFiles): void {
  const { name, architecture, head, precision, weights: path, adapter, graph: folder } = files;
  const base = new Safetensors(path);
  const weights = adapter ? withAdapter(base, new Safetensors(adapter)) : base;
  try {
    const needed = {
      states: [],
      classifier: ['classifier.weight', 'classifier.out_proj.weight'],
      span: ['qa_outputs.weight'],
      marks: ['marker.weight'],
    }[head];
    if (needed.length > 0 && !needed.some((tensor) => weights.has(tensor))) {
      const task = head === 'span' ? 'question answering' : 'classifying pairs of texts';
      throw new GroundwireError(
        'MODEL_UNSUPPORTED',
        `${name} has no head for ${task}, so it can't serve in this role.`,
      );
    }
    mkdirSync(folder, { recursive: true });
    const file = openSync(join(folder, 'weights.bin'), 'w');
    try {
      let end = 0;
      const graph = new OnnxWriter((bytes) => {
        const offset = Math.ceil(end / 4096) * 4096;
        for (end = offset; end < offset + bytes.length; ) end += writeSync(file, bytes, end - offset, undefined, end);
        return { location: 'weights.bin', offset };
      });
      const output = encoderGraph(new Layers(graph, weights, architecture.epsilon, precision), architecture, head);
      writeFileSync(join(folder, 'model.onnx'), graph.serialise(output), { flush: true });
      fsyncSync(file);
    } finally {
      closeSync(file);
    }
  } finally {
    weights.close();
  }
}

/** Builds a graph again in its place. It needs no lock: each file is replaced at once, by the same bytes in any process. */
export function recompileEncoder(files: EncoderFiles): void {
  let staging: string | undefined;
  try {
    staging = mkdtempSync(`${files.graph}.incomplete-`);
    compileEncoder({ ...files, graph: staging });
    mkdirSync(files.graph, { recursive: true });
    for (const name of readdirSync(staging)) renameSync(join(staging, name), join(files.graph, name));
  } catch (error) {
    throw error instanceof GroundwireError || !systemCodeOf(error) ? error : cacheWriteError(files.graph, error);
  } finally {
    if (staging) rmSync(staging, { recursive: true, force: true });
  }
}

/** The products of each question with each passage. Questions go on the left: the other order is 14 times slower. */
export function productGraph(): Uint8Array {
  const graph = new OnnxWriter();
  const inputs = ['questions', 'passages'].map((name) => graph.input(name, 'float32', [name, 'dimensions']));
  return graph.serialise(graph.op('Gemm', inputs, { transB: 1 }));
}
