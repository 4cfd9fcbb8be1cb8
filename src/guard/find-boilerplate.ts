import { clamp, quantile } from '../math/statistics.ts';
import { hashOf, markedRuns, PHRASE_WORDS, phrasesOf, type Run, spanOf, substantialParts, wordsOf } from './phrases.ts';
import { proseParagraphs } from './prose.ts';

export interface Boilerplate {
  /** As the first document that has it writes it, with white space collapsed. */
  readonly text: string;
  /** How many documents have it. Identical documents count as one. */
  readonly documents: number;
}

/** A phrase at the edge of a run belongs to it if it is at least this frequent, relative to the run's median. */
const EDGE_FREQUENCY = 0.6;

/**
 * Finds footers, notices and navigation: prose that many documents repeat word for word. The most widespread is first.
 * It counts phrases and joins the frequent ones up, so a notice needs no line break or full stop to set it off.
 */
export function findBoilerplate(texts: Iterable<string>): Boilerplate[] {
  const documents = [...new Set(texts)].map((text) =>
    proseParagraphs(text).map(({ start, end }) => text.slice(start, end)),
  );
  const minimum = minimumDocuments(documents.length);
  if (documents.length < minimum) return [];
  const frequencyOf = countPhrases(documents);

  const found = new Map<number, { text: string; documents: number; lastDocument: number }>();
  for (const [document, paragraphs] of documents.entries()) {
    for (const paragraph of paragraphs) {
      for (const { key, text } of repeatsIn(paragraph, frequencyOf, minimum)) {
        const entry = found.get(key) ?? { text, documents: 0, lastDocument: -1 };
        if (entry.lastDocument !== document) entry.documents++;
        entry.lastDocument = document;
        found.set(key, entry);
      }
    }
  }
  return [...found.values()]
    .filter((entry) => entry.documents >= minimum)
    .map((entry) => ({ text: entry.text.replace(/\s+/g, ' '), documents: entry.documents }))
    .sort((a, b) => b.documents - a.documents);
}

/** 3% of the documents, but more than a handful, unless a handful is most of the corpus. */
function minimumDocuments(count: number): number {
  const handful = clamp(Math.ceil(0.6 * count), 4, 8);
  return clamp(Math.ceil(0.03 * count), handful, 200);
}

/**
 * Counts the documents that hold each phrase, in a table without keys. Phrases that collide share a count, which can
 * only add a candidate, and candidates are counted again whole.
 */
function countPhrases(documents: readonly (readonly string[])[]): (phrase: number) => number {
  const characters = documents.flat().reduce((total, paragraph) => total + paragraph.length, 0);
  const bits = clamp(Math.ceil(Math.log2(characters / 4)), 18, 23);
  const slotOf = (phrase: number): number => Math.imul(phrase, 0x9e3779b1) >>> (32 - bits);
  const counts = new Uint32Array(2 ** bits);
  const lastDocument = new Int32Array(2 ** bits).fill(-1);
  for (const [document, paragraphs] of documents.entries()) {
    for (const paragraph of paragraphs) {
      for (const phrase of phrasesOf(wordsOf(paragraph))) {
        const slot = slotOf(phrase);
        if (lastDocument[slot] !== document) counts[slot]!++;
        lastDocument[slot] = document;
      }
    }
  }
  return (phrase) => counts[slotOf(phrase)]!;
}

function repeatsIn(
  paragraph: string,
  frequencyOf: (phrase: number) => number,
  minimum: number,
): { key: number; text: string }[] {
  const words = wordsOf(paragraph);
  const frequencies = phrasesOf(words).map(frequencyOf);
  const substantialPart = substantialParts(paragraph, words);
  return markedRuns(frequencies.map((frequency) => frequency >= minimum))
    .flatMap((run) => evenParts(run, frequencies))
    .flatMap((run) => substantialPart(run) ?? [])
    .map((run) => {
      const { start, end } = spanOf(paragraph, words, run);
      return { key: hashOf(words, run.first, run.last), text: paragraph.slice(start, end) };
    });
}

/**
 * Parts a run from its rarer edges. They are either a word such as "The" that often happens to follow a notice, which
 * is too short to survive, or another notice that fewer documents have.
 */
function evenParts(run: Run, frequencies: readonly number[]): Run[] {
  if (run.last - run.first < PHRASE_WORDS) return [];
  const own = frequencies.slice(run.first, run.last - PHRASE_WORDS + 1);
  const least = EDGE_FREQUENCY * quantile(own, 0.5);
  const first = run.first + own.findIndex((frequency) => frequency >= least);
  const last = run.first + own.findLastIndex((frequency) => frequency >= least) + PHRASE_WORDS;
  return [
    ...evenParts({ first: run.first, last: first }, frequencies),
    { first, last },
    ...evenParts({ first: last, last: run.last }, frequencies),
  ];
}
