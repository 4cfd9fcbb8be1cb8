// Gives an acronym the words that the corpus uses for it, and a phrase the acronym.
import { keywordsOf, type Word, wordsOf } from '../../text/words.ts';
import { subjectsOf } from '../standalone.ts';
import { type Corpus, holdsAll, isInOnePassage, type Vocabulary } from './corpus.ts';

const CODE_OR_TOKEN = /`[^`]*`|(?<=^|[\s("“])[A-Za-z2][A-Za-z]{1,5}(?=(?:['’]s)?[)"”]?[,.;:?!]{0,5}(?:\s|$))/g;
/** Small words inside a term, which its acronym may spell or skip. */
const LINK = 'of|and|for|from|to|in|on';
const IS_LINK = new RegExp(`^(?:${LINK})$`);
const PARTICLE = /^(?:on|off|in|out|up)$/;
/** What stands between an acronym and its definition, in either order. */
const DEFINES = String.raw`\W{0,2}(?:\(|[:|=–—-]|, or|stands for|is short for|means)\W{0,3}(?:an? |the )?`;
/** An acronym in this many passages is the corpus's own word for the thing, and finds them as it is. */
const WIDELY_USED = 20;
/** In more passages than this, some phrase has any three initials by chance. */
const SMALL_CORPUS = 100;
const MOST_ACRONYMS = 4;
const LONGEST = 5;

export async function expandAcronyms(question: string, corpus: Corpus): Promise<string> {
  const isShouted = question === question.toUpperCase() && question.includes(' ');
  const tokens = [...question.matchAll(CODE_OR_TOKEN)].flatMap(({ 0: token, index }) => {
    const inCapitals = isShouted ? undefined : /^([A-Z\d]{2,})s?$/.exec(token)?.[1];
    const form = token.toLowerCase();
    const isUnknown = /^[a-z\d]{3,4}$/.test(form) && (isShouted || form === token) && !corpus.isEnglish(form);
    const acronym = inCapitals ?? (isUnknown ? token.toUpperCase() : undefined);
    return acronym && keywordsOf(acronym).length > 0 ? { token, index, acronym } : [];
  });
  let expanded = question;
  for (const { token, index, acronym } of tokens.slice(0, MOST_ACRONYMS).reverse()) {
    if (phrasesFor(acronym, question).length > 0) continue;
    const words = await wordsFor(acronym, token, subjectsOf(question.replace(token, '')), corpus);
    expanded = expanded.slice(0, index) + words + expanded.slice(index + token.length);
  }
  return expanded === question ? addAcronym(question, corpus) : expanded;
}

async function wordsFor(acronym: string, token: string, others: readonly string[], corpus: Corpus): Promise<string> {
  const uses = (text: string): boolean => patternOf(acronym, 'i').test(text);
  const using = (await corpus.matching(acronym, WIDELY_USED)).filter(uses);
  if (using.length >= WIDELY_USED) return token;
  if (using.length === 0) {
    const mayBeGuessed = acronym.length === 3 || (acronym.length > 3 && !corpus.isEnglish(acronym.toLowerCase()));
    return (mayBeGuessed && byInitials(acronym, others, await corpus.vocabulary())) || token;
  }
  const phrase = definitionOf(acronym, using);
  const standsAlone = (text: string): boolean => !uses(text) && holdsAll(text, phrase!);
  return phrase && (await corpus.matching(phrase, WIDELY_USED)).some(standsAlone)
    ? `${token} (${inSentence(phrase)})`
    : token;
}

/** The phrase with these initials that looks most like a term, if one stands out. Those beside the question's `others` go first. */
function byInitials(acronym: string, others: readonly string[], { texts }: Vocabulary): string | undefined {
  const terms = new Map<string, { phrase: string; uses: number; looks: number; fits: boolean }>();
  for (const text of texts) {
    for (const { phrase, before, after } of phrasesFor(acronym, text)) {
      const key = keywordsOf(phrase).join();
      const term = terms.get(key) ?? { phrase, uses: 0, looks: 0, fits: false };
      const opens = !/\w $/.test(before) || !wordsOf(before).at(-1)!.content;
      const closes = !/^ \w/.test(after) || !wordsOf(after)[0]!.content;
      const isMarked = phrase.includes('-') || / [A-Z]\w+$/.test(phrase);
      const looks = (Number(opens) + Number(closes) + Number(isMarked)) / 3;
      const fits = term.fits || keywordsOf(`${before} ${after}`).some((stem) => others.includes(stem));
      terms.set(key, { ...term, uses: term.uses + 1, looks: Math.max(term.looks, looks), fits });
    }
  }
  const needed = texts.length <= SMALL_CORPUS ? 0 : 1;
  const scored = [...terms.values()].map((term) => ({ ...term, score: term.uses * term.looks }));
  const fitting = scored.filter(({ fits, score }) => fits && score > needed);
  const [best, next] = (fitting.length > 0 ? fitting : scored).sort((a, b) => b.score - a.score);
  return best && best.score > needed && best.score >= 1.5 * (next?.score ?? 0) ? inSentence(best.phrase) : undefined;
}

/** Adds the acronym that the corpus uses for a phrase of the question: by its definition, or else by initials. */
async function addAcronym(question: string, corpus: Corpus): Promise<string> {
  if (corpus.acronyms?.size === 0) return question;
  const typed = new Set(acronymsIn(question.toUpperCase()));
  const phrases = phrasesIn(question, (acronym) => !typed.has(acronym) && (corpus.acronyms?.has(acronym) ?? true));
  if (phrases.length === 0) return question;
  const found = await corpus.matching(phrases.map(({ acronym }) => acronym).join(' '), WIDELY_USED);
  for (const { acronym, phrase, end } of phrases) {
    const uses = (text: string): boolean => patternOf(acronym).test(text);
    const alone = found.filter((text) => uses(text) && !holdsAll(text, phrase));
    if (alone.length === 0) continue;
    const defined = definitionOf(acronym, [...(await corpus.matching(`${acronym} ${phrase}`, 8)), ...found]);
    const fits = defined
      ? holdsAll(phrase, defined) && holdsAll(defined, phrase)
      : mayStandFor(acronym, phrase, question, alone) && !(await isInOnePassage(corpus, phrase));
    if (fits) return `${question.slice(0, end)} (${acronym})${question.slice(end)}`;
  }
  return question;
}

/** Initials prove little, so the phrase must be a term, and a passage with the acronym fit the rest of the question. */
function mayStandFor(acronym: string, phrase: string, question: string, using: readonly string[]): boolean {
  const words = wordsOf(phrase);
  const [next] = wordsOf(question.slice(question.indexOf(phrase) + phrase.length));
  const hasObject = !words.at(-1)!.content && /^(?:an?|the|my|our|your)$/.test(next?.form ?? '');
  const own = subjectsOf(phrase);
  const isWhole = words.length === acronym.length && own.length === keywordsOf(phrase).length && !hasObject;
  const rest = subjectsOf(question).filter((stem) => !own.includes(stem));
  const fits = (text: string): boolean => rest.filter((stem) => !keywordsOf(text).includes(stem)).length <= 1;
  return acronym.length > 2 && isWhole && using.length < WIDELY_USED && using.some(fits);
}

/** The runs of a question's words that could be a term with a wanted acronym, longest first. */
function phrasesIn(
  question: string,
  isWanted: (acronym: string) => boolean,
): { acronym: string; phrase: string; end: number }[] {
  const words = wordsOf(question);
  const phrases: ReturnType<typeof phrasesIn> = [];
  for (let length = LONGEST; length >= 2; length--) {
    for (let first = 0; first + length <= words.length; first++) {
      const run = words.slice(first, first + length);
      const { end } = run.at(-1)!;
      const phrase = question.slice(run[0]!.start, end);
      if (!isTerm(run) || !/^[a-z]{2,}(?:[ -][a-z]{2,})+$/i.test(phrase)) continue;
      const spellings = [run, run.filter(({ content }, at) => content || at === length - 1)].map((spelt) =>
        spelt.map(({ form }) => (form === 'two' ? '2' : form[0]!.toUpperCase())).join(''),
      );
      for (const acronym of new Set(spellings)) if (isWanted(acronym)) phrases.push({ acronym, phrase, end });
    }
  }
  return phrases;
}

/** The words of a text that are in capitals, without a plural's "s". */
export function acronymsIn(text: string): string[] {
  return text.match(/\b[A-Z2]{2,}(?=s?\b)/g) ?? [];
}

function definitionOf(acronym: string, texts: readonly string[]): string | undefined {
  const [leads, follows] = [new RegExp(String.raw`\b${acronym}s?${DEFINES}$`), new RegExp(`^${DEFINES}${acronym}`)];
  const phrases = texts.flatMap((text) => phrasesFor(acronym, text));
  return phrases.find(({ before, after }) => leads.test(before) || follows.test(after))?.phrase;
}

/** Where a text has words with these initials. */
function phrasesFor(acronym: string, text: string): { phrase: string; before: string; after: string }[] {
  const words = [...acronym].map((letter) => (letter === '2' ? '(?:two|2)' : `${letter}[a-z]{1,30}`));
  const pattern = new RegExp(String.raw`\b(?=(${words.join(`(?: (?:${LINK}))??[ -]`)})\b)`, 'gi');
  return [...text.matchAll(pattern)].flatMap(({ 1: phrase = '', index }) => {
    const end = index + phrase.length;
    const around = { before: text.slice(Math.max(0, index - 30), index), after: text.slice(end, end + 30) };
    return isTerm(wordsOf(phrase)) && !patternOf(acronym, 'i').test(phrase) ? { phrase, ...around } : [];
  });
}

function isTerm(words: readonly Word[]): boolean {
  const fits = ({ content, form }: Word, at: number): boolean =>
    content || (at > 0 && (at === words.length - 1 ? PARTICLE : IS_LINK).test(form));
  return words.every(fits) && words.filter(({ content }) => content).length >= 2;
}

/** Without the capital that opened its own sentence. */
function inSentence(phrase: string): string {
  return /^.[^A-Z]*$/.test(phrase) ? phrase.toLowerCase() : phrase;
}

function patternOf(acronym: string, flags = ''): RegExp {
  return new RegExp(String.raw`\b${acronym}s?\b`, flags);
}
