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
