import type { Span } from '../core/document.ts';
import { ANY_MARKER, FENCE } from './markers.ts';

/** Abbreviations that lead into a name or an example, and so never end a sentence. */
const LEADING = new Set(
  'mr mrs ms dr prof sr st mt ft gen col lt sgt capt rev hon gov sen rep pres messrs vs v e.g i.e cf viz approx ca z.b bzw ggf hr fr mme'.split(
    ' ',
  ),
);
/** Abbreviations that end a sentence only when no number follows. */
const BEFORE_NUMBER = new Set(
  'no nos nr vol fig figs p pp sec ch art eq est rs al c b d jan feb mar apr jun jul aug sep sept oct nov dec'.split(
    ' ',
  ),
);
/** Abbreviations that may end a sentence, as may initials. */
const TRAILING = new Set('inc ltd co corp jr bros dept etc al'.split(' '));
const OPENER =
  /^(?:The|A|An|It|Its|He|She|They|We|I|You|This|That|These|There|In|On|At|But|However|If|His|Her|Their)\b(?!\.)/;

/** What may follow a full stop and still belong to its sentence: "[1]", "[doc1]", "(fares.pdf, p. 12)". */
const CITATION = [
  String.raw`\[(?:\^?\d[\d, –-]{0,20}|[^\s[\]]{2,80}|\p{L}{2,9}:? [^[\]\n]{0,40}\d|[Ss]ource: [^[\]\n]{1,80})\](?![(:])`,
  String.raw`\((?:[Ss]ources?:? |[\w/-]{1,80}\.[a-z]{2,4}\b)[^()\n]{0,80}\)`,
  String.raw`\[\d{1,3}\]\([^()\s]{1,500}\)|<sup>[^<>\n]{1,20}</sup>|【[^【】\n]{1,60}】|\ue200[^\ue200\ue201\n]{1,200}\ue201`,
].join('|');
const CITATIONS = `(?: ?(?:${CITATION}))*`;
const BOUNDARY = new RegExp(
  String.raw`\n|(?:[。！？｡।॥؟۔።။]|[.!?…](?<![.!?…]{4}))[.!?…。！？]{0,3}["'”’»」』）)\]*_]{0,4}${CITATIONS}`,
  'gu',
);
/** A heading, list item, quote, table row or fence. */
export const BLOCK_START = new RegExp(String.raw`^[ \t]*(?:${ANY_MARKER}\s|\||${FENCE})`);

/**
 * Splits text in any script into sentences, without the white space around them. A line break ends a sentence
 * unless the line was merely wrapped. Intl.Segmenter would break after "Dr." and takes quadratic time on Node 20.
 */
export function splitSentences(text: string): Span[] {
  const sentences: Span[] = [];
  let start = 0;
  let lineStart = 0;
  for (const { 0: mark, index } of text.matchAll(BOUNDARY)) {
    const end = index + mark.length;
    const ends = mark === '\n' ? !isWrapped(text, lineStart, index) : endsSentence(text, start, index, end);
    if (mark === '\n') lineStart = end;
    if (!ends) continue;
    sentences.push(trimSpan(text, start, end));
    start = end;
  }
  sentences.push(trimSpan(text, start, text.length));
  return sentences.filter((span) => span.end > span.start);
}

export function trimSpan(text: string, from: number, to: number): Span {
  const slice = text.slice(from, to);
  const start = to - slice.trimStart().length;
  return { start, end: Math.max(start, from + slice.trimEnd().length) };
}

/** A line that ends in a comma or a word that can't end a sentence. */
export const UNFINISHED = /(?:,|\b(?:the|an?|of|to|in|on|at|by|for|and|or|with|from|is|are|than))$/;

function isWrapped(text: string, lineStart: number, lineEnd: number): boolean {
  const line = text.slice(lineStart, lineEnd).trim();
  const next = text.slice(lineEnd + 1, lineEnd + 40).replace(/^[ \t]+/, '');
  if (line.length < 30 || /^[#|]/.test(line) || BLOCK_START.test(next) || !/^[\p{L}\p{N}("'$]/u.test(next))
    return false;
  if (/^[\p{L}_ ]{1,25}\d* ?[:=]/u.test(next) || /[:;{}]$/.test(line)) return false;
  return /^\p{Ll}/u.test(next) || UNFINISHED.test(line.slice(-8));
}

function endsSentence(text: string, start: number, index: number, end: number): boolean {
  if (!'.!?…'.includes(text[index]!)) return true;
  const before = text.slice(Math.max(start, index - 24), index);
  const after = text.slice(end, end + 24);
  const word = /[\p{L}\p{N}.]*$/u.exec(before)![0];
  if (!/^\s/.test(after)) {
    // Scraped text often loses the space: "in 1990.The".
    const glued = /\p{Ll}{3}$|\d{4}$/u.test(word) && OPENER.test(after) && /^\w+ /.test(after);
    return glued || /^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/u.test(after);
  }
  const next = after.trimStart();
  const startsLower = /^\p{Ll}/u.test(next);
  if (text[index] !== '.' || text[index + 1] === '.') {
    // Lower case goes on after "Yahoo!", a quotation or an ellipsis.
    return !startsLower || (end === index + 1 && text[index] !== '…' && word === word.toLowerCase());
  }

  // Tokenized text spaces out a decimal point: "1 . 5".
  if (/\d $/.test(before) && /^ \d/.test(after)) return false;
  const lower = word.toLowerCase();
  if (/^[\s*]*(?:\d{1,3}|[a-z])$/.test(before) && index - start < 24) return false;
  // After a number, "ms" and "ft" are units.
  if (LEADING.has(lower) && word !== word.toUpperCase() && !/\d (?:ms|ft|hr)$/.test(before)) return false;
  if (BEFORE_NUMBER.has(lower) && /^[\d(]/.test(next)) return false;
  if (/^[ap]\.m$/.test(lower)) return /^\p{Lu}/u.test(next) && !/^(?:[A-Z]{2,4}\b|\w+day)/.test(next);
  if (TRAILING.has(lower) || /^(?:\p{L}{1,2}\.)+\p{L}$|^\p{Lu}$/u.test(word)) return OPENER.test(next);
  if (/^\d{1,2}$/.test(word) && /^(?:Januar|Februar|März|Mai|Juni|Juli|Oktober|Dezember|Jahrhundert)\b/.test(next))
    return false;
  // A quotation or bracket that closes in mid-sentence.
  return !(startsLower && /["”)]$/.test(text.slice(index, end)));
}
