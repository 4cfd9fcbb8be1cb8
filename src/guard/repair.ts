import { demand } from '../core/validate.ts';
import { orthonormalise } from '../math/components.ts';
import { addScaled } from '../math/products.ts';
import { type Random, seededRandom } from '../math/random.ts';
import { dot } from '../math/vectors.ts';
import { findGroups, type Group } from './groups.ts';
import { judgeGroup, MIN_SHIFTED_QUESTIONS, type QuestionEvidence } from './judge-group.ts';
import { createSpace, projectOut, type Space } from './space.ts';
import { type VectorRow, validateRows, validateVector } from './validate.ts';

export interface Repair {
  /** Orthonormal directions that carry no meaning. */
  readonly directions: number[][];
}

export interface RepairInput {
  readonly passages: readonly VectorRow[];
  /** Real questions, embedded as they are at search time. A hundred is plenty; fewer than eight show nothing. */
  readonly questions?: readonly VectorRow[] | undefined;
  /** Default 0. */
  readonly seed?: number | undefined;
}

export interface JudgedGroup extends Group {
  readonly evidence: QuestionEvidence | null;
}

const MAX_DIRECTIONS = 8;

/** The repair that the questions call for, or null if they show no artifact. */
export function findRepair({ passages, questions = [], seed = 0 }: RepairInput): Repair | null {
  const { vectors } = validateRows(passages, 'passage');
  const asked = validateRows(questions, 'question', { dimensions: vectors[0]?.length }).vectors;
  if (asked.length < MIN_SHIFTED_QUESTIONS) return null;
  const random = seededRandom(seed);
  return repairSpace(createSpace(vectors, asked, random), random).repair;
}

/** A copy of a passage's or a question's vector without its coordinates along the directions. It is not normalised. */
export function applyRepair(repair: Repair, vector: ArrayLike<number>): Float32Array {
  demand(
    Array.isArray(repair?.directions),
    'The repair',
    "an audit's `repair`, if it found one",
    repair,
    'INVALID_INPUT',
  );
  const { directions } = repair;
  validateVector(vector, 'the passage or question', { dimensions: directions[0]?.length, allowZero: true });
  const repaired = new Float64Array(vector);
  for (const direction of directions) addScaled(repaired, -dot(direction, repaired), direction);
  return new Float32Array(repaired);
}

/**
 * Projects artifacts out of the space one at a time, and searches again after each, since one can mask another.
 * The groups are those artifacts, followed by whatever still stands apart.
 */
export function repairSpace(space: Space, random: Random): { groups: JudgedGroup[]; repair: Repair | null } {
  const artifacts: JudgedGroup[] = [];
  let others: JudgedGroup[] = [];
  while (artifacts.length < MAX_DIRECTIONS) {
    others = judgeUntilArtifact(space, random);
    const artifact = others.find(({ evidence }) => evidence?.isArtifact);
    if (!artifact) break;
    artifacts.push(artifact);
    projectOut(space, artifact.direction);
    others = [];
  }
  const directions = orthonormalise(artifacts.map(({ direction }) => direction)).map((direction) => [...direction]);
  return { groups: [...artifacts, ...others], repair: directions.length > 0 ? { directions } : null };
}

function judgeUntilArtifact(space: Space, random: Random): JudgedGroup[] {
  const judged: JudgedGroup[] = [];
  for (const group of findGroups(space.passages, space.questions, random)) {
    const evidence = space.questions.length >= MIN_SHIFTED_QUESTIONS ? judgeGroup(group, space, random) : null;
    judged.push({ ...group, evidence });
    if (evidence?.isArtifact) break;
  }
  return judged;
}
