import { readFileSync } from 'node:fs';
import dictionary from 'dictionary-en';
import type { Rolldown } from 'tsdown';
import wordsPath from 'word-list';
import { noticeOf } from './bundled-licences.ts';

/**
 * Writes the words that are never taken for typos, sorted, one a line: word-list has every inflection, and
 * dictionary-en has names and newer words. Its short acronyms are left out, since a corpus may spell them out.
 */
export function englishWords(): Rolldown.Plugin {
  return {
    name: 'english-words',
    generateBundle() {
      const entries = Buffer.from(dictionary.dic)
        .toString()
        .match(/^(?![A-Z]{1,3}\b)[A-Za-z]+(?=\/|$)/gm)!;
      const words = [...readFileSync(wordsPath, 'utf8').split('\n'), ...entries.map((entry) => entry.toLowerCase())];
      const source = `\n${[...new Set(words)].filter(Boolean).sort().join('\n')}\n`;
      this.emitFile({ type: 'asset', fileName: 'words/english.txt', source });
      const notices = ['word-list', 'dictionary-en'].map((name) => noticeOf(`node_modules/${name}`));
      this.emitFile({ type: 'asset', fileName: 'words/licences.txt', source: notices.join('\n\n') });
    },
  };
}
