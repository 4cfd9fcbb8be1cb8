import type { Activation } from './architecture.ts';
import type { OnnxWriter, Value } from './onnx-writer.ts';
import type { Safetensors } from './safetensors.ts';

/** The building blocks of an encoder, each reading its weights from the checkpoint by name. */
export class Layers {
  readonly graph: OnnxWriter;
  readonly weights: Safetensors;
  readonly #epsilon: number;
  readonly #made = new Map<string, Value>();

  constructor(graph: OnnxWriter, weights: Safetensors, epsilon: number) {
    this.graph = graph;
    this.weights = weights;
    this.#epsilon = epsilon;
  }

  weight(name: string): Value {
    return this.#once(name, () => this.graph.constant(this.weights.read(name), this.weights.shape(name)));
  }

  linear(input: Value, name: string): Value {
    const matrix = this.#once(`${name}.transposed`, () => {
      const [outputs, inputs] = this.weights.shape(`${name}.weight`) as [number, number];
      return this.graph.constant(transpose(this.weights.read(`${name}.weight`), outputs, inputs), [inputs, outputs]);
    });
    return this.graph.op('Add', [this.graph.op('MatMul', [input, matrix]), this.weight(`${name}.bias`)]);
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
