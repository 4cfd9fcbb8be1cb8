import { sum } from '../../math/statistics.ts';
import type { Word } from '../../text/words.ts';
import type { Analysis, Sources, Statement } from '../evidence/sources.ts';
import type { ClaimWord, Comparison } from './comparison.ts';
import { ABSOLUTE, isNegation, PERSONAL } from './vocabulary.ts';

/** What the words alone say about a claim. Each is about 0 to 3, and all but the last four rise with risk. */
export function wordSignals(claim: Analysis, comparison: Comparison, sources: Sources): Record<string, number> {
  const { words, nearby, missing, misplaced, conflicts, flipped, opposed } = comparison;
  const weightOf = (some: readonly ClaimWord[]): number => sum(some.map(({ weight }) => weight));
  const total = weightOf(words) + claim.quantities.length + 0.5;
  const absent = words.filter(({ isMissing }) => isMissing);
  const outside = (statements: readonly Statement[]): ClaimWord[] =>
    words.filter(({ stem }) => !statements.some(({ terms }) => terms.has(stem)));
  const content = (analysis: Analysis): Word[] => analysis.words.filter((word) => word.content);

  return {
    missingShare: (weightOf(absent) + missing.length) / total,
    missingWords: Math.log1p(weightOf(absent)),
    missingRun: Math.log1p(longestRun(words)),
    missingNames: Math.log1p(absent.filter(({ isName, weight }) => isName && weight === 1).length),
    missingAbsolutes: Math.min(
      1,
      claim.words.filter(
        ({ stem }) =>
          ABSOLUTE.has(stem) && !sources.holders.has(stem) && !nearby.some((s) => s.words.some((w) => w.stem === stem)),
      ).length,
    ),
    missingQuantities: Math.log1p(missing.length),
    misplacedQuantities: Math.log1p(misplaced.length),
    conflictingQuantity: Math.min(1, conflicts.length),
    flippedWords: Math.log1p(flipped.length),
    flippedShare: weightOf(flipped) / total,
    opposedWords: Math.min(1, opposed.length),
    addedNegation: Number(
      claim.words.some(({ form }) => isNegation(form)) &&
        !nearby.slice(0, 2).some((s) => s.words.some(({ form }) => isNegation(form))),
    ),
    alteredCopy:
      Math.min(1, weightOf(outside(nearby.slice(0, 2))) + missing.length) *
      (1 -
        newShare(
          claim.words,
          nearby.map((statement) => statement.words),
          2,
        )),
    missingLong: Math.log1p(absent.filter((w) => w.weight === 1 && !/(?:ed|ing|ly|s)$/.test(w.form)).length),
    pronounMismatch: Number(
      claim.words.some(
        ({ form }) =>
          /^(?:he|his|she|her)$/.test(form) && !sources.statements.some((s) => s.words.some((w) => w.form === form)),
      ),
    ),
    hedged: Number(/\b(?:may|might|could|can|perhaps|possibly|likely)\b/i.test(claim.text)),
    replacedWords: Math.log1p(replacements(claim, words, nearby.slice(0, 3))),
    outsideBest: weightOf(outside(nearby.slice(0, 1))) / total,
    outsideBestThree: weightOf(outside(nearby.slice(0, 3))) / total,
    wordsOutsideBestThree: Math.log1p(weightOf(outside(nearby.slice(0, 3)))),
    namesOutsideBest: Math.log1p(outside(nearby.slice(0, 2)).filter(({ isName }) => isName).length),
    newPairs: newShare(
      claim.words,
      nearby.map((statement) => statement.words),
      2,
    ),
    newTriples: newShare(
      claim.words,
      nearby.map((statement) => statement.words),
      3,
    ),
    newContentPairs: newShare(content(claim), nearby.map(content), 2),
    reordered: reordered(content(claim), content(nearby[0]!)),
    personal: Number(claim.words.some(({ form }) => PERSONAL.has(form))),
    length: Math.log(total),
    structured: nearby.slice(0, 3).filter(({ structured }) => structured).length / 3,
    contextSize: Math.log1p(Math.min(sources.holders.size, 1000) / 30),
    aboutSources: Number(/\b(?:passages?|sources?|documents?)\b/i.test(claim.text)),
  };
}

/** The most weight in a row that the context lacks: an invented phrase, as opposed to scattered synonyms. */
function longestRun(words: readonly ClaimWord[]): number {
  let [longest, run] = [0, 0];
  for (const { isMissing, weight } of words) {
    if (isMissing) run += weight;
    else if (weight > 0.5) run = 0;
    longest = Math.max(longest, run);
  }
  return longest;
}

function runsOf(words: readonly Word[], size: number): string[] {
  const runs: string[] = [];
  for (let i = size - 1; i < words.length; i++) {
    runs.push(
      size === 2
        ? `${words[i - 1]!.stem} ${words[i]!.stem}`
        : `${words[i - 2]!.stem} ${words[i - 1]!.stem} ${words[i]!.stem}`,
    );
  }
  return runs;
}

/** The share of the claim's runs of two or three words that the evidence lacks. */
function newShare(claim: readonly Word[], evidence: readonly (readonly Word[])[], size: 2 | 3): number {
  const unseen = new Set(runsOf(claim, size));
  const count = unseen.size;
  for (const words of evidence) for (const run of runsOf(words, size)) unseen.delete(run);
  return count > 0 ? unseen.size / count : 0.5;
}

/** Words with the same neighbours as a different word of the evidence. */
function replacements(claim: Analysis, words: readonly ClaimWord[], evidence: readonly Statement[]): number {
  const frameOf = (all: readonly Word[], index: number): string => `${all[index - 1]?.stem} ${all[index + 1]?.stem}`;
  const frames = new Set(
    evidence.flatMap((statement) =>
      statement.words.flatMap((word, index) =>
        word.content && !claim.terms.has(word.stem) ? frameOf(statement.words, index) : [],
      ),
    ),
  );
  return words.filter(({ stem, start, weight }) => {
    const index = claim.words.findIndex((word) => word.start === start);
    return weight > 0.5 && frames.has(frameOf(claim.words, index)) && !evidence.some(({ terms }) => terms.has(stem));
  }).length;
}

/** The share of neighbouring shared words that come in the other order in the evidence, as when roles are swapped. */
function reordered(claim: readonly Word[], evidence: readonly Word[]): number {
  const places = claim
    .map(({ stem }) => evidence.findIndex((word) => word.stem === stem))
    .filter((place) => place >= 0);
  return places.filter((place, index) => place < (places[index - 1] ?? 0)).length / Math.max(2, places.length);
}

/** Signals that describe the claim or the context, and may raise or lower the risk. */
export const UNSIGNED: ReadonlySet<string> = new Set(['length', 'structured', 'contextSize', 'aboutSources', 'hedged']);
