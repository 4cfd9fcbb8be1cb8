import fc from 'fast-check';
import { expect, test } from 'vitest';
import { chooseQuote } from './quote.ts';

async function quote(text, question, passageEnd = text.length, isBoilerplate = () => false) {
  const { start, end } = await chooseQuote(
    { question, text, passage: { start: 0, end: passageEnd }, isBoilerplate },
    undefined,
    {},
  );
  return text.slice(start, end);
}

test('quotes the sentence that answers, without its heading', async () => {
  expect(
    await quote('# Leave\n\nPay is monthly. Staff get 28 days of leave. Lunch is free.', 'How many days of leave?'),
  ).toBe('Staff get 28 days of leave.');
});

test('brings the sentence that a pronoun leans on', async () => {
  expect(await quote('Pay is monthly. The pool is outside. It opens at nine in summer.', 'What opens in summer?')).toBe(
    'The pool is outside. It opens at nine in summer.',
  );
});

test('a list comes whole, even past the end of the passage', async () => {
  const steps = 'To reset the router:\n\n1. Unplug it.\n2. Wait.\n\n   ```\n   sleep 10\n   ```\n3. Plug it in.';
  expect(await quote(`Hello there. ${steps}\n\nOther news.`, 'How do I reset the router?', 48)).toBe(steps);
});

test('a line of code comes with its block and introduction', async () => {
  const answer = 'Run this:\n\n```\ncd app\nvpn connect\n```';
  expect(await quote(`Intro text. ${answer}`, 'vpn connect')).toBe(answer);
});

test('a question in the text is followed by its answer', async () => {
  expect(await quote('Can I park here?\n\nOnly on Sundays.', 'Can I park here?')).toContain('Only on Sundays.');
});

test('boilerplate is passed over', async () => {
  const text = 'Leave requests are confidential. Ask for leave online.';
  expect(await quote(text, 'leave requests', text.length, (sentence) => sentence.includes('confidential'))).toBe(
    'Ask for leave online.',
  );
});

test.each([
  'Locker rental\n\n£4 a month.',
  'LOCKER RENTAL\n£4 a month. Bring a padlock.',
  'Locker rental:\n£1 a day\n£2 a week\n£4 a month\n£40 a year',
  '**Locker rental, per month**\n\n£4',
  'Locker rental\n: £4 a month.',
  '<details><summary>locker rental</summary>\n\n£4 a month.',
  'Q. locker rental\nA. Four pounds.',
  '- Is there locker rental?\n  Yes. It is £4.',
])('a label comes with what follows it, even past the end of the passage: %j', async (entry) => {
  const passageEnd = entry.indexOf('\n');
  expect(await quote(`${entry}\n\nTowels are free.`, 'How much is locker rental?', passageEnd)).toBe(entry);
});

test("an entry of a FAQ ends at the next question, and a label doesn't reach over a heading", async () => {
  const entry = 'Q: Can I park?\nA: On Sundays.';
  expect(await quote(`Q: Can I swim?\nA: No.\n${entry}\nQ: Can I stay?\nA: Yes.`, 'Can I park?')).toBe(entry);
  expect(await quote('Locker rental\n\n# Towels\n\nThey are free.', 'locker rental')).toBe('Locker rental');
});

test('a line that holds its own value is no label', async () => {
  expect(await quote('Manager: Ada Cole\nFounded: 1911', 'Who is the manager?')).toBe('Manager: Ada Cole');
});

test('steps come whole for a question of how, and singly for a detail', async () => {
  const steps = '1. Open the lid.\n\n```\nlid open\n```\n\n2. Change the filter.\n3. Rinse for 5 minutes.';
  const text = `# Change the filter\n\n${steps}\n\nFilters are sold in pairs.`;
  expect(await quote(text, 'How do I change the filter?')).toBe(steps);
  expect(await quote(text, 'How many minutes is the rinse?')).toBe('3. Rinse for 5 minutes.');
});

test('a list comes whole unless the question singles out an item, which brings those nested in it', async () => {
  const list = '- Yoga\n  - Mondays\n  - Fridays\n- Boxing';
  expect(await quote(`# Classes\n\n${list}`, 'What classes are there?')).toBe(list);
  expect(await quote(`# Classes\n\n${list}`, 'When is yoga?')).toBe('- Yoga\n  - Mondays\n  - Fridays');
});

test('a short paragraph comes whole when its heading is what was asked', async () => {
  const paragraph = 'Tell reception. Pay £3. A card takes a minute to print.';
  const text = `# Replacing a card\n\n${paragraph}`;
  expect(await quote(text, 'How do I replace my card?')).toBe(paragraph);
  expect(await quote(text, 'How long does a card take to print?')).toBe('A card takes a minute to print.');
});

test('a denial comes with the rule that it qualifies, unless it is what was asked about', async () => {
  const denial = 'We do not take cheques.';
  const text = `We take:\n\n- Cash\n- Cards\n\n${denial}`;
  const reranker = { rerank: async (pairs) => pairs.map(({ passage }) => (passage === denial ? 5 : 0)) };
  const startOf = async (question) => {
    const request = { question, text, passage: { start: 0, end: text.length }, isBoilerplate: () => false };
    return (await chooseQuote(request, reranker, {})).start;
  };
  expect(await startOf('What do you take?')).toBe(0);
  expect(await startOf('Do you take cheques?')).toBe(text.indexOf(denial));
  expect(await startOf("What don't you take?")).toBe(text.indexOf(denial));
});

test('whatever the structure, the quotation holds the span that it has to', async () => {
  const lines = ['', '# Keys', 'Keys', 'Keys?', 'Use keys:', 'No keys. It locks.', '1. Turn', '2. Pull', '- Keys?'];
  const some = fc.array(fc.constantFrom(...lines, '  - Brass', '```', '| keys |'), { maxLength: 6 });
  const target = fc.constantFrom('Spare keys', 'Spare keys?', '- Spare', '3. Spare', 'Not spare keys.');
  const asked = fc.constantFrom('How do I use keys?', 'keys', '');
  await fc.assert(
    fc.asyncProperty(some, target, some, asked, async (above, line, below, question) => {
      const text = [...above, line, ...below].join('\n');
      const around = { start: text.indexOf('pare'), end: text.indexOf('pare') + 4 };
      const request = { question, text, passage: { start: 0, end: text.length }, around, isBoilerplate: () => false };
      const { start, end } = await chooseQuote(request, undefined, {});
      expect(text.slice(start, end)).toContain('pare');
    }),
    { seed: 1, numRuns: 2000 },
  );
});
