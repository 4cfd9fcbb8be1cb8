import type { Weights } from '../weights/weights.ts';
import type { Activation } from './architecture.ts';
import type { OnnxWriter, Value } from './onnx-writer.ts';

export const PRECISIONS = ['float32', 'int8'] as const;
export type Precision = (typeof PRECISIONS)[number];

/** The building blocks of an encoder, each reading its weights from the checkpoint by name. */
export class Layers {
  readonly graph: OnnxWriter;
  readonly weights: Weights;
  readonly #epsilon: number;
  readonly #precision: Precision;
  readonly #made = new Map<string, Value>();

  constructor(graph: OnnxWriter, weights: Weights, epsilon: number, precision: Precision) {
    this.graph = graph;
    this.weights = weights;
    this.#epsilon = epsilon;
    this.#precision = precision;
  }

  weight(name: string): Value {
    return this.#once(name, () => this.graph.constant(this.weights.read(name), this.weights.shape(name)));
  }

  linear(input: Value, name: string): Value {
    const { graph } = this;
    const [outputs, inputs] = this.weights.shape(`${name}.weight`) as [number, number];
    const bias = this.weight(`${name}.bias`);
    const read = (): Float32Array => transpose(this.weights.read(`${name}.weight`), outputs, inputs);
    if (this.#precision === 'int8') {
      const { steps, scales } = quantise(read(), outputs);
      const matrix = [graph.constant(steps, [inputs, outputs]), graph.constant(scales, [outputs])];
      return graph.op('com.microsoft.DynamicQuantizeMatMul', [input, ...matrix, '', bias]);
    }
    const matrix = this.#once(`${name}.transposed`, () => graph.constant(read(), [inputs, outputs]));
    return graph.op('Add', [graph.op('MatMul', [input, matrix]), bias]);
  }

  layerNorm(input: Value, name: string): Value {
    const inputs = [input, this.weight(`${name}.weight`), this.weight(`${name}.bias`)];
    return this.graph.op('LayerNormalization', inputs, { axis: -1, epsilon: { float: this.#epsilon } });
  }

  activate(input: Value, activation: Activation): Value {
    if (activation === 'gelu-tanh') return this.graph.op('Gelu', [input], { approximate: 'tanh' });
    return this.graph.op({ gelu: 'com.microsoft.Gelu', relu: 'Relu', tanh: 'Tanh' }[activation], [input]);
  }

  /** Keeps only the first token along `axis`. */
  first(input: Value, axis: number): Value {
    return this.graph.op('Slice', [input, this.graph.integers(0), this.graph.integers(1), this.graph.integers(axis)]);
  }

  #once(key: string, make: () => Value): Value {
    if (!this.#made.has(key)) this.#made.set(key, make());
    return this.#made.get(key)!;
  }
}

function transpose(values: Float32Array, rows: number, columns: number): Float32Array {
  const result = new Float32Array(values.length);
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) result[column * rows + row] = values[row * columns + column]!;
  }
  return result;
}

/** Rounds each column to its own scale. Only 7 bits are used, since products of 8 saturate silently on AVX2. */
function quantise(values: Float32Array, columns: number): { steps: Int8Array; scales: Float32Array } {
  const scales = new Float32Array(columns).fill(1e-30);
  for (let i = 0; i < values.length; i++)
    scales[i % columns] = Math.max(scales[i % columns]!, Math.abs(values[i]!) / 64);
  return { steps: new Int8Array(values.map((value, i) => Math.round(value / scales[i % columns]!))), scales };
}
