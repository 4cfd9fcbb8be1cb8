import { expect, test } from 'vitest';
import { chiSquaredCdf, chiSquaredQuantile } from './chi-squared.ts';

test('two degrees of freedom give the exponential distribution', () => {
  for (const value of [0, 0.01, 1, 7, 60, 5000]) {
    expect(chiSquaredCdf(value, 2)).toBeCloseTo(1 - Math.exp(-value / 2), 12);
  }
});

test.each([
  [0.95, 1, 3.841],
  [0.975, 10, 20.483],
  [0.05, 30, 18.493],
  [0.99, 100, 135.807],
])('the %f quantile at %i degrees is the tabulated %f', (probability, degrees, value) => {
  expect(chiSquaredQuantile(probability, degrees)).toBeCloseTo(value, 3);
});
