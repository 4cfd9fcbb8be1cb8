import { expect, test } from 'vitest';
import { smallTalkReply } from './small-talk.ts';
import { isFollowUp, standaloneQuestion } from './standalone.ts';

const user = (content) => ({ role: 'user', content });
const REFUND = 'What is the refund window for monthly plans?';

test.each([
  'Thanks',
  'thank you so much!',
  'Great, thanks for the help 🙏',
  'Hi there',
  'OK, got it.',
  'No thanks',
  'Bye!',
])('%j is small talk', (message) => expect(smallTalkReply(message)).toBeTypeOf('string'));

test.each([
  'Thanks, and how do I pay?',
  'Hello world program?',
  'Is Thanksgiving a holiday?',
  'Nice office',
  '?',
  '你好吗，年假多少天',
])('%j is not', (message) => expect(smallTalkReply(message)).toBeUndefined());

test.each([
  ['And for annual plans?', 'What is the refund window for annual plans?'],
  ['Thanks! What about annual plans?', 'What is the refund window for annual plans?'],
  ['and for students', 'What is the refund window for students?'],
  ['In Germany?', 'What is the refund window for monthly plans in Germany?'],
  ['Can I extend it?', `${REFUND} Can I extend it?`],
  ['Why?', `${REFUND} Why?`],
])('%j leans on the earlier question', (question, standalone) => {
  expect(standaloneQuestion(question, [user(REFUND), { role: 'assistant', content: 'A pony.' }, user('Thanks')])).toBe(
    standalone,
  );
});

test.each([
  'How do I connect to the VPN?',
  'And who won the World Cup?',
  'Is it possible to work from abroad?',
  'How do I contact IT?',
  'Who are you?',
  'What time is it?',
  'If I lose my laptop, who do I call?',
  'For how many days can contractors work abroad?',
  'My laptop screen broke, can I replace it?',
  'Wie viele Urlaubstage habe ich?',
])('%j stands alone', (question) => expect(isFollowUp(question)).toBe(false));

test('a chain of follow-ups keeps the latest subject', () => {
  const messages = [user('Who runs payroll?'), user(REFUND), user('And for annual plans?'), user('Why?')];
  expect(standaloneQuestion('In Spain?', messages)).toBe('What is the refund window for annual plans in Spain?');
});

test('only the recent messages of a conversation are read', () => {
  const after = (count) => [user(REFUND), ...Array(count).fill({ role: 'assistant', content: 'Thirty days.' })];
  expect(standaloneQuestion('and for students', after(99))).toContain('refund');
  expect(standaloneQuestion('and for students', after(100))).toBe('and for students');
});
