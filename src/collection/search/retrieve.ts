import type { CallOptions } from '../../core/call.ts';
import { bodyOf } from '../../documents/passages.ts';
import { narrowToNamedRows } from '../../gate/named-rows.ts';
import type { Hit, Trial } from '../../gate/score.ts';
import { dropNearDuplicates } from '../../guard/near-duplicates.ts';
import { applyRepair } from '../../guard/repair.ts';
import { cosine, normalise } from '../../math/vectors.ts';
import type { StoredPassage } from '../../store/store.ts';
import type { SearchScope } from './guard.ts';
import type { EmbeddedQuestion } from './questions.ts';

export interface Candidate extends Hit {
  readonly passage: StoredPassage;
  readonly text: string;
}

/** How many candidates come from the nearest vectors, and how many from the keyword search. */
export interface Depth {
  readonly byVector: number;
  readonly byKeyword: number;
}

/** What the calibrated gate decides on, however many results are asked for. */
export const GATE_DEPTH: Depth = { byVector: 8, byKeyword: 4 };

const QUESTIONS_AT_ONCE = 50;
/** How deep to look for passages that aren't copies of the first ones. */
const MAX_DEPTH = 512;
/** A shorter passage, such as "Not available.", owes its meaning to its heading. */
const SELF_CONTAINED = 150;

export function unitVector(scope: SearchScope, vector: ArrayLike<number>): Float32Array {
  return normalise(scope.repair ? applyRepair(scope.repair, vector) : vector);
}

/** Each question's candidates, nearest first. */
export async function findCandidates(
  scope: SearchScope,
  questions: readonly EmbeddedQuestion[],
  { byVector, byKeyword }: Depth,
  options: CallOptions,
): Promise<Trial<Candidate>[]> {
  const { collection, where, repair, filter } = scope;
  const trials: Trial<Candidate>[] = [];
  for (let start = 0; start < questions.length; start += QUESTIONS_AT_ONCE) {
    options.signal?.throwIfAborted();
    const part = questions.slice(start, start + QUESTIONS_AT_ONCE);
    const vectors = part.map(({ vector }) => unitVector(scope, vector));
    const texts = part.map(({ text = '' }) => text);
    const count = Math.max(byVector, filter?.pool ?? 0);
    const [nearest, matching] = await Promise.all([
      collection.store.nearest(vectors, { count, where, without: repair?.directions }),
      byKeyword > 0 ? collection.store.matching(texts, { count: byKeyword, where }) : [],
    ]);
    const ids = new Set([...nearest.flat().map(({ id }) => id), ...matching.flat()]);
    const passages = new Map((await collection.store.passages([...ids])).map((passage) => [passage.id, passage]));

    for (const [index, { text: question }] of part.entries()) {
      // A passage may have been removed since the search.
      const found = (list: readonly number[]): StoredPassage[] => list.flatMap((id) => passages.get(id) ?? []);
      const behind = (passage: StoredPassage): number => Number(filter?.demotes(passage) ?? false);
      const near = found(nearest[index]!.map(({ id }) => id)).sort((a, b) => behind(a) - behind(b));
      const hits = [...new Set([...near.slice(0, byVector), ...found(matching[index] ?? [])])].map((passage) => ({
        passage,
        text: passage.searchText,
        similarity: cosine(vectors[index]!, repair ? applyRepair(repair, passage.vector) : passage.vector),
        demoted: behind(passage) === 1,
      }));
      hits.sort((a, b) => Number(a.demoted) - Number(b.demoted) || b.similarity - a.similarity);
      trials.push({ question, hits });
    }
  }
  return trials;
}

/** Keeps the first of each set of near-duplicates. Bare vectors have no text to compare. */
export function distinct<C extends Candidate>(scope: SearchScope, candidates: readonly C[]): readonly C[] {
  if (!scope.distinct) return candidates;
  const textOf = ({ text, passage }: C): string =>
    bodyOf(text).length > SELF_CONTAINED ? bodyOf(text) : text || `passage ${passage.id}`;
  return dropNearDuplicates(candidates, textOf);
}

/** The first candidates, up to the one with which `count` of them differ. Copies stay, for the reranker to choose among. */
export function leading(scope: SearchScope, candidates: readonly Candidate[], count: number): readonly Candidate[] {
  const last = distinct(scope, candidates)[count - 1];
  return last ? candidates.slice(0, candidates.indexOf(last) + 1) : candidates;
}

/** In a whole table, the reranker overlooks the row that answers. */
export function withNamedRows(question: string | undefined, candidates: readonly Candidate[]): Candidate[] {
  return candidates.map((candidate) => {
    const whole = bodyOf(candidate.text);
    const above = candidate.text.slice(0, candidate.text.length - whole.length);
    const { context, body } = narrowToNamedRows(question ?? '', { context: above, body: whole });
    return { ...candidate, narrowed: context + body };
  });
}

/** The candidates found so far, and further ones if those hold fewer than `count` that differ. */
export async function widen(
  scope: SearchScope,
  question: EmbeddedQuestion,
  found: readonly Candidate[],
  count: number,
  options: CallOptions,
): Promise<readonly Candidate[]> {
  const known = new Set(found.map(({ passage }) => passage.id));
  let different = distinct(scope, found);
  let exhausted = found.length < GATE_DEPTH.byVector;
  for (let byVector = 2 * Math.max(count, GATE_DEPTH.byVector); different.length < count && !exhausted; byVector *= 4) {
    const [deeper] = await findCandidates(scope, [question], { byVector, byKeyword: 0 }, options);
    const further = deeper!.hits.filter(({ passage }) => !known.has(passage.id));
    different = distinct(scope, [...found, ...further]).slice(0, count);
    exhausted = deeper!.hits.length < byVector || byVector >= MAX_DEPTH;
  }
  return [...new Set([...found, ...different])];
}
