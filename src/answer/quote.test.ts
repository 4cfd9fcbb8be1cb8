import fc from 'fast-check';
import { expect, test } from 'vitest';
import { splitSentences } from '../text/sentences.ts';
import { chooseQuote } from './quote.ts';

/** `logits` stands for the answerability model: it gives each sentence with those words that logit, and the rest -5. */
function choose(text, question, { end = text.length, logits, ...rest } = {}) {
  const logitOf = (words) => Object.entries(logits).find(([cue]) => words.includes(cue))?.[1] ?? -5;
  const sentences =
    logits && splitSentences(text).map((span) => ({ ...span, logit: logitOf(text.slice(span.start, span.end)) }));
  const request = { question, text, passages: [{ start: 0, end }], sentences, isBoilerplate: () => false, ...rest };
  return chooseQuote(request, undefined, {});
}
const quote = async (...given) => (await choose(...given)).text;

const LEAVE = '# Leave\n\nPay is monthly. Staff get 28 days of leave. Lunch is free.';

test('without a model, it quotes the sentence with most words of the question', async () => {
  expect(await quote(LEAVE, 'How many days of leave?')).toBe('Staff get 28 days of leave.');
});

test('the model chooses, and where it is unsure both sentences are quoted', async () => {
  const ask = (logits) => quote(LEAVE, 'Is lunch free on days of leave?', { logits });
  expect(await ask({ Lunch: 1, Staff: -3 })).toBe('Lunch is free.');
  expect(await ask({ Lunch: 1, Staff: 0 })).toBe('Staff get 28 days of leave. Lunch is free.');
});

test.each([
  ['The pool is outside. It opens at nine in summer.', 'What opens in summer?'],
  ['Refunds take a week. However, cheques take longer.', 'How quick are refunds?'],
  ['If you paid by card, tell us. Refunds take a week.', 'How quick are refunds?'],
  ['Students pay less.\n\nThis holds only on weekdays.', 'Do students pay less?'],
  ['Connect the VPN.\n\n> **Warning:** Calls will drop.', 'How do I connect?'],
  ['If you are abroad:\n\nRefunds take a week.', 'How quick are refunds?'],
  ['Run this:\n\n```\ncd app\nvpn connect\n```', 'vpn connect'],
  ['Can I park here?\n\nOnly on Sundays.', 'Can I park here?'],
  ['[Book the course here](https://example.com/a).', 'Where do I book?'],
])('%j stays together', async (answer, question) => {
  expect(await quote(`Pay is monthly. ${answer}\n\nTea is free.`, question)).toBe(answer);
});

test('a link comes with an address that is defined elsewhere', async () => {
  const text = 'Book [here][form].\n\nTea is free.\n\n[tea]: https://example.com/t\n[form]: https://example.com/f';
  expect(await quote(text, 'Where do I book?')).toBe('Book [here][form].\n\n[form]: https://example.com/f');
});

test('a heading comes only where it says what the question and the answer do not', async () => {
  const text = '# Helpdesk\n\n## Until March\n\nTea is free. The line opens at 8.';
  expect(await quote(text, 'When does the line open?')).toBe('## Until March\n\nThe line opens at 8.');
  expect(await quote(text, 'When did the line open until March?')).toBe('The line opens at 8.');
  expect(await quote(text.replace('Helpdesk', 'Rules of 2022'), 'When did the line open until March?')).toMatch(/2022/);
});

test('no heading is skipped below one that is quoted', async () => {
  const text = '# Fees\n\n## At weekends\n\n### Children\n\nEntry is £2.';
  expect(await quote(text, 'What is entry for children?')).toBe(text.replace('# Fees\n\n', ''));
});

test("steps come with a page's title that says they do the opposite", async () => {
  const text = '# Disable two-factor login\n\n## Steps\n\n1. Open Settings.\n2. Press the switch.';
  expect(await quote(text, 'How do I enable two-factor login?')).toBe(text);
});

