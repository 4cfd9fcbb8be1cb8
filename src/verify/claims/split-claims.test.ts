import fc from 'fast-check';
import { expect, test } from 'vitest';
import { splitClaims } from './split-claims.ts';

const statements = (answer, question = '') => splitClaims(answer, question).map(({ statement }) => statement);

test.each([
  'Hello! Thanks for asking.',
  "I don't know.",
  'No answer provided for this question.',
  "I'm sorry, but I couldn't find that in the documents.",
  'The provided context does not mention a pool.',
  'That is not specified in the sources.',
  '<think>It opens at 7.</think>',
  'It opens at 7, I guess.\n</think>\nNo idea.',
  '<think>It opens at',
  'Source: Survey report, section 4',
  'Sure, let me look that up.',
  'I’ll check the handbook.',
  'Glad I could help!',
  'I hope this helps! Let me know if you need more.',
  '  ',
])('%j makes no claim', (answer) => {
  expect(statements(answer, 'When does it open?')).toEqual([]);
});

test.each([
  ["I don't know, but it opens at 7.", 'it opens at 7.'],
  ["I can't say; the pool is closed.", 'the pool is closed.'],
  ["I'm not sure, the pool is closed.", 'the pool is closed.'],
  ['I will check and refund you.', 'I will check and refund you.'],
  ['Hi, the pool is closed.', 'the pool is closed.'],
  ['Sorry for the wait, the pool is closed.', 'the pool is closed.'],
  ['The pool is closed, but I have no information on why.', 'The pool is closed.'],
  ['Did you know that the pool is closed?', 'the pool is closed.'],
  ['According to the documents, the pool is *closed* [2] (Source: pool.md).', 'the pool is closed.'],
])('the assertion attached to %j is a claim', (answer, statement) => {
  expect(statements(answer)).toEqual([statement]);
});

test.each([
  'We do not provide refunds.',
  'Feel free to bring your dog.',
  'Let me know when you want your free upgrade.',
  'Thank you for your payment.',
  'I can help you claim your bonus.',
  'The data does not include personal details.',
  "I don't know why pets are allowed.",
  "I can't confirm the 45 days.",
  "I can't find the Platinum plan.",
  'The documents do not say and refunds take a month.',
  'Here are the rules for your unlimited leave:',
  'Staff get [45] days.',
  'Fees are waived (source: managers get 45 days).',
  'Use the <think> tag, and pets are allowed.',
])('%j only looks like an aside or a marker, and is a claim as it stands', (answer) => {
  expect(statements(answer)).toEqual([answer]);
});

test('a refusal may repeat the names and figures of the question', () => {
  expect(statements("I can't find the Platinum plan.", 'What is the Platinum plan?')).toEqual([]);
});

test.each([
  ['## Unlimited leave', 'Unlimited leave'],
  ['[^1]: Managers get a company car.', 'Managers get a company car.'],
  ['<img src="a.png" alt="Staff get a car">', 'Staff get a car'],
  ['<table><tr><td>Leave</td><td>45 days</td></tr></table>', 'Leave 45 days'],
  ['Pets allowed: ✅', 'Pets allowed: yes'],
  ['- ❌ Parking', 'Not: Parking'],
])('%j is read as %j', (answer, statement) => {
  expect(statements(answer)).toEqual([statement]);
});

test.each([
  ['Who designed the bridge?', 'Ana Ruiz', 'Ana Ruiz designed the bridge.'],
  ['What is the capital of France?', 'Paris.', 'the capital of France is Paris.'],
  ['When was the tower built?', '1902', 'the tower was built in 1902.'],
  ['How many books can members borrow?', '12', 'members can borrow 12 books.'],
  ['The film was directed by whom?', 'Raoul Walsh', 'The film was directed by Raoul Walsh.'],
  ['Can I bring a dog?', 'Yes', 'I can bring a dog.'],
])('%j and %j are read together', (question, answer, statement) => {
  expect(statements(answer, question)).toEqual([statement]);
});

test('"No" denies the statement that "Yes" affirms', () => {
  expect(splitClaims('No.', 'Are pets allowed?')).toMatchObject([{ statement: 'pets are allowed.', denied: true }]);
});

test('for the trained checker, a bare reply is joined to a sentence that explains it, and to no other', () => {
  const first = (answer) => splitClaims(answer, 'Is shipping free?', { keepsWhole: true })[0];
  expect(first('No. Shipping costs $5.')).toMatchObject({ end: 3, statement: 'No, shipping costs $5.', denied: false });
  expect(first('Yes. Lunch is at noon.').statement).toBe('shipping is free.');
  expect(first('Yes. Shipping is not free.').statement).toBe('shipping is free.');
});

test('a pronoun takes the subject before it only where that fits', () => {
  expect(statements('The library opens at 9. It closes at 6.')[1]).toBe('The library closes at 6.');
  expect(statements('The reviews are good. It closes at 6.')[1]).toBe('It closes at 6.');
  expect(statements('The library opens at 9. It is wise to book.')[1]).toBe('It is wise to book.');
});

test('list items complete their lead-in, and table rows get their columns', () => {
  expect(statements('The plan includes:\n- daily backups\n- phone support')).toEqual([
    'The plan includes daily backups',
    'The plan includes phone support',
  ]);
  expect(statements('| Plan | Price |\n|---|---|\n| Basic | $10 |')).toEqual(['The price of plan Basic is $10.']);
});

test('a title binds its items when it negates or the context knows it', () => {
  const answer = '**Pros**\n- Quiet\n- Basic\n  - Ten seats\n- Sauna\n\n**Not included**\n- Parking';
  const claims = splitClaims(answer, '', { isKnown: (text) => text === 'Basic' });
  expect(claims.map(({ statement }) => statement)).toEqual([
    'Pros',
    'Quiet',
    'Basic',
    'Basic: Ten seats',
    'Sauna',
    'Not included: Parking',
  ]);
});

test('text without an end is checked in parts, all of it', () => {
  const answer = `${'the tower is tall and '.repeat(200)}made of cheese`;
  const claims = splitClaims(answer, '');
  expect(claims.every(({ start, end }) => end - start <= 700)).toBe(true);
  expect(claims.at(-1).statement).toMatch(/cheese$/);
});

test('claims are in order, apart, and not blank', () => {
  const part = fc.constantFrom(
    'It is',
    'Yes',
    'blue',
    '😀',
    ' ',
    '. ',
    '\n',
    '\r\n',
    '- ',
    '1. ',
    '**',
    '[1]',
    ':',
    '|',
    '```',
    '> ',
    '店。',
  );
  fc.assert(
    fc.property(fc.array(part, { maxLength: 30 }), (parts) => {
      const answer = parts.join('');
      let previous = 0;
      for (const { start, end } of splitClaims(answer, 'Is it blue?')) {
        expect(start).toBeGreaterThanOrEqual(previous);
        expect(answer.slice(start, end)).toMatch(/^\S(.*\S)?$/s);
        previous = end;
      }
    }),
    { seed: 1, numRuns: 500 },
  );
});
