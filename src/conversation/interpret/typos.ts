// Corrects a word that neither English nor the corpus has, to one of the corpus's own.
import { isForeign } from '../../text/language.ts';
import { keywordsOf } from '../../text/words.ts';
import { subjectsOf } from '../standalone.ts';
import { type Corpus, holdsAll, type Vocabulary } from './corpus.ts';

/** Code in backticks, or a plain word by itself: a digit, an inner capital, a dot or a hyphen makes a code. */
const CODE_OR_WORD = /`[^`]*`|(?<=^|[\s("“])[A-Za-z][a-z]{3,29}(?=(?:['’]s)?[)"”]?[,.;:?!]{0,5}(?:\s|$))/g;
const LETTERS = [...'abcdefghijklmnopqrstuvwxyz'];
/** With more unknown words, it is a log or another language. */
const MOST_UNKNOWN = 8;
// A short word is one letter away from too many others, and from names.
const FOR_ANY_LETTER = 5;
const FOR_FIRST_LETTER = 7;
const FOR_TWO_EDITS = 8;
/** A shorter word is often a name, so a passage must have its correction beside another word of the question. */
const WITHOUT_SUPPORT = 7;
const MOST_CANDIDATES = 4;

/** The corpus's words that a word may have been, likeliest first. */
interface Guess {
  readonly forms: readonly string[];
  readonly needsSupport: boolean;
}

const NO_GUESS: Guess = { forms: [], needsSupport: false };

export async function correctTypos(question: string, corpus: Corpus): Promise<string> {
  const isSuspect = (word: string, at: number): boolean => {
    const form = word.toLowerCase();
    return !word.startsWith('`') && !corpus.isEnglish(form) && !isName(question, word, at) && !isContraction(form);
  };
  const suspects = [...question.matchAll(CODE_OR_WORD)].filter((match) => isSuspect(match[0], match.index));
  if (suspects.length > MOST_UNKNOWN) return question;
  const guesses: Guess[] = [];
  for (const { 0: word } of suspects) guesses.push(await guessAt(word.toLowerCase(), corpus));
  let corrected = question;
  for (const [at, { 0: word, index }] of [...suspects.entries()].reverse()) {
    // Two typos may bear each other out: "boks" and "borow".
    const others = guesses.slice(0, at).flatMap(({ forms }) => forms);
    const meant = await chooseFrom(guesses[at]!, [corrected.replace(word, ''), ...others].join(' '), corpus);
    if (!meant) continue;
    const cased = word === word.toLowerCase() ? meant : meant[0]!.toUpperCase() + meant.slice(1);
    corrected = corrected.slice(0, index) + cased + corrected.slice(index + word.length);
  }
  return corrected;
}

/** A capital makes a name, unless it only opens a sentence. */
function isName(question: string, word: string, at: number): boolean {
  if (word === word.toLowerCase()) return false;
  const opens = at === 0 || /[.?!]\s+$/.test(question.slice(Math.max(0, at - 5), at));
  return !opens || /^(?:['’]s| [A-Z\d])/.test(question.slice(at + word.length, at + word.length + 2));
}

/** "doesnt" and "theyre" lack only their apostrophe. */
function isContraction(word: string): boolean {
  const head = /^(.+?)(?:(?<=n)t|s|d|re|ve|ll)$/.exec(word)?.[1];
  return head !== undefined && keywordsOf(head).length === 0;
}

async function guessAt(word: string, corpus: Corpus): Promise<Guess> {
  const singular = word.replace(/(?<!s)s$/, '');
  const spelling = new RegExp(String.raw`\b${singular}s?\b`, 'i');
  const sameStem = await corpus.matching(word, 4);
  const isInflected = sameStem.length > 0 && /(?:ed|ing)$/.test(word);
  if (isInflected || sameStem.some((text) => spelling.test(text))) return NO_GUESS;
  const vocabulary = await corpus.vocabulary();
  const { counts, common, stems } = vocabulary;
  // Without a dictionary of its language, a real word can't be told from a typo.
  if (counts.has(word) || counts.has(singular) || isMostlyForeign(vocabulary)) return NO_GUESS;

  const isOwn = (form: string): boolean =>
    common.has(form) || (corpus.isEnglish(form) && keywordsOf(form).some((stem) => stems.has(stem)));
  const commonestFirst = (forms: string[]): string[] =>
    forms.filter(isOwn).sort((a, b) => (counts.get(b) ?? 0) - (counts.get(a) ?? 0));
  const { likely, other } = slipsFrom(word);
  const near = [...commonestFirst(likely), ...commonestFirst(other)].slice(0, MOST_CANDIDATES);
  if (near.length > 0)
    return { forms: near, needsSupport: word.length + Number(likely.includes(near[0]!)) < WITHOUT_SUPPORT };
  const hasNearer = sameStem.length > 0 || [...likely, ...other].some(corpus.isEnglish);
  if (word.length < FOR_TWO_EDITS || hasNearer) return NO_GUESS;
  const far = commonestFirst([...counts.keys()].filter((form) => form[0] === word[0] && isWithin(2, word, form)));
  return { forms: far.slice(0, 1), needsSupport: false };
}

async function chooseFrom({ forms, needsSupport }: Guess, rest: string, corpus: Corpus): Promise<string | undefined> {
  const others = subjectsOf(rest);
  const isClear = !needsSupport || others.length === 0;
  if (isClear && forms.length === 1) return forms[0];
  for (const form of forms) {
    const supports = (text: string): boolean =>
      holdsAll(text, form) && keywordsOf(text).some((stem) => others.includes(stem));
    if ((await corpus.matching(`${form} ${rest}`, 3)).some(supports)) return form;
  }
  return isClear ? forms[0] : undefined;
}

function isMostlyForeign({ texts }: Vocabulary): boolean {
  const first = texts.slice(0, 20);
  return 2 * first.filter(isForeign).length > first.length;
}

/** What the word may have been. A swapped, dropped or doubled letter is likelier than a stray or a wrong one. */
function slipsFrom(word: string): Record<'likely' | 'other', string[]> {
  const [likely, other] = [new Set<string>(), new Set<string>()];
  for (let at = 0; at <= word.length; at++) {
    const [head, tail] = [word.slice(0, at), word.slice(at)];
    if (tail.length > 1) likely.add(head + (tail[0] === tail[1] ? tail[0] : tail[1]! + tail[0]) + tail.slice(2));
    if (at === 0 && word.length < FOR_FIRST_LETTER) continue;
    for (const letter of LETTERS) likely.add(head + letter + tail);
    if (word.length >= FOR_ANY_LETTER) for (const letter of ['', ...LETTERS]) other.add(head + letter + tail.slice(1));
  }
  return { likely: [...likely], other: [...other].filter((form) => form !== word && !likely.has(form)) };
}

/** Whether the Damerau-Levenshtein distance is at most `edits`. */
function isWithin(edits: number, a: string, b: string): boolean {
  if (Math.abs(a.length - b.length) > edits) return false;
  if (edits === 0 || a === b) return a === b;
  let at = 0;
  while (a[at] === b[at]) at++;
  const skipping = (ofA: number, ofB: number): boolean => isWithin(edits - 1, a.slice(at + ofA), b.slice(at + ofB));
  const isSwap = a[at] === b[at + 1] && a[at + 1] === b[at];
  return skipping(1, 0) || skipping(0, 1) || skipping(1, 1) || (isSwap && skipping(2, 2));
}