test('beside other questions, a heading says which one is answered', async () => {
  const text = '## Germany\n\nYou may keep 10 days.\n\n## Spain\n\nYou may keep 3 days.';
  const ask = (alongside) => quote(text, 'How many days in Spain?', { logits: { '3 days': 1 }, alongside });
  expect(await ask(['How many days in Germany?'])).toBe('## Spain\n\nYou may keep 3 days.');
  expect(await ask(['Where are we in Spain?'])).toBe('You may keep 3 days.');
});

test('of two parallel lists, the one whose lead-in the question names is quoted, whatever the model marks', async () => {
  const [on, off] = ['on', 'off'].map(
    (way) => `To turn it ${way}:\n\n1. Open Settings.\n2. Press ${way.toUpperCase()}.`,
  );
  const ask = (question) => quote(`${on}\n\n${off}`, question, { logits: { ON: 1, OFF: 0 } });
  expect(await ask('How do I turn it off?')).toBe(off);
  expect(await ask('How do I turn it on?')).toBe(on);
  expect(await ask('How do I turn it on and off?')).toBe(`${on}\n\n${off}`);
});

test('steps that are sections come together, and numbered clauses do not', async () => {
  const ask = (first, second) => {
    const text = `## ${first}\n\nUnplug it.\n\n## ${second}\n\nHold the button.\n\n## Returns\n\nPost it.`;
    return quote(text, 'How do I reset it?', { logits: { Hold: 1 } });
  };
  expect(await ask('Step 1', 'Step 2')).toBe('## Step 1\n\nUnplug it.\n\n## Step 2\n\nHold the button.');
  expect(await ask('1. Power', '2. Resets')).toBe('## 2. Resets\n\nHold the button.');
});

test('boilerplate is passed over', async () => {
  const text = 'Leave requests are confidential. Ask for leave online.';
  const isBoilerplate = (sentence) => sentence.includes('confidential');
  expect(await quote(text, 'leave requests', { isBoilerplate })).toBe('Ask for leave online.');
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
  const end = entry.indexOf('\n');
  expect(await quote(`${entry}\n\nTowels are free.`, 'How much is locker rental?', { end })).toBe(entry);
});

test("an entry of a FAQ ends at the next question, and a label doesn't reach over a heading", async () => {
  const entry = 'Q: Can I park?\nA: On Sundays.';
  const text = `Q: Can I swim?\nA: No.\n${entry}\nQ: Can I stay?\nA: Yes.`;
  expect(await quote(text, 'Can I park?')).toBe(entry);
  expect(await quote(text, 'Is there a garage?', { logits: { Sundays: 1 } })).toBe(entry);
  expect(await quote('Locker rental\n\n# Towels\n\nThey are free.', 'locker rental')).toBe('Locker rental');
});

test('a line that holds its own value is no label', async () => {
  expect(await quote('Manager: Ada Cole\nFounded: 1911', 'Who is the manager?')).toBe('Manager: Ada Cole');
});

test.each([
  'To reset it:\n\n1. Unplug it.\n2. Wait.\n\n   ```\n   sleep 10\n   ```\n3. Plug it in.',
  '1. Unplug it.\n\n![The socket](a.png)\n\n2. Wait.\n\nThe light turns red.\n\n3. Plug it in.',
  '**Step 1.** Unplug it.\n\n**Step 2.** Wait.\n\n**Step 3.** Plug it in.',
])('a short procedure comes whole, and without the next: %j', async (steps) => {
  const text = `${steps}\n\nTo return it:\n\n1. Pack it.\n2. Post it.`;
  expect(await quote(text, 'How do I reset it?', { logits: { Wait: 1 }, end: text.indexOf('Wait') + 5 })).toBe(steps);
});

