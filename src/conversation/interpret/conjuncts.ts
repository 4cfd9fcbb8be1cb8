// "What are the limits for meals and hotels?" is two questions where the corpus treats the two apart.
import { type Word, wordsOf } from '../../text/words.ts';
import { type Corpus, isInOnePassage } from './corpus.ts';

const DETERMINER = /^(?:an?|the|my|our)$/;
/** What follows "and" is a verb if one of these comes next: "move abroad and keep my job". */
const OBJECT = /^(?:an?|the|my|our|your|me|us|it|them)$/;
/** These ask how the two things relate, which neither half would. */
const RELATES = /\b(?:between|both|together|compare\w*|same|differ\w*)\b/i;

export async function splitConjuncts(question: string, corpus: Corpus): Promise<string[]> {
  const words = wordsOf(question);
  const and = words.findIndex(({ form }) => form === 'and');
  if (and < 1 || RELATES.test(question)) return [question];
  const opener = DETERMINER.test(words[and + 1]?.form ?? '') ? 1 : 0;
  const [before, after] = [runFrom(question, words, and - 1, -1), runFrom(question, words, and + 1 + opener, 1)];
  const areCodes = [before[0], after[0]].every((word) => /\p{L}\d/u.test(word?.form ?? ''));
  const length = areCodes ? 1 : Math.min(before.length, after.length);
  const isVerb = OBJECT.test(words[and + 1 + opener + after.length]?.form ?? '');
  if (length === 0 || isVerb) return [question];

  // Without an article to show where the second begins anew, the two are taken to be of a length.
  const items = opener ? [before.reverse(), after] : [before.slice(0, length).reverse(), after.slice(0, length)];
  for (let first = words.indexOf(items[0]![0]!); words[first - 1]?.content; first--) {
    if (length > 1 || question.slice(words[first - 1]!.end, words[first]!.start) !== ', ') break;
    items.unshift([words[first - 1]!]);
  }
  const phrases = items.map((item) => question.slice(item[0]!.start, item.at(-1)!.end));
  for (const phrase of phrases) if (!(await isInOnePassage(corpus, phrase))) return [question];
  if (await isInOnePassage(corpus, phrases.join(' '))) return [question];
  const [head, tail] = [question.slice(0, items[0]![0]!.start), question.slice(items.at(-1)!.at(-1)!.end)];
  return phrases.map((phrase) => head + phrase + tail);
}

/** The words of meaning that follow one another from this one on, forwards or backwards. */
function runFrom(question: string, words: readonly Word[], from: number, step: 1 | -1): Word[] {
  const run: Word[] = [];
  for (let at = from; words[at]?.content; at += step) {
    const [left, right] = step > 0 ? [words[at - 1], words[at]] : [words[at], words[at + 1]];
    if (run.length > 0 && !/^[ -]$/.test(question.slice(left!.end, right!.start))) break;
    run.push(words[at]!);
  }
  return run;
}
