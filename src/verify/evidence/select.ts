import { sum } from '../../math/statistics.ts';
import { top } from '../../math/top.ts';
import { aboutAnother, namesIn, standingFor } from './rivals.ts';
import type { Analysis, Sources, Statement } from './sources.ts';

/** Indices of statements. */
export interface Selection {
  /** The few that together cover the claim's words, best first. */
  readonly core: readonly number[];
  /** The core, then whatever else may bear on the claim, in falling order of promise. */
  readonly ranked: readonly number[];
  /** Left out, since they are about another product, plan or version than the claim. */
  readonly aboutOthers?: readonly Statement[];
}

const MAX_CORE = 6;
const SHORTLIST = 40;
export const LEANS_BACK = /^(?:\S+ )?(?:he|she|it|they|his|her|its|their|this|these|that|those|such)\b/i;

/** `under` has the stems of the heading and lead-in that the claim stands under. */
export function selectEvidence(
  sources: Sources,
  claim: Analysis,
  question: Analysis,
  under: readonly string[] = [],
): Selection {
  const { statements, holders } = sources;
  const shortlist = shortlistFor(sources, claim, question);
  const shortlisted = [...shortlist.keys()].map((index) => statements[index]!);
  const barred = aboutAnother(new Set([...[claim, question].flatMap(namesIn), ...under]), shortlisted);
  const bySubject = standingFor(claim, shortlisted);
  const standing: typeof bySubject = (statement) => (barred.has(statement) ? 'barred' : bySubject(statement));
  // A rare term's only holder may be outside the shortlist, so each term nominates one too.
  const nominees = [...claim.terms].flatMap((term) => holders.get(term)?.[0] ?? []);
  const candidates = [...shortlist.keys(), ...nominees].filter((index) => standing(statements[index]!) !== 'barred');
  const core = cover(sources, claim, new Map(candidates.map((index) => [index, shortlist.get(index) ?? 0])));
  const ranked = rank(sources, core, [...shortlist.keys()]);
  return {
    core,
    aboutOthers: [...barred],
    ranked: ranked.filter((index) => core.includes(index) || !standing(statements[index]!)),
  };
}

function rarity({ statements, holders }: Sources, term: string): number {
  return Math.log(1 + statements.length / (holders.get(term)?.length ?? 1));
}

/** The scores of the likeliest statements, best first. The question's words break ties, but never outweigh the claim's. */
function shortlistFor(sources: Sources, claim: Analysis, question: Analysis): Map<number, number> {
  const scores = new Float64Array(sources.statements.length);
  const credit = (term: string, share: number): void => {
    for (const index of sources.holders.get(term) ?? []) scores[index]! += share * rarity(sources, term);
  };
  for (const term of claim.terms) credit(term, 1);
  for (const term of question.terms) credit(term, 0.15);

  const pairs = new Set(claim.words.slice(1).map((word, i) => `${claim.words[i]!.stem} ${word.stem}`));
  const rescored = top(scores, SHORTLIST).map(({ index, score }): [number, number] => {
    const { words } = sources.statements[index]!;
    const shared = words.filter((word, i) => i > 0 && pairs.has(`${words[i - 1]!.stem} ${word.stem}`)).length;
    return [index, (score + 0.5 * Math.min(shared, pairs.size)) / (1 + words.length / 150)];
  });
  return new Map(rescored.filter(([index]) => scores[index]! > 0).sort((a, b) => b[1] - a[1]));
}

/** Greedy set cover of the claim's terms. */
function cover(sources: Sources, claim: Analysis, candidates: ReadonlyMap<number, number>): number[] {
  let uncovered = [...claim.terms];
  const core: number[] = [];
  const holds = (index: number, term: string): boolean => sources.statements[index]!.terms.has(term);
  while (core.length < MAX_CORE) {
    let best = { index: -1, gain: 0 };
    for (const [index, score] of candidates) {
      const fresh = sum(uncovered.filter((term) => holds(index, term)).map((term) => rarity(sources, term)));
      if (fresh > 0 && fresh + 0.3 * score > best.gain) best = { index, gain: fresh + 0.3 * score };
    }
    if (best.index < 0) break;
    core.push(best.index);
    uncovered = uncovered.filter((term) => !holds(best.index, term));
  }
  return core;
}

/** Deals the core, the rest of the shortlist and their neighbours into one order. */
function rank({ statements }: Sources, core: readonly number[], shortlist: readonly number[]): number[] {
  const beside = (index: number, step: number): number[] =>
    statements[index + step]?.passage === statements[index]!.passage ? [index + step] : [];
  const antecedents = core
    .slice(0, 2)
    .flatMap((index) => (LEANS_BACK.test(statements[index]!.text) ? beside(index, -1) : []));
  const others = shortlist.filter((index) => !core.includes(index));
  const neighbours = (indices: readonly number[], step: number): number[] =>
    indices.flatMap((index) => [...beside(index, -step), ...beside(index, step)]);
  const ranked = [
    ...core.slice(0, 2),
    ...antecedents,
    ...core.slice(2),
    ...others.slice(0, 1),
    ...neighbours(core.slice(0, 1), 1),
    ...others.slice(1, 3),
    ...neighbours(core.slice(1, 3), 1),
    ...others.slice(3),
    ...neighbours(core, 2),
    ...statements.slice(0, SHORTLIST).keys(),
  ];
  return [...new Set(ranked)];
}

/** The most promising statements that fit in `bytes`, as one text in the sources' order. */
export function windowOf(sources: Sources, ranked: readonly number[], bytes: number): string {
  const chosen = new Map<string, number>();
  let room = bytes;
  for (const index of ranked) {
    const statement = sources.statements[index]!;
    if (chosen.has(statement.text) || (statement.bytes > room && chosen.size > 0)) continue;
    chosen.set(statement.text, index);
    room -= statement.bytes + 1;
    if (room < 60) break;
  }
  const texts = [...chosen].sort((a, b) => a[1] - b[1]).map(([text]) => text);
  return texts.map((text) => (/[\p{L}\p{N}]$/u.test(text) ? `${text}.` : text)).join(' ');
}
