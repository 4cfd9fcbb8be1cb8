import { LRUCache } from 'lru-cache';
import { stemmer } from 'stemmer';
import type { Span } from '../core/document.ts';

export interface Word extends Span {
  /** Lower case, without accents. */
  readonly form: string;
  readonly stem: string;
  /** False for grammatical words such as "the", which say nothing about a subject. */
  readonly content: boolean;
}

const GRAMMATICAL = new Set(
  `a an the this that these those some any each every all both either such other another own same
  i me my mine we us our you your yours he him his she her hers it its they them their itself themselves himself herself
  who whom whose what which when where why how there here
  am is are was were be been being do does did doing done have has had having will would shall should can could may might must
  s t d m ll re ve don doesn didn isn aren wasn weren haven hasn hadn won wouldn couldn shouldn cannot
  of in on at to for from by with about as into onto through during over under between among within upon per via
  up down out off and or but nor so if then than because while although though also too very just not no yes`.split(
    /\s+/,
  ),
);

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const WORD = new RegExp(String.raw`([${UNSPACED}ー]+)|(?:(?![${UNSPACED}])[\p{L}\p{N}\p{M}])+`, 'gu');

const stems = new LRUCache<string, string>({ max: 100_000, memoMethod: (form) => stemmer(form) });

/** The words of a text. Scripts written without spaces give each pair of neighbouring characters. */
export function wordsOf(text: string): Word[] {
  const words: Word[] = [];
  for (const { 0: raw, 1: unspaced, index } of text.matchAll(WORD)) {
    if (unspaced) {
      const characters = [...raw];
      for (let i = 0, start = index; i < Math.max(1, characters.length - 1); start += characters[i++]!.length) {
        const form = characters[i] + (characters[i + 1] ?? '');
        words.push({ start, end: start + form.length, form, stem: form, content: true });
      }
    } else {
      const form = fold(raw);
      words.push({ start: index, end: index + raw.length, form, stem: stemOf(form), content: !GRAMMATICAL.has(form) });
    }
  }
  return words;
}

/** The stems of the words that carry meaning, in order. */
export function keywordsOf(text: string): string[] {
  return wordsOf(text).flatMap((word) => (word.content ? word.stem : []));
}

function fold(word: string): string {
  const lower = word.toLowerCase();
  return /^\w+$/.test(lower) ? lower : lower.normalize('NFKD').replace(/[\u0300-\u036f]/g, '');
}

function stemOf(form: string): string {
  return /^[a-z]{1,30}$/.test(form) ? stems.memo(form) : form;
}

/** Error codes, part numbers and the like, in lower case without their hyphens, so that "AB-12" finds "AB12". */
export function identifiersOf(text: string): string[] {
  return (text.match(/[A-Za-z\d]+(?:[-_./][A-Za-z\d]+){0,8}/g) ?? [])
    .filter((token) => /\d/.test(token) || /[A-Z]_[A-Z]/.test(token))
    .map((token) => token.replace(/[-_./]/g, '').toLowerCase())
    .filter((token) => token.length >= 4 && token.length <= 64 && !/^\d{1,4}(?:s|st|nd|rd|th|am|pm)?$/.test(token));
}

/** Whether the text has a code or name, in any case and however its parts are joined. */
export function mentions(text: string, name: string): boolean {
  const characters = name.match(/[a-z\d]/gi) ?? [];
  // "S4" is not in "takes 4 hours", but "2.1" is in "v2.1".
  const before = /^\d/.test(name) ? '\\d' : '[a-z\\d]';
  return new RegExp(`(?<!${before})${characters.join('[-_./, ]?')}(?!\\d)`, 'i').test(text);
}

/** What the keyword search indexes and looks for. */
export function searchTerms(text: string): string[] {
  const keywords = keywordsOf(text).filter((stem) => stem.length <= 64);
  const known = new Set(keywords);
  return [...keywords, ...identifiersOf(text).filter((identifier) => !known.has(identifier))];
}

const NEGATION =
  /^(?:no|not|never|none|nor|neither|without|cannot|t|lacks?|lacking|unable|unavailable|nobody|nothing|nicht|keine?|pas)$|[不没未]/;

export function isNegation(form: string): boolean {
  return NEGATION.test(form);
}

export function negates(text: string): boolean {
  return wordsOf(text).some(({ form }) => isNegation(form));
}
