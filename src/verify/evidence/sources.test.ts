import { expect, test } from 'vitest';
import { readSources } from './sources.ts';

const read = (text) =>
  readSources([text]).statements.map(({ start, end, text: statement }) => [statement, text.slice(start, end)]);

test('JSON becomes statements that point at their values', () => {
  expect(
    read('{"name": "Arda", "monthlyPrice": 10, "outdoor_seating": false, "wifi": null, "tags": ["a", "b"]}'),
  ).toEqual([
    ['The name is Arda.', '"name": "Arda"'],
    ['The monthly price of Arda is 10.', '"monthlyPrice": 10'],
    ['Arda does not have outdoor seating.', '"outdoor_seating": false'],
    ['There is no information about wifi for Arda.', '"wifi": null'],
    ['The tags of Arda is a, b.', '"tags": ["a", "b"]'],
  ]);
});

test.each([
  ['Markdown', 'Prices:\n\n| Plan | Price |\n|---|---|\n| Basic | $10 |'],
  ['CSV', 'Plan,Price\r\nBasic,$10'],
  ['tabs', 'Plan\tPrice\nBasic\t$10'],
])('a table in %s becomes statements', (_, text) => {
  expect(read(text).at(-1)[0]).toBe('The price of plan Basic is $10.');
});

test('JSON in a fence, or a line at a time, is read too', () => {
  expect(read('See:\n```json\n{"colour": "blue"}\n```').at(-1)).toEqual(['The colour is blue.', '"colour": "blue"']);
  expect(read('{"size": 1}\n{"size": 2}').at(-1)).toEqual(['The size is 2.', '"size": 2']);
});

test('broken or very deep JSON is read as text', () => {
  expect(read('{"colour": "blue", ')[0][0]).toContain('blue');
  expect(
    read(`${'['.repeat(20_000)}"blue"${']'.repeat(20_000)}`).some(([statement]) => statement.includes('blue')),
  ).toBe(true);
});
