import { expect, test } from 'vitest';
import { dropNearDuplicates } from './near-duplicates.ts';

const TEXT =
  'Staff in Lisbon on plan A may carry 5 days of leave into the next year, if they enable nginx and file form HR-12 before March.';
const drop = (texts: string[]): string[] => dropNearDuplicates(texts, (text) => text);

test.each([
  [' ', '\n  '],
  ['year,', 'year;'],
  ['Staff', 'The **staff**'],
  ['may carry', 'may also carry'],
])('keeps only the first when %j becomes %j', (from, to) => {
  expect(drop([TEXT, 'Something else.', TEXT.replaceAll(from, to)])).toEqual([TEXT, 'Something else.']);
});

test.each([
  ['5', '6'],
  ['5', '-5'],
  ['5', 'twenty 5'],
  ['HR-12', 'HR-21'],
  ['Lisbon', 'Porto'],
  ['Lisbon', 'North Lisbon'],
  ['plan A', 'plan'],
  ['nginx', 'apache'],
  ['may', 'may not'],
])('keeps both when %j becomes %j', (from, to) => {
  expect(drop([TEXT, TEXT.replace(from, to)])).toHaveLength(2);
});

test('keeps passages that have no text', () => {
  expect(drop(['', ''])).toHaveLength(2);
});
