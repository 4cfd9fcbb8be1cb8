import type { Weights } from '../weights/weights.ts';
import type { Activation } from './architecture.ts';
import type { OnnxWriter, Value } from './onnx-writer.ts';
import { ROTATED, rotate, rotationMatrix } from './rotation.ts';

export const PRECISIONS = ['float32', 'int8'] as const;
export type Precision = (typeof PRECISIONS)[number];
/** "rotated-int8" is for the trained models, whose probabilities plain int8 would move too far. */
export type GraphPrecision = Precision | 'rotated-int8';

/** The building blocks of an encoder, each reading its weights from the checkpoint by name. */
export class Layers {
  readonly graph: OnnxWriter;
  readonly weights: Weights;
  readonly #epsilon: number;
  readonly #precision: GraphPrecision;
  readonly #made = new Map<string, Value>();

  constructor(graph: OnnxWriter, weights: Weights, epsilon: number, precision: GraphPrecision) {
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
    if (this.#precision === 'int8') return this.#product(input, read(), outputs, ['', bias]);
    const matrix = this.#once(`${name}.transposed`, () => graph.constant(read(), [inputs, outputs]));
    return graph.op('Add', [graph.op('MatMul', [input, matrix]), bias]);
  }

  /**
   * A linear layer of a block, where the time goes. A few channels and tokens are far larger than the rest, and would
   * leave those a few of the 256 steps. So each token is scaled to length 1, and its channels are mixed by a rotation
   * that the weights undo, as in QuaRot (Ashkboos et al., 2024).
   */
  blockLinear(input: Value, name: string): Value {
    if (this.#precision !== 'rotated-int8') return this.linear(input, name);
    const { graph } = this;
    const [outputs, inputs] = this.weights.shape(`${name}.weight`) as [number, number];
    const length = this.#once(`${input}.length`, () => graph.op('ReduceL2', [input, graph.integers(-1)]));
    const rotated = this.#once(`${input}.rotated`, () => {
      const rotation = this.#once('rotation', () => graph.constant(rotationMatrix(), [ROTATED, ROTATED]));
      const groups = graph.op('Reshape', [graph.op('Div', [input, length]), graph.integers(-1, ROTATED)]);
      return graph.op('Reshape', [graph.op('MatMul', [groups, rotation]), graph.op('Shape', [input])]);
    });
    const matrix = transpose(rotate(this.weights.read(`${name}.weight`)), outputs, inputs);
    return graph.op('Add', [
      graph.op('Mul', [this.#product(rotated, matrix, outputs), length]),
      this.weight(`${name}.bias`),
    ]);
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

  #product(input: Value, matrix: Float32Array, outputs: number, further: readonly Value[] = []): Value {
    const { graph } = this;
    const { steps, scales } = quantise(matrix, outputs);
    const stored = [graph.constant(steps, [matrix.length / outputs, outputs]), graph.constant(scales, [outputs])];
    return graph.op('com.microsoft.DynamicQuantizeMatMul', [input, ...stored, ...further]);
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
  const steps = new Int8Array(values.length);
  for (let i = 0; i < values.length; i++) steps[i] = Math.round(values[i]! / scales[i % columns]!);
  return { steps, scales };
}
