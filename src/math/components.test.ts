import { expect, test } from 'vitest';
import { orthonormalise, principalAxes } from './components.ts';
import { products } from './products.ts';
import { randomNormal, seededRandom } from './random.ts';
import { dot } from './vectors.ts';

const random = seededRandom(1);
const normalRows = (rows: number, columns: number): number[][] =>
  Array.from({ length: rows }, () => Array.from({ length: columns }, () => randomNormal(random)));

test('products agree with plain dot products at every ragged edge', () => {
  for (let count = 1; count <= 9; count++) {
    const [left, right] = [normalRows(count, 7), normalRows(10 - count, 7)];
    expect(products(left, right).map((row) => [...row])).toEqual(left.map((a) => right.map((b) => dot(a, b))));
  }
});

test('principal axes are the planted ones, widest first', () => {
  const [wide, narrow] = orthonormalise(normalRows(2, 100));
  const rows = normalRows(300, 100).map((noise) => {
    const [a, b] = [30 * randomNormal(random), 10 * randomNormal(random)];
    return noise.map((value, i) => 50 + value + a * wide![i]! + b * narrow![i]!);
  });
  const [first, second] = principalAxes(rows, 2, random);
  expect(Math.abs(dot(first!, wide!))).toBeGreaterThan(0.99);
  expect(Math.abs(dot(second!, narrow!))).toBeGreaterThan(0.99);
});

test('there are no more axes than the rows span', () => {
  expect(principalAxes(normalRows(4, 50), 10, random)).toHaveLength(3);
  expect(principalAxes(Array(7).fill([0.1, 0.7, 0.3]), 2, random)).toEqual([]);
});
