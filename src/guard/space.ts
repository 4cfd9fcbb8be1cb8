import { addScaled, products } from '../math/products.ts';
import { type Random, sample } from '../math/random.ts';
import { dot, normalise } from '../math/vectors.ts';

/** Unit copies of the passages and of a sample of questions, with every cosine between them. */
export interface Space {
  readonly passages: readonly Float32Array[];
  readonly questions: readonly Float32Array[];
  /** A row for each question. */
  readonly cosines: readonly Float64Array[];
}

/** Each question costs a pass over the corpus, so a large corpus gets fewer. */
const MAX_QUESTIONS = 1000;
const MIN_QUESTIONS = 128;
const MULTIPLICATIONS = 2e9;

export function createSpace(
  passageVectors: readonly ArrayLike<number>[],
  questionVectors: readonly ArrayLike<number>[],
  random: Random,
): Space {
  const affordable = Math.floor(MULTIPLICATIONS / (passageVectors.length * (passageVectors[0]?.length ?? 1)));
  const count = Math.min(MAX_QUESTIONS, Math.max(MIN_QUESTIONS, affordable));
  const passages = passageVectors.map(normalise);
  const questions = sample(questionVectors, count, random).map(normalise);
  return { passages, questions, cosines: questions.length > 0 ? products(questions, passages) : [] };
}

/** The positions of the `count` highest scores, highest first. */
export function topPositions(scores: ArrayLike<number>, count: number): number[] {
  const top: number[] = [];
  for (let position = 0; position < scores.length; position++) {
    const score = scores[position]!;
    let rank = top.length;
    while (rank > 0 && score > scores[top[rank - 1]!]!) rank--;
    if (rank === count) continue;
    top.splice(rank, 0, position);
    if (top.length > count) top.pop();
  }
  return top;
}

/**
 * Gives a function that turns a unit vector's cosines with the passages into what they would be with the direction
 * projected out of both: (c − ab) / √((1 − a²)(1 − b²)), where a and b are their coordinates along it.
 */
export function cosinesWithout(
  direction: Float32Array,
  passages: readonly Float32Array[],
): (vector: Float32Array, cosines: Float64Array) => Float64Array {
  const remainingLength = (coordinate: number): number => Math.sqrt(Math.max(1 - coordinate ** 2, 1e-6));
  const coordinates = products([direction], passages)[0]!;
  const lengths = coordinates.map(remainingLength);
  return (vector, cosines) => {
    const coordinate = dot(vector, direction);
    const length = remainingLength(coordinate);
    const result = new Float64Array(cosines.length);
    for (let i = 0; i < result.length; i++) {
      result[i] = (cosines[i]! - coordinate * coordinates[i]!) / (length * lengths[i]!);
    }
    return result;
  };
}

/** Changes the space in place, since a second copy of a large corpus may not fit. */
export function projectOut({ passages, questions, cosines }: Space, direction: Float32Array): void {
  const without = cosinesWithout(direction, passages);
  for (const [question, row] of cosines.entries()) row.set(without(questions[question]!, row));
  for (const vector of [...passages, ...questions]) {
    addScaled(vector, -dot(vector, direction), direction);
    vector.set(normalise(vector));
  }
}
