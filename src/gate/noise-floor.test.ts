import { expect, test } from 'vitest';
import { randomNormal, seededRandom } from '../math/random.ts';
import { normalise } from '../math/vectors.ts';
import { fitNoiseFloor, judgeByNoiseFloor, noiseFloorWarnings } from './noise-floor.ts';

const random = seededRandom(1);
const direction = () => normalise(Array.from({ length: 400 }, () => randomNormal(random)));
const passages = (count, vectorOf = direction) =>
  Array.from({ length: count }, (_, i) => ({ documentId: `d${i}`, vector: vectorOf(i) }));

test('finds the spread of random directions, and pairs no passages of one document', () => {
  const floor = fitNoiseFloor(passages(200).flatMap((passage) => [passage, passage, passage]));
  expect(floor.mean).toBeCloseTo(0, 2);
  expect(floor.standardDeviation).toBeCloseTo(0.05, 2);
});

test('warns when the cosines are not Gaussian', () => {
  const poles = [direction(), direction()];
  expect(noiseFloorWarnings(fitNoiseFloor(passages(50, (i) => poles[i % 2])))).toEqual([
    expect.stringContaining('Kolmogorov'),
  ]);
  expect(noiseFloorWarnings(fitNoiseFloor(passages(800)))).toEqual([]);
});

test('falls back with few passages or one document, and says so', () => {
  const oneDocument = passages(30).map((passage) => ({ ...passage, documentId: 'only' }));
  expect(fitNoiseFloor(oneDocument, [direction(), direction()]).basis).toBe('questions');
  const floor = fitNoiseFloor(passages(3));
  expect(floor).toMatchObject({ basis: 'random-directions', standardDeviation: 0.05 });
  expect(noiseFloorWarnings(floor)).toHaveLength(1);
});

test('scores each hit, and lowers sigma by halves, no further than 0.5', () => {
  const floor = { mean: 0.1, standardDeviation: 0.1 };
  const hits = [0.35, 0.22, 0.1].map((similarity) => ({ similarity }));
  const at = (minResults) => judgeByNoiseFloor(floor, hits, { sigma: 2, minResults });
  expect(at(0).hits[0].zScore).toBeCloseTo(2.5);
  expect(at(0).hits[0].pValue).toBeCloseTo(0.00621, 5);
  expect(at(0).threshold).toBeCloseTo(0.3);
  expect([1, 2, 3].map((count) => at(count).sigma)).toEqual([2, 1, 0.5]);
});
