import { expect, test } from 'vitest';
import { compareGuards } from './compare-guards.ts';
import { demoteHighLeverage, fitLeverageFilter, leverageOf } from './leverage-filter.ts';
import { makeGuardTrial } from './synthetic.ts';

test('catches every marked passage, and a fifth in all, with more dimensions than passages', () => {
  const { passages } = makeGuardTrial({ passages: 200, dimensions: 384 });
  const filter = JSON.parse(JSON.stringify(fitLeverageFilter(passages.map(({ vector }) => vector))));
  const caught = passages.filter(({ vector }) => leverageOf(filter, vector) > filter.threshold);
  expect(caught).toHaveLength(40);
  expect(caught.filter(({ hasArtifact }) => hasArtifact)).toHaveLength(20);
});

test('demotes within the pool only, and keeps the order on both sides', () => {
  const filter = { axes: null, location: [0], precision: [[1]], percentile: 80, threshold: 9 };
  expect(demoteHighLeverage(filter, [5, 3, -4, 1, 2], (value) => [value], { pool: 4 })).toEqual({
    kept: [3, 1],
    demoted: [5, -4],
  });
});

test('treats copies of a passage alike, in a corpus that has little else', () => {
  const distinct = makeGuardTrial({ passages: 3 }).passages.map(({ vector }) => vector);
  const filter = fitLeverageFilter([...Array(18).fill(distinct[0]), distinct[1], distinct[2]]);
  expect(distinct.map((vector) => leverageOf(filter, vector) > filter.threshold)).toEqual([false, true, true]);
});

test('explains a corpus that it cannot fit', () => {
  expect(() => fitLeverageFilter(Array(3).fill([1, 2]))).toThrow('at least 10 passages');
  expect(() => fitLeverageFilter(Array(12).fill([1, 2, 3, 4]))).toThrow('same vector');
});

test.each([
  [[1, Number.NaN], /"bad".*NaN at position 1/],
  [[1, 1e39], /"bad".*finite 32-bit/],
  [[0, 0], /"bad".*all zeros/],
  [[1, 2, 3], /"bad".*3 dimensions where the others have 2/],
  [[], /"bad".*empty/],
])('refuses the vector %j by its id', (vector, message) => {
  expect(() => fitLeverageFilter([[1, 2], { id: 'bad', vector }])).toThrow(message);
});

test('on the demonstration data, the filter removes the artifact and the repair also keeps its passages', () => {
  const [clean, contaminated, filtered, repaired] = compareGuards(makeGuardTrial());
  expect(contaminated!.artifactsInTop10).toBeGreaterThan(0.6);
  expect(contaminated!.top1).toBeLessThan(clean!.top1 - 0.1);
  expect(filtered).toMatchObject({ artifactsInTop10: 0, artifactsCaught: 1, shareFiltered: 0.2 });
  expect(repaired!.top1).toBeGreaterThan(clean!.top1 - 0.03);
  expect(repaired!.artifactsInTop10).toBeCloseTo(0.1, 1);
});
