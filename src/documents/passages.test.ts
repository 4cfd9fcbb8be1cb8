import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DEFAULT_PASSAGES, searchTextOf, splitPassages } from './passages.ts';

function split(text, settings = DEFAULT_PASSAGES, rest = {}) {
  return splitPassages({ id: 'a', text, ...rest }, settings).map((passage) => ({
    ...passage,
    text: text.slice(passage.start, passage.end),
  }));
}

test('starts a passage at each heading, and embeds the title and heading path', () => {
  const text =
    '---\nowner: hr\n---\n# Leave\n\n## Sick\n\nCall **us**.\n\n## Annual\n\nAsk [early](https://example.com).\n\n# Pay\nMonthly.';
  expect(
    split(text, DEFAULT_PASSAGES, { title: 'Handbook' }).map((passage) => searchTextOf(passage.context, passage.text)),
  ).toEqual([
    'Handbook > Leave > Sick\n\nCall us.',
    'Handbook > Leave > Annual\n\nAsk early.',
    'Handbook > Pay\n\nMonthly.',
  ]);
});

test('cuts between sentences, and repeats those that fit in the overlap', () => {
  const passages = split('The first one is here. Short. The second one is here. The third one is there.', {
    passageSize: 40,
    overlap: 10,
  });
  expect(passages.map(({ text }) => text)).toEqual([
    'The first one is here. Short.',
    'Short. The second one is here.',
    'The third one is there.',
  ]);
});

test('keeps a code block whole, and takes no comment in it for a heading', () => {
  const code = '```sh\n# set up\nnpm ci\n\nnpm test\n```';
  expect(split(`Run these two commands now:\n\n${code}`, { passageSize: 50, overlap: 0 })).toMatchObject([
    {},
    { text: code, context: 'Run these two commands now:' },
  ]);
});

test("later rows of a table keep the columns' names", () => {
  const passages = split(`| Plan | Price |\n|---|---|\n${'| Basic | 10 |\n'.repeat(8)}`, {
    passageSize: 64,
    overlap: 0,
  });
  expect(passages.at(-1).context).toBe('| Plan | Price |');
});

test.each([
  ['relay/v2/config.md', '# Configuration', 'relay v2 > Configuration'],
  ['sweepa-s5.md', '# User manual', 'sweepa s5 > User manual'],
  ['parts/BX-200.pdf', '', 'parts BX-200'],
  ['time_off.md', '# Time off', 'Time off'],
  ['02-billing/index.html', '# Invoices', 'billing > Invoices'],
  ['Leave 3f2a9c0d41b84e6f9a7c5d2e8b1f6a04.md', '# Leave', 'Leave'],
  ['https://example.com/v3/ports?lang=en', '', 'v3 ports'],
  ['item-7', '# Ladders', 'Ladders'],
  ['corpus.jsonl#7', '', ''],
])('a passage of %s keeps what the path adds to the title', (id, heading, context) => {
  expect(split(`${heading}\n\nSome text.`, DEFAULT_PASSAGES, { id })).toMatchObject([{ context }]);
});

test.each([
  ['Hello. To turn it off:\n\n', '1. Press the key.\n\n```\noff\n```\n\n', 'To turn it off:'],
  ['Not covered:\n\n- Abroad\n', '  - Lost keys\n', 'Not covered:\n- Abroad'],
  ['In thousands.\n\n| A | B |\n| | kg |\n|-|-|\n', '| x | 1 |\n', 'In thousands.\n| A | B |\n| | kg |'],
  ['Night buses\n\n', 'Route: R1; Last: 23:20\n\n', 'Night buses'],
  ['Can I park?\n\n', 'Not on weekdays. ', 'Can I park?'],
  ['It is old.\n\n', 'Not on weekdays. ', ''],
])('a passage far below %j keeps what governs it', (opening, part, context) => {
  const passages = split(opening + part.repeat(12), { passageSize: 64, overlap: 0 });
  expect([passages[0].context, passages.at(-1).context]).toEqual(['', context]);
});

test('no passage crosses a page', () => {
  const landmarks = [
    { start: 0, page: 1 },
    { start: 5, page: 2 },
  ];
  expect(split('One. Two.', DEFAULT_PASSAGES, { landmarks }).map(({ text }) => text)).toEqual(['One.', 'Two.']);
});

test('passages cover any text, within their size and overlap, and never split a character', () => {
  const part = fc.constantFrom(
    'word',
    'x'.repeat(90),
    '😀'.repeat(45),
    ' ',
    ' '.repeat(70),
    '. ',
    '\n',
    '\n\n',
    '# ',
    '```',
    '- ',
    '|',
    '店。',
  );
  fc.assert(
    fc.property(
      fc.array(part, { maxLength: 60, size: 'max' }),
      fc.integer({ min: 32, max: 80 }),
      fc.nat(16),
      (parts, passageSize, overlap) => {
        const text = parts.join('');
        const passages = split(text, { passageSize, overlap });
        for (const [index, passage] of passages.entries()) {
          expect(passage.text.length).toBeLessThanOrEqual(passageSize);
          expect(passage.text.isWellFormed()).toBe(true);
          expect((passages[index - 1]?.end ?? 0) - passage.start).toBeLessThanOrEqual(overlap);
        }
        for (const { index } of text.matchAll(/\S/g))
          expect(passages.some(({ start, end }) => start <= index && index < end)).toBe(true);
      },
    ),
    { seed: 1, numRuns: 300 },
  );
});
