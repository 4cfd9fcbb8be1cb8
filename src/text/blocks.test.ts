import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MARKUP, PROSE } from '../../test/support/parsers.ts';
import { splitBlocks } from './blocks.ts';

const blocksIn = (text) => splitBlocks(text).map(({ kind, start, end }) => `${kind}: ${text.slice(start, end)}`);

test.each([
  ['42.', ['paragraph: 42.']],
  ['1984. It rained.', ['paragraph: 1984. It rained.']],
  ['We take:\n• Visa\n    • Debit\n2) Cash', ['paragraph: We take:', 'list: • Visa\n    • Debit\n2) Cash']],
  ['- One\nwrapped\n\n  More\n\nAfter', ['list: - One\nwrapped\n\n  More', 'paragraph: After']],
  ['Fees\n| a | 1 |\n| b | 2 |\nAfter', ['paragraph: Fees', 'table: | a | 1 |\n| b | 2 |', 'paragraph: After']],
  ['1. Run\n      ```sh\n# no title\n      ```', ['list: 1. Run', 'code: ```sh\n# no title\n      ```']],
  ['```\nls\n``` [1]\nAfter', ['code: ```\nls\n``` [1]', 'paragraph: After']],
  ['````\n```\n- a\n````', ['code: ````\n```\n- a\n````']],
  ['```ls``` lists.\n# Next', ['paragraph: ```ls``` lists.', 'heading: # Next']],
  ['Title\r\n===\r\nText\r\n', ['heading: Title\r\n===', 'paragraph: Text']],
  ['Regards\n--\nAna', ['paragraph: Regards\n--\nAna']],
  [`${'a'.repeat(100)}\n---`, [`paragraph: ${'a'.repeat(100)}\n---`]],
  ['    # a comment', ['paragraph: # a comment']],
])('the blocks of %j', (text, blocks) => {
  expect(blocksIn(text)).toEqual(blocks);
});

test('the blocks hold all of the text, once and in order', () => {
  const texts = fc.array(fc.constantFrom(...MARKUP, ...PROSE, '\n', '\r', '\0'), { maxLength: 30, size: 'max' });
  const holds = fc.property(texts, (pieces) => {
    const text = pieces.join('');
    const held = splitBlocks(text, { frontMatter: false }).map(({ start, end }) => text.slice(start, end));
    expect(held.join('').replace(/\s/g, '')).toBe(text.replace(/\s/g, ''));
  });
  fc.assert(holds, { seed: 1, numRuns: 1000 });
});
