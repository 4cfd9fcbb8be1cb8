import { products } from '../math/products.ts';
import { type Random, sample } from '../math/random.ts';
import { mean } from '../math/statistics.ts';
import { dot } from '../math/vectors.ts';
import type { Group } from './groups.ts';
import { cosinesWithout, type Space, topPositions } from './space.ts';

/** What a sample of questions shows about a group. */
export interface QuestionEvidence {
  /** The share of questions that lie more than halfway from the other passages to the group. */
  readonly shifted: number;
  /** The group's share of those questions' five best passages. Null when too few are shifted to tell. */
  readonly shareBefore: number | null;
  /** How often their best passage is still in the group once its direction is projected out. Null likewise. */
  readonly shareAfter: number | null;
  readonly isArtifact: boolean;
}

export const MIN_SHIFTED_QUESTIONS = 8;
const MIN_SHIFTED_SHARE = 0.05;
// The next three are excesses over the group's fair share: 0 is its share of the corpus, and 1 is everything.
const MIN_PULL = 0.15;
const MAX_LOYALTY = 0.2;
const MAX_COHESION = 0.15;
const MAX_LONELINESS = 0.75;
/** Topics of Wikipedia, product manuals and newsgroups were measured at up to 10.8 standard deviations. */
const BEYOND_ANY_TOPIC = 12;
const BEYOND_MOST_TOPICS = 10;
const PROBES = 48;

/**
 * Tells an artifact from a topic. Questions about a topic are shifted towards it and drawn to it, just as by an
 * artifact. The difference shows once the direction is projected out: they still find their best passage in a topic,
 * while an artifact's group falls to its fair share.
 */
export function judgeGroup(group: Group, space: Space, random: Random): QuestionEvidence {
  const { passages, questions, cosines } = space;
  const carriers = [...questions.keys()].filter((row) => dot(questions[row]!, group.direction) > group.midpoint);
  const shifted = carriers.length / questions.length;
  if (carriers.length < MIN_SHIFTED_QUESTIONS || shifted < MIN_SHIFTED_SHARE) {
    return { shifted, shareBefore: null, shareAfter: null, isArtifact: false };
  }
  const without = cosinesWithout(group.direction, passages);
  const shareOfGroup = (found: readonly number[]): number => mean(found.map((passage) => group.isMember[passage]!));
  const shareBefore = shareOfGroup(carriers.flatMap((row) => topPositions(cosines[row]!, 5)));
  const shareAfter = shareOfGroup(carriers.flatMap((row) => topPositions(without(questions[row]!, cosines[row]!), 1)));
  const isArtifact =
    excess(shareBefore, group) >= MIN_PULL &&
    excess(shareAfter, group) <= MAX_LOYALTY &&
    passagesAgree(group, passages, shifted, random);
  return { shifted, shareBefore, shareAfter, isArtifact };
}

function excess(share: number, { size, isMember }: Group): number {
  const fair = size / isMember.length;
  return (share - fair) / (1 - fair);
}

/**
 * Vague questions, such as a product's name and little else, can leave a real topic too. So its passages get a say.
 * Without the direction, an artifact's members are ordinary passages: their nearest neighbours are as near as anyone's,
 * and are seldom other members. That last test is waived for a gap wider than any topic's, because an artifact may
 * well mark whole documents or subjects.
 */
function passagesAgree(group: Group, passages: readonly Float32Array[], shifted: number, random: Random): boolean {
  const without = cosinesWithout(group.direction, passages);
  const neighboursOf = (membership: 0 | 1): { isMember: number; cosine: number }[] => {
    const side = [...passages.keys()].filter((passage) => group.isMember[passage] === membership);
    const probes = sample(side, PROBES, random);
    const vectors = probes.map((probe) => passages[probe]!);
    return products(vectors, passages).map((row, i) => {
      const cosines = without(vectors[i]!, row);
      const nearest = topPositions(cosines, 2).find((passage) => passage !== probes[i])!;
      return { isMember: group.isMember[nearest]!, cosine: cosines[nearest]! };
    });
  };
  const members = neighboursOf(1);
  const others = neighboursOf(0);
  // The chance that a member's nearest neighbour is farther off than another passage's: 0.5 when they are alike.
  const loneliness = mean(members.flatMap((member) => others.map((other) => Number(member.cosine < other.cosine))));
  if (loneliness > MAX_LONELINESS) return false;
  if (group.separation >= BEYOND_ANY_TOPIC) return true;
  const cohesion = excess(mean(members.map(({ isMember }) => isMember)), group);
  // Some questions lie far along any direction, so a minority of them is weaker evidence and needs a wider gap.
  return cohesion <= MAX_COHESION && (shifted > 0.5 || group.separation >= BEYOND_MOST_TOPICS);
}
