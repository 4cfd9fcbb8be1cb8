import { wordsOf } from './words.ts';

/** In characters. Every passage of the file repeats them, and a model's time goes by the token. */
const LONGEST = 80;
const EXTENSION = /\.[a-z][a-z\d]{1,7}$/i;
/** A hash or UUID, and a number that only puts files in order. */
const MEANINGLESS = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|(?=\d*[a-f])[\da-f]{12,}|^0\d{1,2}(?=[-_. ])/gi;

/** An id with no folder or extension, such as a database's key, says nothing of its document. */
export function isPath(id: string): boolean {
  return id.includes('/') || EXTENSION.test(id);
}

/** What a file's path adds to its title: "relay v2", for relay/v2/config.md and "Configuration". */
export function pathWords(id: string, title: string): string {
  const path = id.slice(-1000).replace(/^\w+:\/\/[^/]*|[?#][^/ ]*$/g, '');
  if (!isPath(id)) return '';
  const said = wordsOf(title);
  const parts: string[] = [];
  for (const name of path.replace(EXTENSION, '').split(/[/\\]/).reverse()) {
    // A hyphen before a digit stays, as in a part number.
    const part = name.replace(MEANINGLESS, '').replace(/(?:[_\s]|%20|-(?!\d))+/g, ' ');
    const words = /^(?:index|readme)$/i.test(name) ? [] : wordsOf(part);
    const isSaid = words.every(({ form, stem }) =>
      said.some((other) => other.stem === stem || (/^\p{L}{4,}$/u.test(form) && other.form.startsWith(form))),
    );
    if (isSaid) continue;
    if (parts.length > 0 && [part, ...parts].join(' ').length > LONGEST) break;
    parts.unshift(part.trim());
    said.push(...words);
  }
  return parts
    .join(' ')
    .slice(0, LONGEST)
    .replace(/[\uD800-\uDBFF]$/, '');
}
