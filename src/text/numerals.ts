const SMALL =
  'zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen'.split(
    ' ',
  );
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');
const ORDINALS = 'third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth'.split(' ');

const WORDS = new Map<string, number>([
  ...SMALL.map((word, value) => [word, value] as const),
  ...TENS.map((word, index) => [word, 20 + 10 * index] as const),
  ...ORDINALS.map((word, index) => [word, 3 + index] as const),
  ...[...'零一二三四五六七八九'].map((digit, value) => [digit, value] as const),
  ['两', 2],
]);

export const MAGNITUDES: ReadonlyMap<string, number> = new Map(
  Object.entries({
    十: 10,
    dozen: 12,
    hundred: 100,
    百: 100,
    千: 1e3,
    thousand: 1e3,
    k: 1e3,
    万: 1e4,
    lakh: 1e5,
  }).concat(
    Object.entries({
      million: 1e6,
      m: 1e6,
      mn: 1e6,
      crore: 1e7,
      亿: 1e8,
      billion: 1e9,
      b: 1e9,
      bn: 1e9,
      trillion: 1e12,
    }),
  ),
);

const BELOW_HUNDRED = `(?:(?:${TENS.join('|')})(?:[ -](?:${SMALL.slice(1, 10).join('|')}))?|${SMALL.join('|')})\\b`;
const LARGE = '(?:dozen|hundred|thousand|million|billion|trillion)\\b';
const GROUP = `(?: ${LARGE}){1,2}`;

/** Matches a number in digits, English words or Chinese numerals. */
export const NUMERAL_PATTERN: string = [
  String.raw`\d{1,3}(?:[,\u00a0\u202f]\d{3}){1,6}(?!\d)(?:\.\d{1,12})?`,
  String.raw`\d{1,3}(?:\.\d{3}){1,6},\d{1,2}(?!\d)|\d{1,3}(?:\.\d{3}){2,6}(?!\.?\d)`,
  String.raw`\d{1,30}(?:\.\d{1,12}|,\d{1,2}(?![\d,]))?|\.\d{1,12}`,
  `(?:a(?= ${LARGE})|${BELOW_HUNDRED})(?:${GROUP}(?: and)? ${BELOW_HUNDRED}){0,4}(?:${GROUP})?`,
  `(?:${ORDINALS.join('|')})\\b`,
].join('|');

export const CHINESE_NUMERAL_PATTERN = '[一二两三四五六七八九十][零一二两三四五六七八九十百千万亿]{0,15}';

/** The value of a match of either pattern, and the step of its last digit. */
export function readNumeral(numeral: string): { value: number; step: number } {
  if (/\d/.test(numeral)) {
    const commaIsDecimal = /,\d{1,2}$|\.\d{3}\./.test(numeral);
    const digits = (commaIsDecimal ? numeral.replaceAll('.', '').replace(',', '.') : numeral).replace(/[^\d.]/g, '');
    return { value: Number(digits), step: 10 ** -(digits.split('.')[1]?.length ?? 0) };
  }
  let total = 0;
  let group = 0;
  let pending = 0;
  for (const token of numeral.toLowerCase().match(/[a-z]+|\p{sc=Han}/gu) ?? []) {
    const magnitude = MAGNITUDES.get(token);
    if (magnitude === undefined) pending += WORDS.get(token) ?? 0;
    else if (magnitude < 1e3 || token === '千') [group, pending] = [group + (pending || 1) * magnitude, 0];
    else [total, group, pending] = [total + (group + pending || 1) * magnitude, 0, 0];
  }
  return { value: total + group + pending, step: 1 };
}
