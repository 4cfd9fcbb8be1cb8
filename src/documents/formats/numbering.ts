export type NumberStyle = '1' | '01' | 'a' | 'A' | 'i' | 'I';

const ROMAN = Object.entries({
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
});

/** The number of a list's item or of a note, as it is shown. After z comes aa, then bb. */
export function numeral(number: number, style: NumberStyle = '1'): string {
  if (style === '1' || !(number >= 1 && number < 4000)) return String(number);
  if (style === '01') return String(number).padStart(2, '0');
  const text =
    style.toLowerCase() === 'a'
      ? String.fromCharCode(97 + ((number - 1) % 26)).repeat(Math.ceil(number / 26))
      : roman(number);
  return style === style.toLowerCase() ? text : text.toUpperCase();
}

function roman(number: number): string {
  const [letters, value] = ROMAN.find(([, value]) => value <= number) ?? [];
  return letters ? letters + roman(number - value!) : '';
}

/** An item of a Markdown list. A label that Markdown doesn't know, such as "(a)" or "2.1", follows a dash. */
export function listItem(label: string, text: string, depth = 0): string {
  const marker = '   '.repeat(depth) + (/^\d+[.)]$/.test(label) ? `${label} ` : '- ');
  const body = label === '' || marker.includes(label) ? text : `${label} ${text}`;
  return marker + body.replaceAll('\n', `\n${' '.repeat(marker.length)}`);
}
