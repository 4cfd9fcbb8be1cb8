import { addScaled } from '../math/products.ts';
import { type Random, randomIndex, randomNormal, sample, seededRandom } from '../math/random.ts';
import { dot, normalise } from '../math/vectors.ts';
import type { GuardTrial, LabelledVector } from './compare-guards.ts';

export interface SyntheticOptions {
  readonly seed?: number;
  readonly passages?: number;
  readonly questions?: number;
  readonly dimensions?: number;
  readonly topics?: number;
  /** The share of passages that have the artifact. Every question has it. */
  readonly markedShare?: number;
  /** The artifact's length. A clean vector's is 1. */
  readonly strength?: number;
}

/** How far a passage strays from its topic, and a question from its passage, where the starting point has length 1. */
const PASSAGE_SPREAD = 1.3;
const QUESTION_SPREAD = 1.5;

export function randomDirection(random: Random, dimensions: number): Float32Array {
  return normalise(new Float64Array(dimensions).map(() => randomNormal(random)));
}

/** Passages scattered around topics, questions that each paraphrase one, and an artifact in a random direction. */
export function makeGuardTrial(options: SyntheticOptions = {}): GuardTrial {
  const { seed = 0, passages = 1000, questions = 250, dimensions = 48, topics = 20 } = options;
  const { markedShare = 0.1, strength = 0.8 } = options;
  const random = seededRandom(seed);
  const artifact = randomDirection(random, dimensions);
  const centres = Array.from({ length: topics }, () => randomDirection(random, dimensions));

  const near = (origin: ArrayLike<number>, spread: number, label: string, hasArtifact: boolean): LabelledVector => {
    const moved = new Float32Array(origin);
    addScaled(moved, spread, randomDirection(random, dimensions));
    // Meaning hardly uses the artifact's direction, as in the published example.
    addScaled(moved, -0.8 * dot(moved, artifact), artifact);
    const clean = normalise(moved);
    if (!hasArtifact) return { label, clean, vector: clean, hasArtifact };
    return { label, clean, vector: clean.map((value, i) => value + strength * artifact[i]!), hasArtifact };
  };
  const positions = Array.from({ length: passages }, (_, position) => position);
  const marked = new Set(sample(positions, Math.round(markedShare * passages), random));
  const corpus = positions.map((position) => {
    const topic = position % topics;
    return near(centres[topic]!, PASSAGE_SPREAD, `topic ${topic}`, marked.has(position));
  });
  return {
    passages: corpus,
    questions: Array.from({ length: questions }, () => {
      const { clean, label } = corpus[randomIndex(random, passages)]!;
      return near(clean, QUESTION_SPREAD, label, true);
    }),
  };
}
