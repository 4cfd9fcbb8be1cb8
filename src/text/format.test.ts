import { expect, test } from 'vitest';
import { seededRandom } from '../math/random.ts';
import { percent, sigmas } from './format.ts';

test.each([
  [0, '0%'],
  [9.9e-10, '<0.001%'],
  [3.2e-5, '0.0032%'],
  [0.0228, '2.3%'],
  [0.99997, '99.9%'],
  [1, '100%'],
])('a share of %d reads %s', (share, text) => {
  expect(percent(share)).toBe(text);
});

test('sigmas take more decimals only to differ, and then keep their order', () => {
  expect([sigmas(0.38, 2), sigmas(0.38, 0.4), sigmas(0.4, 0.38), sigmas(0.4, 0.4), sigmas(-0.01)].join(' ')).toBe(
    '0.4σ 0.38σ 0.4σ 0.4σ 0σ',
  );
  const random = seededRandom(1);
  for (let trial = 0; trial < 2000; trial++) {
    const needed = 8 * random() - 3;
    const score = needed - 10 ** (-6 * random());
    expect(Number.parseFloat(sigmas(score, needed))).toBeLessThan(Number.parseFloat(sigmas(needed, score)));
  }
});
