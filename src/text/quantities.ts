import type { Span } from '../core/document.ts';
import { CHINESE_NUMERAL_PATTERN, MAGNITUDES, NUMERAL_PATTERN, readNumeral } from './numerals.ts';
import { rateOf, UNIT_PATTERN, type Unit, unitNamed } from './units.ts';

export interface Amount {
  readonly kind: 'amount';
  readonly value: number;
  /** The step of the last digit written: 100,000 for "2.3 million". */
  readonly step: number;
  readonly unit?: Unit;
  readonly hedge?: 'about' | 'above' | 'below';
}

interface CalendarDate {
  readonly kind: 'date';
  readonly year?: number;
  readonly month: number;
  readonly day?: number;
  /** 03/04/2021 may be either of two days. */
  readonly swappable?: boolean;
}

interface Time {
  readonly kind: 'time';
  readonly minutes: number;
  /** 5:30 may be morning or afternoon. */
  readonly twelveHour: boolean;
}

export type Quantity = Span & (Amount | CalendarDate | Time);

const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');
const MONTH = String.raw`(jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b\.?`;
const DAY = String.raw`([0-3]?\d)(?:st|nd|rd|th)?\b(?![:.,]\d)`;
const YEAR = String.raw`(?: ?,? ([12]\d{3})\b)`;
const HEDGES = [
  ['about', /(?:about|around|roughly|approx(?:\.|imately)?|nearly|almost|some|estimated|close to|~) ?$/i],
  ['above', /(?:over|more than|above|at least|exceed\w*) $/i],
  ['below', /(?:under|less than|fewer than|below|up to) $/i],
] as const;

const pattern = (source: string): RegExp => new RegExp(source, 'giu');
const optional = (digits: string | undefined): number | undefined => (digits ? Number(digits) : undefined);
const date = (year: string | undefined, month: string, day: string | undefined): CalendarDate => ({
  kind: 'date',
  year: optional(year),
  month: Number(month) || MONTHS.indexOf(month.slice(0, 3).toLowerCase()) + 1,
  day: optional(day),
});

/** Tried in order; what one reader takes, the later ones don't see. */
const READERS: readonly [RegExp, (match: RegExpExecArray) => Amount | CalendarDate | Time | undefined][] = [
  [pattern(String.raw`\b([12]\d{3})[-/年]([01]?\d)[-/月]([0-3]?\d)(?!\d)[T日]?`), ([, y, m, d]) => date(y, m!, d)],
  [
    pattern(String.raw`\b([0-3]?\d)[/.]([0-3]?\d)[/.]([12]\d{3})\b`),
    ([, a, b, year]) => ({ ...date(year, a!, b), swappable: true }),
  ],
  [
    pattern(String.raw`\b${DAY} (?:of )?${MONTH}${YEAR}?`),
    ([, d, m, y]) => (m === 'may' && !y ? undefined : date(y, m!, d)),
  ],
  [pattern(String.raw`\b${MONTH} (?:the )?${DAY}${YEAR}?`), ([, m, d, y]) => date(y, m!, d)],
  [pattern(String.raw`\b${MONTH}(?: of)?${YEAR}`), ([, m, y]) => date(y, m!, undefined)],
  [
    pattern(String.raw`\b([01]?\d)(?:[:.]([0-5]\d))? ?([ap])(?:m\b|\.m\b\.?)`),
    ([, hour, minute, half]) => ({
      kind: 'time',
      minutes: ((Number(hour) % 12) + (half!.toLowerCase() === 'p' ? 12 : 0)) * 60 + Number(minute ?? 0),
      twelveHour: false,
    }),
  ],
  [
    pattern(String.raw`\b([0-2]?\d):([0-5]\d|0)(?::[0-5]\d)?(?!\d)`),
    ([, hour, minute]) => ({
      kind: 'time',
      minutes: (Number(hour) % 24) * 60 + Number(minute),
      twelveHour: /^(?:[1-9]|1[0-2])$/.test(hour!),
    }),
  ],
  [
    pattern(String.raw`\b(?:(noon|midday)|midnight)\b`),
    ([, noon]) => ({ kind: 'time', minutes: noon ? 720 : 0, twelveHour: false }),
  ],
  [
    pattern(
      String.raw`((?<![^\s(])[-−](?=[\d$€£]))?(?:(us\$|[$€£¥₹]|\b(?:usd|eur|gbp|jpy|inr|chf)) ?|(?<![\p{sc=Latin}\d]))` +
        String.raw`(${NUMERAL_PATTERN})(?:st|nd|rd|th)?(?:( (?:dozen|hundred|thousand|lakh|million|crore|billion|trillion|[mb]n)|[mb]n|[kmb])\b)?` +
        String.raw`(?:[ -]?(${UNIT_PATTERN}))?(?![\p{sc=Latin}\d])`,
    ),
    readAmount,
  ],
  [
    pattern(CHINESE_NUMERAL_PATTERN),
    ([numeral]) => (numeral === '一' ? undefined : { kind: 'amount', ...readNumeral(numeral) }),
  ],
];