test('a long list is cut at an item, and says so', async () => {
  const items = Array.from({ length: 200 }, (_, n) => `- Office number ${n}`);
  const { text, isCut } = await choose(`Our sites:\n\n${items.join('\n')}`, 'Which sites?');
  expect([isCut, text.length <= 1500, items.includes(text.split('\n').at(-1))]).toEqual([true, true, true]);
});

test('a list comes whole unless the question singles out an item, which brings its lead-in and nesting', async () => {
  const list = 'Classes are not held in:\n\n- Boxing\n- Yoga\n  - Mondays\n  - Fridays';
  expect(await quote(list, 'What classes are there?', { logits: { Boxing: 1 } })).toBe(list);
  expect(await quote(list, 'When is yoga?')).toBe(list.replace('- Boxing\n', ''));
  expect(await quote(list, 'Fridays')).toBe('Classes are not held in:\n\n- Yoga\n  - Fridays');
});

test('a paragraph comes whole when its heading is what was asked', async () => {
  const paragraph = 'Tell reception. Pay £3. A card takes a minute to print.';
  const text = `# Replacing a card\n\n${paragraph}`;
  expect(await quote(text, 'How do I replace my card?')).toBe(paragraph);
  expect(await quote(text, 'How long to print a card to replace mine?')).toBe('A card takes a minute to print.');
});

const HEAD = 'In euros.\n\n| Plan | Fee |\n| | a month |\n|-|-|';
const ROWS = ['| Free | 0 |', '| Pro | 10 |', '| Team | 20 |', '| Pro Plus | 30 |'];

test.each([
  ['What does Pro cost?', { Team: 1 }, [1]],
  ['What does Pro Plus cost?', { '| Pro |': 1 }, [3]],
  ['What do Free and Team cost?', { euros: 1 }, [0, 2]],
  ['Which is cheapest?', { Free: 1 }, [0]],
  ['What are the fees?', { euros: 1 }, [0, 1, 2, 3]],
])('a table gives its caption, its header and the rows for %j', async (question, logits, rows) => {
  const text = `Hello.\n\n${[HEAD, ...ROWS].join('\n')}`;
  expect(await quote(text, question, { logits })).toBe([HEAD, ...rows.map((row) => ROWS[row])].join('\n'));
});

test('a row that a reader wrote out is found by its name too, even outside the passage', async () => {
  const text = 'Night buses\n\nRoute: R1; Last: 23:20\n\nRoute: R2; Last: 23:40\n\nRoute: R3; Last: 23:50';
  expect(await quote(text, 'When is the last R3?', { end: 35 })).toBe('Night buses\n\nRoute: R3; Last: 23:50');
});

test('whatever the structure, a quotation is parts of the document in order, and holds the span it has to', async () => {
  const lines = ['', '# Keys', 'Keys', 'Keys?', 'Use keys:', 'No keys. It locks.', '1. Turn', '2. Pull', '- Keys?'];
  const some = fc.array(fc.constantFrom(...lines, '  - Brass', '```', '| keys |', '|-|'), { maxLength: 6 });
  const target = fc.constantFrom('Spare keys', 'Spare keys?', '- Spare', '3. Spare', 'Not spare keys.', '| Spare |');
  const asked = fc.constantFrom('How do I use keys?', 'keys', '');
  await fc.assert(
    fc.asyncProperty(some, target, some, asked, async (above, line, below, question) => {
      const text = [...above, line, ...below].join('\n');
      const around = { start: text.indexOf('pare'), end: text.indexOf('pare') + 4 };
      const { text: quoted, parts } = await choose(text, question, { around });
      expect(quoted).toContain('pare');
      const words = parts.map(({ start, end }) => text.slice(start, end)).join('');
      expect(quoted.replace(/\s/g, '')).toBe(words.replace(/\s/g, ''));
      expect(parts.every(({ start }, at) => start >= (parts[at - 1]?.end ?? 0))).toBe(true);
    }),
    { seed: 1, numRuns: 1000 },
  );
});
