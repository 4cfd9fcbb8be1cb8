// "To turn it on:" and "To turn it off:" differ by a word that a model makes little of.
import { leadInOf } from '../text/governors.ts';
import { plainText } from '../text/markup.ts';
import { wordsOf } from '../text/words.ts';
import { type Quotable, type QuoteSource, sliceOf } from './quote-source.ts';

/** Leaves out a list or table, with its lead-in, when the question has the words that set a parallel one's apart. */
export function withoutRivals(source: QuoteSource, question: string, pieces: readonly Quotable[]): Quotable[] {
  const { text, blocks } = source;
  const stemsOf = (words: string): string[] => wordsOf(plainText(words)).map(({ stem }) => stem);
  const asked = new Set(stemsOf(question));
  const led = [...new Set(pieces.map(({ block }) => block))].flatMap((block) => {
    const leadIn = leadInOf(text, blocks, block);
    return leadIn ? { block, leadIn, stems: stemsOf(sliceOf(text, leadIn)) } : [];
  });
  const outranked = led.filter((one) =>
    led.some((other) => {
      const own = one.stems.filter((stem) => !other.stems.includes(stem));
      const theirs = other.stems.filter((stem) => !one.stems.includes(stem));
      const isParallel = own.length > 0 && theirs.length > 0 && 2 * theirs.length <= other.stems.length;
      return isParallel && theirs.every((stem) => asked.has(stem)) && !own.some((stem) => asked.has(stem));
    }),
  );
  return pieces.filter((piece) =>
    outranked.every(({ block, leadIn }) => piece.block !== block && piece.start !== leadIn.start),
  );
}