/** The numbers, amounts, dates and times of a text, in order. */
export function quantitiesOf(text: string): Quantity[] {
  const found: Quantity[] = [];
  let rest = text;
  const hasDigits = /\d/.test(text);
  for (const [expression, read] of hasDigits ? READERS : READERS.slice(-3)) {
    const taken: string[] = [];
    let position = 0;
    for (const match of rest.matchAll(expression)) {
      const quantity = read(match);
      if (!quantity) continue;
      const end = match.index + match[0].length;
      found.push({ ...quantity, start: match.index, end });
      taken.push(rest.slice(position, match.index), ' '.repeat(end - match.index));
      position = end;
    }
    rest = taken.join('') + rest.slice(position);
  }
  return found.sort((a, b) => a.start - b.start);
}

function readAmount({
  1: minus,
  2: currency,
  3: numeral,
  4: suffix,
  5: unitName,
  index,
  input,
}: RegExpExecArray): Amount | undefined {
  // "One" is more often a pronoun than a count.
  if (/^one$/i.test(numeral!) && !unitName) return undefined;
  const metres = suffix === 'm' && !currency;
  const magnitude = (metres ? 1 : MAGNITUDES.get(suffix?.trim().toLowerCase() ?? '')) ?? 1;
  const { value, step } = readNumeral(numeral!);
  const before = input.slice(Math.max(0, index - 16), index);
  return {
    kind: 'amount',
    value: Number(((minus ? -value : value) * magnitude).toPrecision(15)),
    step: step * magnitude,
    unit: unitNamed(currency ?? unitName ?? (metres ? 'm' : '')),
    hedge: HEDGES.find(([, hedge]) => hedge.test(before))?.[0],
  };
}

/** Whether a source's quantity states, or rounds to, the claimed one. */
export function backs(source: Quantity, claimed: Quantity): boolean {
  if (claimed.kind === 'amount') {
    if (source.kind === 'amount') return backsAmount(source, claimed);
    if (claimed.unit) return false;
    if (source.kind === 'date') return claimed.value === source.year || claimed.value === source.day;
    return source.minutes % 720 === (claimed.value * 60) % 720 && claimed.value <= 24;
  }
  if (claimed.kind === 'time') {
    // "9 to 5 pm" leaves the first hour bare.
    if (source.kind === 'amount')
      return !source.unit && source.value <= 24 && (source.value * 60) % 720 === claimed.minutes % 720;
    const cycle = source.kind === 'time' && (source.twelveHour || claimed.twelveHour) ? 720 : 1440;
    return source.kind === 'time' && source.minutes % cycle === claimed.minutes % cycle;
  }
  if (source.kind !== 'date') return false;
  const same = (month?: number, day?: number): boolean => claimed.month === month && (claimed.day ?? day) === day;
  // A source that omits the year doesn't dispute it, provided it names the very day.
  const year = source.year ?? (claimed.day ? claimed.year : undefined);
  const swappable = source.swappable || claimed.swappable;
  return (
    (claimed.year ?? year) === year &&
    (same(source.month, source.day) || (!!swappable && same(source.day, source.month)))
  );
}

function backsAmount(source: Amount, claimed: Amount): boolean {
  const rate = source.unit && claimed.unit ? rateOf(source.unit, claimed.unit) : 1;
  if (rate === undefined) return false;
  const gap = source.value * rate - claimed.value;
  const size = Math.abs(claimed.value);
  if (Math.abs(gap) <= 1e-9 * size) return true;
  // Rounding may hide a little, but "4%" doesn't stand for "4.4%".
  if (Math.abs(gap) <= Math.min(claimed.step / 2, 0.02 * size)) return true;
  if (!claimed.hedge || !source.unit !== !claimed.unit) return false;
  // A limit is exact: "up to 28" is not "up to 30".
  if (claimed.hedge === 'below' && source.hedge === 'below') return false;
  if (claimed.hedge !== 'about') return Math.abs(gap) <= 0.1 * size && (claimed.hedge === 'above' ? gap > 0 : gap < 0);
  const isYear = !claimed.unit && claimed.value > 1000 && claimed.value < 2100;
  return Math.abs(gap) <= (isYear ? 3 : 0.1 * size);
}

/** Equal for quantities that could stand in each other's place. */
export function kindOf(quantity: Quantity): string | undefined {
  return quantity.kind === 'amount' ? quantity.unit?.dimension : quantity.kind;
}

/** Equal for equal values however they are written, for looking a quantity up. */
export function keyOf(quantity: Quantity): string {
  if (quantity.kind === 'time') return `#time ${quantity.minutes % 720}`;
  if (quantity.kind === 'date') return `#date ${quantity.month} ${quantity.day ?? quantity.year}`;
  return `#${quantity.value}`;
}
