import { determinant, inverse, Matrix } from 'ml-matrix';
import { expect, test } from 'vitest';
import { randomNormal, seededRandom } from '../math/random.ts';
import { fastMcd } from './fast-mcd.ts';
import { randomDirection } from './synthetic.ts';

function normalRows(count: number, dimensions: number, seed = 1): number[][] {
  const random = seededRandom(seed);
  return Array.from({ length: count }, () => Array.from({ length: dimensions }, () => randomNormal(random)));
}

function logDeterminantOf(rows: number[][]): number {
  const centred = new Matrix(rows).center('column');
  return Math.log(determinant(centred.transpose().mmul(centred).div(rows.length)));
}

test('leaves out a group that is far off only along a thin, oblique direction, whatever the seed', () => {
  for (let seed = 0; seed < 20; seed++) {
    const direction = randomDirection(seededRandom(100 + seed), 20);
    const rows = normalRows(400, 20, seed).map((row, position) => {
      const along = row.reduce((total, value, i) => total + value * direction[i]!, 0);
      const shift = (position < 40 ? 3 : 0) - 0.9 * along;
      return row.map((value, i) => value + shift * direction[i]!);
    });
    const { raw, support } = fastMcd(rows, { seed });
    expect(raw.support.filter(Boolean)).toHaveLength(320);
    expect([...raw.support.slice(0, 40), ...support.slice(0, 40)]).not.toContain(true);
  }
});

test('a thorough search matches trying every subset', () => {
  const rows = normalRows(14, 2);
  const subsets = Array.from({ length: 2 ** 14 }, (_, bits) => rows.filter((_, row) => bits & (1 << row)));
  const least = Math.min(...subsets.filter((subset) => subset.length === 9).map(logDeterminantOf));
  expect(fastMcd(rows, { contamination: 0.35, effort: 'thorough' }).raw.logDeterminant).toBeCloseTo(least, 9);
});

test('recovers a normal distribution from under enormous outliers', () => {
  const rows = normalRows(8000, 3).map(([a, b, c], row) =>
    row % 50 === 0 ? [1e9 * a!, 1e9 * b!, 1e9 * c!] : [5 + 2 * a!, a! + b!, c!],
  );
  const fit = fastMcd(rows);
  const truth = [4, 2, 0, 2, 2, 0, 0, 0, 1];
  expect(fit.location[0]).toBeCloseTo(5, 1);
  for (const [i, value] of fit.covariance.flat().entries()) expect(Math.abs(value - truth[i]!)).toBeLessThan(0.15);
  expect(Matrix.sub(fit.precision, inverse(fit.covariance)).norm()).toBeLessThan(1e-9);
  const offset = Matrix.rowVector(rows[1]!).subRowVector(fit.location);
  expect(fit.leverages[1]).toBeCloseTo(offset.mmul(new Matrix(fit.precision)).dot(offset), 9);
});

test('constant and repeated columns leave a finite result that still shows the outlier', () => {
  const rows = normalRows(100, 2).map(([a, b], row) => [row === 7 ? 30 : a!, 0.1, b!, b!, 0]);
  const fit = fastMcd(rows);
  expect(JSON.stringify(fit)).not.toContain('null');
  expect(fit.leverages.indexOf(Math.max(...fit.leverages))).toBe(7);
});

test('when most rows are the same, they are the support', () => {
  const fit = fastMcd([...Array(90).fill([1, 2, 3]), ...normalRows(10, 3)]);
  expect(fit.location).toEqual([1, 2, 3]);
  expect(fit.support.lastIndexOf(true)).toBe(89);
});

test('says what is wrong with its input', () => {
  expect(() => fastMcd([])).toThrow('no rows');
  expect(() => fastMcd(normalRows(20, 30))).toThrow('too few for 30 dimensions');
  expect(() => fastMcd(normalRows(20, 2), { contamination: 0.7 })).toThrow('contamination');
});
