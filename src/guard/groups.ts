import { coordinates, orthonormalise, principalAxes } from '../math/components.ts';
import { addScaled, difference, meanVector, products, transpose } from '../math/products.ts';
import { type Random, sample } from '../math/random.ts';
import { dot, normalise } from '../math/vectors.ts';
import { findSplits } from './splits.ts';

/** Passages that stand apart from the rest along one direction: a topic, or an artifact. */
export interface Group {
  /** 1 for each passage in the group, else 0. */
  readonly isMember: Uint8Array;
  readonly size: number;
  /** The distance from the rest, in standard deviations. */
  readonly separation: number;
  /** The unit vector from the mean of the rest to the mean of the group. */
  readonly direction: Float32Array;
  /** The coordinate along `direction` that lies halfway between the two means. */
  readonly midpoint: number;
}

const SEARCHED_PASSAGES = 4000;
/** With many more components, the noise in them drowns every start. */
const COMPONENTS = 32;
const PASSAGES_PER_COMPONENT = 8;
const PASSAGE_STARTS = 64;
const QUESTION_STARTS = 16;
/** Cutting one bell curve in half already gives 2.7, and a long tail gives about 4. */
const MIN_SEPARATION = 5;
const MIN_SIZE = 5;
const MIN_SHARE = 0.005;
const MAX_GROUPS = 24;

/** Searches a sample of the passages, then assigns all of them. Questions, if any, show where else to look. */
export function findGroups(
  passages: readonly Float32Array[],
  questions: readonly Float32Array[],
  random: Random,
): Group[] {
  const searched = sample(passages, SEARCHED_PASSAGES, random);
  const components = Math.min(COMPONENTS, Math.floor(searched.length / PASSAGES_PER_COMPONENT));
  const principal = principalAxes(searched, components, random);
  if (principal.length === 0) return [];

  // An artifact on few passages is too weak to be a principal axis, but it displaces the mean question.
  const meanQuestion = questions.length > 0 ? [meanVector(questions)] : [];
  const axes = orthonormalise([...principal, ...meanQuestion.map((mean) => difference(mean, meanVector(searched)))]);
  const starts = [...meanQuestion, ...questions.slice(0, QUESTION_STARTS), ...searched.slice(0, PASSAGE_STARTS)];
  const minimumSize = Math.max(MIN_SIZE, Math.ceil(MIN_SHARE * searched.length));
  const splits = findSplits(coordinates(searched, axes), coordinates(starts, axes), minimumSize)
    .filter(({ separation }) => separation >= MIN_SEPARATION)
    .slice(0, MAX_GROUPS);

  const normals = products(
    splits.map(({ weights }) => weights),
    transpose(axes),
  );
  const centre = meanVector(passages);
  return products(normals, passages).map((positions, split) => {
    const { threshold, separation } = splits[split]!;
    const isMember = Uint8Array.from(positions, (position) => (position > threshold ? 1 : 0));
    const members = passages.filter((_, passage) => isMember[passage]);
    const groupMean = meanVector(members);
    const offset = difference(groupMean, centre).map((value) => value / (1 - members.length / passages.length));
    const direction = normalise(offset);
    addScaled(groupMean, -0.5, offset);
    return { isMember, size: members.length, separation, direction, midpoint: dot(groupMean, direction) };
  });
}
