import { GroundwireError } from '../core/errors.ts';
import { demandOptions, type Keys } from '../core/options.ts';
import { chiSquaredCdf } from '../math/chi-squared.ts';
import { type Random, randomIndex, seededRandom } from '../math/random.ts';
import { mean, standardDeviation } from '../math/statistics.ts';
import { dot } from '../math/vectors.ts';
import { findDuplicateVectors } from './duplicate-vectors.ts';
import type { QuestionEvidence } from './judge-group.ts';
import { type JudgedGroup, type Repair, type RepairInput, repairSpace } from './repair.ts';
import { createSpace, type Space, topPositions } from './space.ts';
import { validateRows } from './validate.ts';

export interface SuspectGroup {
  readonly size: number;
  /** Its share of the corpus, which is also its fair share of the results. */
  readonly share: number;
  /** Its distance from the other passages, in standard deviations. */
  readonly separation: number;
  /** The ids of a few members, spread over the group. */
  readonly examples: string[];
  /** Null without enough questions. A group may then be a topic just as well as an artifact. */
  readonly evidence: QuestionEvidence | null;
}

export interface Hub {
  readonly id: string;
  /** The share of questions that have it among their ten best passages. */
  readonly share: number;
}

export interface VectorAudit {
  readonly passages: number;
  readonly dimensions: number;
  /** How many questions were used: a large sample is thinned. */
  readonly questions: number;
  /** Artifacts first, then the best separated. */
  readonly groups: SuspectGroup[];
  /** Sets of ids with the same vector, largest first. */
  readonly duplicates: string[][];
  /** The worst first, before any repair. Empty without questions. */
  readonly hubs: Hub[];
  /** Of the cosines of random pairs of passages, before any repair. Null for a single passage. */
  readonly noiseFloor: { readonly mean: number; readonly standardDeviation: number } | null;
  /** Null unless the questions show an artifact. Use it with `applyRepair`. */
  readonly repair: Repair | null;
}

const EXAMPLES = 5;
const NOISE_PAIRS = 20_000;
const HUB_DEPTH = 10;
const MIN_HUB_SHARE = 0.05;
/** A hub turns up at least this many times as often as the average passage. */
const MIN_HUB_RATIO = 5;

/** Looks for whatever other than meaning may drive a cosine ranking. A bare vector's id is its position. */
export function auditVectors(input: RepairInput): VectorAudit {
  demandOptions('auditVectors', input, { passages: true, questions: true, seed: true } satisfies Keys<RepairInput>);
  return auditWithMembers(input).audit;
}

/** The same, and for each group a 1 for each passage in it. */
export function auditWithMembers({ passages, questions = [], seed = 0 }: RepairInput): {
  audit: VectorAudit;
  members: Uint8Array[];
} {
  const { ids, vectors } = validateRows(passages, 'passage');
  const dimensions = vectors[0]?.length;
  if (!dimensions) throw new GroundwireError('INVALID_INPUT', 'There is nothing to audit: `passages` is empty.');
  const asked = validateRows(questions, 'question', { dimensions }).vectors;
  const random = seededRandom(seed);
  const space = createSpace(vectors, asked, random);

  // These read the space before the repair changes it. Their own generator keeps that repair the same as findRepair's.
  const ownRandom = seededRandom(seed + 1);
  const duplicates = findDuplicateVectors(space.passages, ownRandom).map((set) => set.map((passage) => ids[passage]!));
  const noiseFloor = noiseFloorOf(space.passages, ownRandom);
  const hubs = findHubs(space, ids);

  const { groups, repair } = repairSpace(space, random);
  const audit = {
    passages: ids.length,
    dimensions,
    questions: space.questions.length,
    groups: groups.map((group) => describe(group, ids)),
    duplicates,
    hubs,
    noiseFloor,
    repair,
  };
  return { audit, members: groups.map(({ isMember }) => isMember) };
}

function noiseFloorOf(passages: readonly Float32Array[], random: Random): VectorAudit['noiseFloor'] {
  if (passages.length < 2) return null;
  const cosines = Array.from({ length: NOISE_PAIRS }, () => {
    const first = randomIndex(random, passages.length);
    const second = (first + 1 + randomIndex(random, passages.length - 1)) % passages.length;
    return dot(passages[first]!, passages[second]!);
  });
  return { mean: mean(cosines), standardDeviation: standardDeviation(cosines) };
}

function findHubs({ cosines }: Space, ids: readonly string[]): Hub[] {
  const counts = new Map<number, number>();
  for (const passage of cosines.flatMap((row) => topPositions(row, HUB_DEPTH))) {
    counts.set(passage, (counts.get(passage) ?? 0) + 1);
  }
  const expected = (cosines.length * HUB_DEPTH) / ids.length;
  const least = Math.max(MIN_HUB_SHARE * cosines.length, MIN_HUB_RATIO * expected);
  // A Poisson count reaches k with probability P(χ² with 2k degrees ≤ 2λ), and every passage has that chance.
  const isBeyondChance = (count: number): boolean => ids.length * chiSquaredCdf(2 * expected, 2 * count) < 0.01;
  return [...counts]
    .filter(([, count]) => count >= least && isBeyondChance(count))
    .sort((a, b) => b[1] - a[1])
    .map(([passage, count]) => ({ id: ids[passage]!, share: count / cosines.length }));
}

function describe({ isMember, size, separation, evidence }: JudgedGroup, ids: readonly string[]): SuspectGroup {
  const stride = Math.ceil(size / EXAMPLES);
  const examples = ids.filter((_, passage) => isMember[passage]).filter((_, member) => member % stride === 0);
  return { size, share: size / ids.length, separation, examples, evidence };
}
