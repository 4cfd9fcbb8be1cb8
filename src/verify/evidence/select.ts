import { sum } from '../../math/statistics.ts';
import { top } from '../../math/top.ts';
import { standingFor } from './rivals.ts';
import type { Analysis, Sources } from './sources.ts';

/** Indices of statements. */
export interface Selection {
  /** The few that together cover the claim's words, best first. */
  readonly core: readonly number[];
  /** The core, then whatever else may bear on the claim, in falling order of promise. */
  readonly ranked: readonly number[];
}

const MAX_CORE = 6;
const SHORTLIST = 40;
export const LEANS_BACK = /^(?:\S+ )?(?:he|she|it|they|his|her|its|their|this|these|that|those|such)\b/i;

/** Words of the question break ties, but never outweigh the claim's own. */
export function selectEvidence(sources: Sources, claim: Analysis, question: Analysis): Selection {
  const { statements, holders } = sources;
  const rarity = (term: string): number => Math.log(1 + statements.length / (holders.get(term)?.length ?? 1));
  const scores = new Float64Array(statements.length);
  for (const [terms, share] of [
    [claim.terms, 1],
    [question.terms, 0.15],
  ] as const) {
    for (const term of terms) for (const index of holders.get(term) ?? []) scores[index]! += share * rarity(term);
  }

  const pairs = new Set(claim.words.slice(1).map((word, i) => `${claim.words[i]!.stem} ${word.stem}`));
  const scored = top(scores, SHORTLIST).filter(({ score }) => score > 0);
  const standing = standingFor(
    claim,
    scored.map(({ index }) => statements[index]!),
  );
  const shortlist = scored
    .map(({ index, score }) => {
      const { words } = statements[index]!;
      const shared = words.filter((word, i) => i > 0 && pairs.has(`${words[i - 1]!.stem} ${word.stem}`)).length;
      return { index, score: (score + 0.5 * Math.min(shared, pairs.size)) / (1 + words.length / 150) };
    })
    .sort((a, b) => b.score - a.score);

  // Greedy set cover. A rare term's only holder may be outside the shortlist, so each term nominates one too.
  const candidates = new Map(shortlist.map(({ index, score }) => [index, score]));
  for (const term of claim.terms) {
    const holder = holders.get(term)?.[0];
    if (holder !== undefined && !candidates.has(holder)) candidates.set(holder, 0);
  }
  for (const index of candidates.keys()) if (standing(statements[index]!) === 'barred') candidates.delete(index);
  const uncovered = new Set(claim.terms);
  const core: number[] = [];
  while (core.length < MAX_CORE) {
    let best = { index: -1, gain: 0 };
    for (const [index, score] of candidates) {
      const fresh = sum([...uncovered].filter((term) => statements[index]!.terms.has(term)).map(rarity));
      if (fresh > 0 && fresh + 0.3 * score > best.gain) best = { index, gain: fresh + 0.3 * score };
    }
    if (best.index < 0) break;
    core.push(best.index);
    for (const term of statements[best.index]!.terms) uncovered.delete(term);
  }

  const beside = (index: number, step: number): number[] =>
    statements[index + step]?.passage === statements[index]!.passage ? [index + step] : [];
  const antecedents = core
    .slice(0, 2)
    .flatMap((index) => (LEANS_BACK.test(statements[index]!.text) ? beside(index, -1) : []));
  const others = shortlist.map(({ index }) => index).filter((index) => !core.includes(index));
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
  return {
    core,
    ranked: [...new Set(ranked)].filter((index) => core.includes(index) || !standing(statements[index]!)),
  };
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
