import { GroundwireError } from '../../core/errors.ts';
import type { Weights } from './weights.ts';

/**
 * A checkpoint as an adapter changes it. The adapter's `NAME.up` times `NAME.down` is added to the matrix `NAME`
 * (LoRA, Hu et al., 2021), and a tensor that it has whole, such as a head, takes the place of the checkpoint's.
 */
export function withAdapter(base: Weights, adapter: Weights): Weights {
  // The embeddings are looked up in the checkpoint's own file at run time, so a change to them would be lost.
  const embedding = ['word', 'position', 'token_type']
    .flatMap((table) => ['', '.up'].map((part) => `embeddings.${table}_embeddings.weight${part}`))
    .find((name) => adapter.has(name));
  if (embedding) throw new GroundwireError('MODEL_UNSUPPORTED', `An adapter can't change ${embedding}.`);
  const holderOf = (name: string): Weights => (adapter.has(name) ? adapter : base);
  return {
    has: (name) => holderOf(name).has(name),
    shape: (name) => holderOf(name).shape(name),
    read: (name) => (adapter.has(`${name}.up`) ? merged(base, adapter, name) : holderOf(name).read(name)),
    close() {
      base.close();
      adapter.close();
    },
  };
}

function merged(base: Weights, adapter: Weights, name: string): Float32Array {
  const [rows, rank] = adapter.shape(`${name}.up`) as [number, number];
  const [downRank, columns] = adapter.shape(`${name}.down`) as [number, number];
  if (rank !== downRank || base.shape(name).join() !== [rows, columns].join()) {
    throw new GroundwireError('MODEL_UNSUPPORTED', `The adapter's ${name} doesn't have the checkpoint's shape.`);
  }
  const [matrix, up, down] = [base.read(name), adapter.read(`${name}.up`), adapter.read(`${name}.down`)];
  for (let row = 0; row < rows; row++) {
    for (let k = 0; k < rank; k++) {
      const factor = up[row * rank + k]!;
      for (let column = 0; column < columns; column++) {
        matrix[row * columns + column]! += factor * down[k * columns + column]!;
      }
    }
  }
  return matrix;
}
