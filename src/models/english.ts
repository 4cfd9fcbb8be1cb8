import { readFileSync } from 'node:fs';
import { packageFile } from './package-file.ts';

let words: string | undefined;

/** Whether a word in lower case is English or a well-known name. Bisecting the file spares building a set of it. */
export function isEnglish(word: string): boolean {
  words ??= readFileSync(packageFile('#words/english.txt'), 'latin1');
  // Each is the offset of a line break.
  let [low, high] = [0, words.length - 1];
  while (low < high) {
    const start = words.lastIndexOf('\n', (low + high) >> 1);
    const end = words.indexOf('\n', start + 1);
    const entry = words.slice(start + 1, end);
    if (entry === word) return true;
    if (entry < word) low = end;
    else high = start;
  }
  return false;
}
