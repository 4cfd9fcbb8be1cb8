import fc from 'fast-check';
import { expect, test } from 'vitest';
import { splitSentences } from './sentences.ts';

const split = (text) => splitSentences(text).map(({ start, end }) => text.slice(start, end));

test.each([
  [['Dr. Ito runs the clinic.', 'She was born in Leeds']],
  [['It pays 4.5% a year.', 'See e.g. No. 5 for more.']],
  [['J. R. R. Tolkien lived in the U.K. for years.', 'He died in 1973.']],
  [['It was made in the U.S.', 'The rest was not.']],
  [['It opens at 9 a.m. on weekdays.', 'It shuts at 5 p.m.', 'Come early!']],
  [['He said "Stop."', 'Then he left.']],
  [['The cable is blue.[1]', 'It is long. [2]', 'Buy one.']],
  [['It took 20 ms.', 'That is fast.']],
  [['i like it .', 'it is 1 . 5 metres long .']],
  [['Open www.example.com/a.html now.', 'Call fs.readFile() next.']],
  [['यह दुकान है।', 'यह खुली है।']],
])('splits %j', (sentences) => {
  expect(split(sentences.join(' '))).toEqual(sentences);
});

test('splits a script without spaces', () => {
  expect(split('商店九点开门。店里卖面包！好')).toEqual(['商店九点开门。', '店里卖面包！', '好']);
});

test('joins a wrapped line, and parts list items', () => {
  expect(split('Employees who have worked here for a year get\nmore leave.\n1. Ask.\n2. Wait')).toEqual([
    'Employees who have worked here for a year get\nmore leave.',
    '1. Ask.',
    '2. Wait',
  ]);
});

test('loses nothing but white space', () => {
  const text = fc
    .array(fc.constantFrom('a', 'The', '.', '!', ' ', '\n', '😀', '。', '"', '1', '[2]', 'Dr'))
    .map((parts) => parts.join(''));
  fc.assert(
    fc.property(text, (value) => split(value).join('').replace(/\s/g, '') === value.replace(/\s/g, '')),
    { seed: 1 },
  );
});
