import type { Span } from '../core/document.ts';
import type { Boilerplate } from './find-boilerplate.ts';
import { markedRuns, phrasesOf, type Run, spanOf, substantialParts, wordsOf } from './phrases.ts';
import { proseParagraphs } from './prose.ts';

/**
 * Gives a function that takes the boilerplate out of a passage or a question, whatever its case, spacing and
 * punctuation there. A substantial part of an entry goes too, since a passage may end in the middle of a notice.
 * A text without boilerplate comes back unchanged; one with nothing else comes back empty.
 */
export function createBoilerplateRemover(boilerplate: readonly Pick<Boilerplate, 'text'>[]): (text: string) => string {
  if (boilerplate.length === 0) return (text) => text;
  const entries = boilerplate.map(({ text }) => phrasesOf(wordsOf(text)));
  const known = new Set(entries.flat());
  const entriesByOpening = new Map<number | undefined, number[][]>();
  for (const entry of entries) entriesByOpening.set(entry[0], [...(entriesByOpening.get(entry[0]) ?? []), entry]);

  function spansIn(paragraph: string): Span[] {
    const words = wordsOf(paragraph);
    const phrases = phrasesOf(words);
    const holdsWholeEntry = ({ first, last }: Run): boolean =>
      phrases
        .slice(first, last)
        .some((opening, offset) =>
          entriesByOpening
            .get(opening)
            ?.some((entry) => entry.every((phrase, i) => phrases[first + offset + i] === phrase)),
        );
    const substantialPart = substantialParts(paragraph, words);
    return markedRuns(phrases.map((phrase) => known.has(phrase)))
      .flatMap((run) => (holdsWholeEntry(run) ? run : (substantialPart(run) ?? [])))
      .map((run) => spanOf(paragraph, words, run));
  }

  return (text) => {
    const pieces: string[] = [];
    let position = 0;
    for (const { start: offset, end: limit } of proseParagraphs(text)) {
      for (const { start, end } of spansIn(text.slice(offset, limit))) {
        pieces.push(text.slice(position, offset + start));
        position = offset + end;
      }
    }
    return pieces.length === 0 ? text : join([...pieces, text.slice(position)]);
  };
}

/** Each gap closes to the widest break that bordered it: a blank line, a line break or a space. */
function join(pieces: readonly string[]): string {
  let joined = '';
  let lineBreaks = 0;
  const breaksIn = (space: string): number => Math.min(2, space.split('\n').length - 1);
  for (const piece of pieces) {
    const content = piece.trim();
    lineBreaks = Math.max(lineBreaks, breaksIn(piece.slice(0, piece.length - piece.trimStart().length)));
    if (content === '') continue;
    joined += joined === '' ? content : ('\n'.repeat(lineBreaks) || ' ') + content;
    lineBreaks = breaksIn(piece.slice(piece.trimEnd().length));
  }
  return joined;
}
