import { sum } from '../../math/statistics.ts';
import type { Word } from '../../text/words.ts';
import type { Analysis, Statement } from '../evidence/sources.ts';
import type { ClaimWord, WordComparison } from './comparison.ts';

/** Signals that describe the claim or its context, and may raise or lower the risk. All others raise it. */
export const UNSIGNED: ReadonlySet<string> = new Set(['structured', 'aboutSources']);

/** What the words alone say about a claim. Saved configs name these, so a signal's meaning must not change. */
export function wordSignals(claim: Analysis, comparison: WordComparison): Record<string, number> {
  const { words, nearby, missing, conflicts, flipped, opposed } = comparison;
  const weightOf = (some: readonly ClaimWord[]): number => sum(some.map(({ weight }) => weight));
  const total = weightOf(words) + claim.quantities.length + 0.5;
  const absent = words.filter(({ isMissing }) => isMissing);
  const outside = (statements: readonly Statement[]): ClaimWord[] =>
    words.filter(({ stem }) => !statements.some(({ terms }) => terms.has(stem)));
  const content = (analysis: Analysis): Word[] => analysis.words.filter((word) => word.content);

  return {
    missingShare: (weightOf(absent) + missing.length) / total,
    missingNames: Math.log1p(absent.filter(({ isName, weight }) => isName && weight === 1).length),
    missingQuantities: Math.log1p(missing.length),
    conflictingQuantity: Math.min(1, conflicts.length),
    flippedWords: Math.log1p(flipped.length),
    opposedWords: Math.min(1, opposed.length),
    scatteredShare: weightOf(outside(nearby.slice(0, 3))) / total,
    scatteredNames: Math.log1p(outside(nearby.slice(0, 2)).filter(({ isName }) => isName).length),
    newPairs: newPairShare(
      claim.words,
      nearby.map((statement) => statement.words),
    ),
    newContentPairs: newPairShare(content(claim), nearby.map(content)),
    structured: nearby.slice(0, 3).filter(({ structured }) => structured).length / 3,
    aboutSources: Number(/\bpassages? \d|\bthe (?:given|provided) (?:passages|documents)/i.test(claim.text)),
  };
}

/** The share of the claim's pairs of neighbouring words that the evidence lacks. */
function newPairShare(claim: readonly Word[], evidence: readonly (readonly Word[])[]): number {
  const followers = new Map<string, Set<string>>();
  for (let i = 1; i < claim.length; i++)
    followers.set(claim[i - 1]!.stem, (followers.get(claim[i - 1]!.stem) ?? new Set()).add(claim[i]!.stem));
  const count = (): number => sum([...followers.values()].map(({ size }) => size));
  const all = count();
  for (const words of evidence)
    for (let i = 1; i < words.length; i++) followers.get(words[i - 1]!.stem)?.delete(words[i]!.stem);
  return all > 0 ? count() / all : 0.5;
}
