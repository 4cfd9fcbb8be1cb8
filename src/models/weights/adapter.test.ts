import { expect, test } from 'vitest';
import { withAdapter } from './adapter.ts';

function weightsOf(tensors) {
  return {
    has: (name) => name in tensors,
    shape: (name) => [tensors[name].length, tensors[name][0].length],
    read: (name) => Float32Array.from(tensors[name].flat()),
    close() {},
  };
}

const base = weightsOf({
  dense: [
    [1, 2, 3],
    [4, 5, 6],
  ],
  other: [[7]],
  head: [[8]],
});

test('adds the product of the two factors to a matrix, and leaves the others alone', () => {
  const up = [
    [1, 0],
    [2, -1],
  ];
  const down = [
    [10, 20, 30],
    [1, 1, 0],
  ];
  const weights = withAdapter(base, weightsOf({ 'dense.up': up, 'dense.down': down }));
  expect([...weights.read('dense')]).toEqual([11, 22, 33, 23, 44, 66]);
  expect([...weights.read('other')]).toEqual([7]);
});

test('a whole tensor replaces or joins those of the checkpoint', () => {
  const weights = withAdapter(base, weightsOf({ head: [[1], [2]], marker: [[3]] }));
  expect([weights.shape('head'), [...weights.read('head')]]).toEqual([
    [2, 1],
    [1, 2],
  ]);
  expect([weights.has('marker'), weights.has('absent')]).toEqual([true, false]);
});

test("refuses another checkpoint's adapter, and one that changes the embeddings", () => {
  const narrow = withAdapter(base, weightsOf({ 'dense.up': [[1], [1]], 'dense.down': [[1, 1]] }));
  expect(() => narrow.read('dense')).toThrow("doesn't have the checkpoint's shape");
  const embedding = weightsOf({ 'embeddings.word_embeddings.weight.up': [[1]] });
  expect(() => withAdapter(base, embedding)).toThrow("can't change embeddings.word_embeddings");
});
