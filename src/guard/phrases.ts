import type { Span } from '../core/document.ts';
import { splitSentences } from '../text/sentences.ts';

/** Texts are compared by phrases: every stretch of this many words, whatever their case, spacing and punctuation. */
export const PHRASE_WORDS = 5;

/** A paragraph's words, as parallel lists. */
export interface Words {
  readonly starts: readonly number[];
  readonly ends: readonly number[];
  readonly hashes: readonly number[];
}

/** Words number `first` up to, but not including, `last`. */
export interface Run {
  readonly first: number;
  readonly last: number;
}

/** Whole sentences with fewer letters than this are common phrases. */
const MIN_LETTERS = 28;
/** A repeat with this many letters is no turn of phrase, even where it begins or ends in mid-sentence. */
const LONG_LETTERS = 70;

const LINK_TARGET = /\]\([^\s)]*|:\/\/[^\s)]*/y;
const UNSPACED_SCRIPT = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;
const SEPARATOR = 0;
const WORD_ALONE = -1;

/** For each UTF-16 unit met so far: its lower-case form, or one of the two marks above. */
const folded: (number | undefined)[] = new Array(0x10000);

function fold(code: number): number {
  const character = String.fromCharCode(code);
  if (UNSPACED_SCRIPT.test(character)) return WORD_ALONE;
  return /[\p{L}\p{N}\p{M}]/u.test(character) ? character.toLowerCase().charCodeAt(0) : SEPARATOR;
}

/** One step of the FNV-1a hash, with a shift that carries high bits down. */
function mix(hash: number, value: number): number {
  const product = Math.imul(hash ^ value, 0x01000193);
  return product ^ (product >>> 15);
}

/** Hashes words where they lie, since making a string of each is several times slower. Link targets aren't words. */
export function wordsOf(paragraph: string): Words {
  const starts: number[] = [];
  const ends: number[] = [];
  const hashes: number[] = [];
  let start = -1;
  let hash = 0;
  for (let i = 0; i <= paragraph.length; i++) {
    const code = i < paragraph.length ? paragraph.charCodeAt(i) : 0;
    folded[code] ??= fold(code);
    const letter = folded[code]!;
    if (letter > SEPARATOR) {
      if (start < 0) [start, hash] = [i, 1];
      hash = mix(hash, letter);
      continue;
    }
    if (start >= 0) {
      starts.push(start);
      ends.push(i);
      hashes.push(hash);
      start = -1;
    }
    if (letter === WORD_ALONE) {
      starts.push(i);
      ends.push(i + 1);
      hashes.push(mix(1, code));
    } else if (paragraph[i] === ']' || paragraph[i] === ':') {
      LINK_TARGET.lastIndex = i;
      if (LINK_TARGET.test(paragraph)) i = LINK_TARGET.lastIndex - 1;
    }
  }
  return { starts, ends, hashes };
}

export function hashOf({ hashes }: Words, first: number, last: number): number {
  let hash = 1;
  for (let word = first; word < last; word++) hash = mix(hash, hashes[word]!);
  return hash;
}

/** The hash of the phrase that begins at each word. */
export function phrasesOf(words: Words): number[] {
  const phrases: number[] = [];
  for (let first = 0; first + PHRASE_WORDS <= words.hashes.length; first++) {
    phrases.push(hashOf(words, first, first + PHRASE_WORDS));
  }
  return phrases;
}

/** The words covered by each unbroken series of marked phrases. */
export function markedRuns(marks: readonly boolean[]): Run[] {
  const runs: Run[] = [];
  for (let first = marks.indexOf(true); first >= 0; ) {
    let next = first;
    while (marks[next]) next++;
    runs.push({ first, last: next - 1 + PHRASE_WORDS });
    first = marks.indexOf(true, next);
  }
  return runs;
}

/**
 * Gives a function that says how much of a repeated run may count as boilerplate: all of a long one, and of a short
 * one only the whole sentences and lines, so that no sentence loses a common phrase from its middle.
 */
export function substantialParts(paragraph: string, words: Words): (run: Run) => Run | undefined {
  let boundaries: ReadonlySet<number> | undefined;
  const letters = (first: number, last: number): number => {
    let count = 0;
    for (let word = first; word < last; word++) count += words.ends[word]! - words.starts[word]!;
    return count;
  };
  return ({ first, last }) => {
    if (letters(first, last) >= LONG_LETTERS) return { first, last };
    if (letters(first, last) < MIN_LETTERS) return undefined;
    boundaries ??= boundariesOf(paragraph, words);
    while (first < last && !boundaries.has(first)) first++;
    while (first < last && !boundaries.has(last)) last--;
    return last - first >= PHRASE_WORDS && letters(first, last) >= MIN_LETTERS ? { first, last } : undefined;
  };
}

/** The numbers of the words that begin a sentence or a line, and the number after the last word. */
function boundariesOf(paragraph: string, { starts }: Words): Set<number> {
  const breaks = [
    ...splitSentences(paragraph).map(({ start }) => start),
    ...Array.from(paragraph.matchAll(/\n/g), ({ index }) => index),
  ].sort((a, b) => a - b);
  const boundaries = new Set([0, starts.length]);
  let word = 0;
  for (const position of breaks) {
    while (word < starts.length && starts[word]! < position) word++;
    boundaries.add(word);
  }
  return boundaries;
}

/** Where a run lies in its paragraph, with the punctuation that belongs to it. */
export function spanOf(paragraph: string, { starts, ends }: Words, { first, last }: Run): Span {
  const before = paragraph.slice(ends[first - 1] ?? 0, starts[first]);
  const after = paragraph.slice(ends[last - 1], starts[last]);
  const opening = first === 0 ? before.trimStart() : /[([{"“*_©]{0,3}$/.exec(before)![0];
  const closing = last === starts.length ? after.trimEnd() : /^\S*/.exec(after)![0];
  return { start: starts[first]! - opening.length, end: ends[last - 1]! + closing.length };
}
