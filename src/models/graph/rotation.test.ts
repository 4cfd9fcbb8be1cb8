import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ROTATED, rotate, rotationMatrix } from './rotation.ts';

const dot = (a, b) => a.reduce((total, value, i) => total + value * b[i], 0);
const groups = fc.array(fc.integer({ min: -9, max: 9 }), { minLength: 2 * ROTATED, maxLength: 2 * ROTATED });

test('activations times the matrix, against rotated weights, give the products that they gave before', () => {
  const matrix = rotationMatrix();
  fc.assert(
    fc.property(groups, groups, (input, weights) => {
      const rotated = input.map((_, i) => {
        const column = i % ROTATED;
        const group = input.slice(i - column, i - column + ROTATED);
        return dot(
          group,
          group.map((_, row) => matrix[row * ROTATED + column]),
        );
      });
      expect(dot(rotated, rotate(Float32Array.from(weights)))).toBeCloseTo(dot(input, weights), 2);
    }),
    { seed: 1, numRuns: 20 },
  );
});

test('an outlier is spread evenly over its own group alone', () => {
  const values = new Float32Array(2 * ROTATED);
  values[5] = Math.sqrt(ROTATED);
  const sizes = [...rotate(values)].map((value) => Number(Math.abs(value).toFixed(5)));
  expect(sizes).toEqual([...Array(ROTATED).fill(1), ...Array(ROTATED).fill(0)]);
});
