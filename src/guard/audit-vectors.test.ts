import { expect, test } from 'vitest';
import { seededRandom } from '../math/random.ts';
import { auditVectors } from './audit-vectors.ts';
import { makeGuardTrial, randomDirection } from './synthetic.ts';

const random = seededRandom(3);
const noise = (count: number): Float32Array[] => Array.from({ length: count }, () => randomDirection(random, 100));

test('reports a group without questions, and calls it an artifact only with them', () => {
  const trial = makeGuardTrial({ passages: 500, dimensions: 96 });
  const passages = trial.passages.map(({ vector, hasArtifact }, row) => ({ id: `${hasArtifact} ${row}`, vector }));
  const alone = auditVectors({ passages });
  expect(alone.groups[0]).toMatchObject({ size: 50, share: 0.1, evidence: null });
  expect(alone.groups[0]!.examples).toEqual(Array(5).fill(expect.stringMatching(/^true/)));
  expect(alone.repair).toBeNull();

  const asked = auditVectors({ passages, questions: trial.questions.map(({ vector }) => vector) });
  expect(asked.groups[0]).toMatchObject({ size: 50, evidence: { isArtifact: true } });
  expect(asked.repair?.directions).toHaveLength(1);
  expect(JSON.parse(JSON.stringify(asked))).toEqual(asked);
});

test('finds nothing in noise, whose cosines have a deviation of 1 / √d', () => {
  const audit = auditVectors({ passages: noise(800), questions: noise(100) });
  expect(audit).toMatchObject({ groups: [], duplicates: [], hubs: [], repair: null });
  expect(audit.noiseFloor?.mean).toBeCloseTo(0, 2);
  expect(audit.noiseFloor?.standardDeviation).toBeCloseTo(0.1, 2);
});

test('finds duplicates whatever their length or rounding, but not mere neighbours', () => {
  const passages = noise(300);
  passages[40] = passages[2]!.map((value) => 3 * value);
  passages[90] = passages[2]!.map((value) => Number(value.toFixed(5)));
  passages[91] = passages[5]!;
  passages[92] = passages[6]!.map((value) => value + 0.002);
  expect(auditVectors({ passages }).duplicates.map(String)).toEqual(['2,40,90', '5,91']);
});

test('finds the passage that every question leans towards', () => {
  const passages = noise(500);
  const questions = noise(60).map((question) => question.map((value, i) => value + 0.6 * passages[17]![i]!));
  expect(auditVectors({ passages, questions }).hubs[0]).toEqual({ id: '17', share: 1 });
});

test('copes with tiny and uniform corpora', () => {
  expect(auditVectors({ passages: [[1, 2]], questions: Array(9).fill([2, 1]) }).noiseFloor).toBeNull();
  expect(auditVectors({ passages: noise(9), questions: noise(20) }).groups).toEqual([]);
  expect(auditVectors({ passages: Array(50).fill([1, 2, 3]) }).duplicates[0]).toHaveLength(50);
  expect(() => auditVectors({ passages: [] })).toThrow('nothing to audit');
});
