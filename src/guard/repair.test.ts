import { expect, test } from 'vitest';
import { difference, meanVector } from '../math/products.ts';
import { seededRandom } from '../math/random.ts';
import { dot, normalise } from '../math/vectors.ts';
import { auditVectors } from './audit-vectors.ts';
import { applyRepair, findRepair, type Repair } from './repair.ts';
import { makeGuardTrial, randomDirection } from './synthetic.ts';

const DIMENSIONS = 160;
const trial = makeGuardTrial({ passages: 600, questions: 300, dimensions: DIMENSIONS, topics: 12, strength: 0 });
const passages = trial.passages.map(({ clean }) => normalise(clean));
const questions = trial.questions.slice(0, 80).map(({ clean }) => normalise(clean));
const random = seededRandom(7);
const [first, second] = [randomDirection(random, DIMENSIONS), randomDirection(random, DIMENSIONS)];

function mark(vectors: Float32Array[], direction: Float32Array, isMarked = (_: number) => true): Float32Array[] {
  return vectors.map((vector, row) => (isMarked(row) ? vector.map((x, i) => x + 0.9 * direction[i]!) : vector));
}

/** The length that is left of a unit vector. */
function leftOf(repair: Repair | null, direction: Float32Array): number {
  return repair ? Math.hypot(...applyRepair(repair, direction)) : 1;
}

test.each([30, 60, 240])('projects out a direction that %i of 600 passages and all questions carry', (size) => {
  const repair = findRepair({
    passages: mark(passages, first, (row) => row < size),
    questions: mark(questions, first),
  });
  expect(repair?.directions).toHaveLength(1);
  expect(leftOf(repair, first)).toBeLessThan(0.25);
});

test('finds an artifact that only a quarter of the questions carry', () => {
  const repair = findRepair({
    passages: mark(passages, first, (row) => row < 60),
    questions: mark(questions, first, (row) => row < 20),
  });
  expect(leftOf(repair, first)).toBeLessThan(0.25);
});

test('finds two artifacts, as orthonormal directions', () => {
  const once = mark(passages, first, (row) => row < 60);
  const repair = findRepair({
    passages: mark(once, second, (row) => row >= 510),
    questions: mark(mark(questions, first), second),
  });
  expect(repair?.directions).toHaveLength(2);
  const [a, b] = repair!.directions;
  expect(dot(a!, b!)).toBeCloseTo(0, 9);
  expect(dot(b!, b!)).toBeCloseTo(1, 9);
  expect(Math.max(leftOf(repair, first), leftOf(repair, second))).toBeLessThan(0.3);
});

test('leaves a topic alone though every question is shifted towards it', () => {
  const onTopic = trial.questions.filter(({ label }) => label === 'topic 3').map(({ clean }) => clean);
  const centre = meanVector(passages.filter((_, row) => row % 12 === 3));
  const { groups, repair } = auditVectors({
    passages,
    questions: onTopic.map((question) => centre.map((x, i) => 0.5 * x + question[i]!)),
  });
  expect(groups.some(({ evidence }) => evidence!.shifted > 0.9 && evidence!.shareBefore! > 0.9)).toBe(true);
  expect(repair).toBeNull();
});

test('leaves a topic alone when its questions are too vague to match any one passage', () => {
  const centre = meanVector(passages.filter((_, row) => row % 12 === 3));
  const vague = questions.map(() => difference(centre, randomDirection(random, DIMENSIONS)));
  expect(findRepair({ passages, questions: vague })).toBeNull();
});

test('changes nothing unless the questions carry the direction too', () => {
  const marked = mark(passages, first, (row) => row < 60);
  expect(findRepair({ passages: marked, questions })).toBeNull();
  expect(findRepair({ passages: marked })).toBeNull();
});

test("refuses another embedder's vectors", () => {
  expect(() => applyRepair({ directions: [[1, 0]] }, [1, 2, 3])).toThrow('3 dimensions');
  expect(() => findRepair({ passages, questions: [{ id: 'q1', vector: [1, 2] }] })).toThrow('question "q1"');
});
