import { expect, test } from 'vitest';
import { kolmogorovSmirnov, upperTail, zOfUpperTail } from './normal.ts';
import { randomNormal, seededRandom } from './random.ts';

test.each([
  [-1, 0.841344746],
  [0, 0.5],
  [2, 0.0227501319],
  [3, 0.00134989803],
  [5, 2.86651572e-7],
])('the tail above %d matches the tables, and inverts', (z, p) => {
  expect(upperTail(z) / p).toBeCloseTo(1, 7);
  expect(zOfUpperTail(p)).toBeCloseTo(z, 6);
});

test('the Kolmogorov–Smirnov test accepts a Gaussian and rejects a uniform sample', () => {
  const random = seededRandom(1);
  const draw = (next) => Array.from({ length: 5000 }, next);
  expect(
    kolmogorovSmirnov(
      draw(() => randomNormal(random)),
      0,
      1,
    ).pValue,
  ).toBeGreaterThan(0.05);
  expect(kolmogorovSmirnov(draw(random), 0.5, 12 ** -0.5).pValue).toBeLessThan(1e-6);
});
