// A hyphen at the end of a line either breaks a word (an-nual) or belongs to it (re-sign).

/** Stands for such a hyphen until the whole document has been read. It is one of Unicode's noncharacters. */
const BREAK = '\uFDD8';
const WORD = /[\p{L}\p{M}]+(?:[-\uFDD8][\p{L}\p{M}]+)*/gu;
/** English writes these with a hyphen, and they are seldom a word's first syllable. */
const COMPOUNDING = new Set(['non', 'self', 'full', 'half', 'well']);
const UNSPACED_SCRIPT = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}。、，]/u;

/** A line's text, ready for the next line to follow it. */
export function continued(text: string, next: string): string {
  if (/\p{Ll}[-‐]$/u.test(text.slice(-3)) && /^\p{Ll}/u.test(next)) return text.slice(0, -1) + BREAK;
  const needsNoSpace =
    /\S-$/.test(text.slice(-2)) || (UNSPACED_SCRIPT.test(text.at(-1)!) && UNSPACED_SCRIPT.test(next[0]!));
  return needsNoSpace ? text : `${text} `;
}

/**
 * A word is spelled as the document spells it elsewhere. Failing that, its habit decides: a word processor breaks
 * lines only at hyphens that are there anyway, and a typesetter mostly adds its own.
 */
export function settleHyphens(pages: readonly string[]): readonly string[] {
  if (!pages.some((page) => page.includes(BREAK))) return pages;
  const spellings = new Set<string>();
  const breaks: [head: string, tail: string][] = [];
  for (const page of pages) {
    for (const [word] of page.toLowerCase().matchAll(WORD)) {
      const parts = word.split(/([-\uFDD8])/);
      for (let index = 0; index < parts.length; index += 2) {
        const [head = '', mark, tail = ''] = parts.slice(index, index + 3);
        if (mark === BREAK) breaks.push([head, tail]);
        else spellings.add(mark ? `${head}-${tail}` : head);
      }
    }
  }
  const isSpelledWithOne = (head: string, tail: string): boolean | undefined =>
    spellings.has(`${head}-${tail}`) || (spellings.has(head + tail) ? false : COMPOUNDING.has(head) || undefined);
  const known = breaks.map(([head, tail]) => isSpelledWithOne(head, tail));
  const keepsAsARule = known.includes(true) && !known.includes(false);
  let next = 0;
  return pages.map((page) => page.replaceAll(BREAK, () => ((known[next++] ?? keepsAsARule) ? '-' : '')));
}
