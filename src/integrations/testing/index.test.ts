import { expect, test } from 'vitest';
import { createVerifier } from '../../pipeline/create-verifier.ts';
import { toBeGroundedIn } from './index.ts';

expect.extend({ toBeGroundedIn });

const context = [{ id: 'leave.md', text: 'Pay day is the 25th. Employees get 28 days of annual leave.' }];
const lexical = { verifier: { method: 'lexical' } };
const right = 'Employees get 28 days of annual leave.';
const wrong = 'Pay day is the 25th. Employees get 45 days of annual leave.';

async function failureOf(assertion) {
  const [outcome] = await Promise.allSettled([assertion]);
  expect(outcome.status).toBe('rejected');
  return outcome.reason.message;
}

test('passes a grounded answer, and with .not an ungrounded one', async () => {
  await expect(right).toBeGroundedIn(context, lexical);
  await expect(Promise.resolve(right)).resolves.toBeGroundedIn(context[0].text, lexical);
  await expect(wrong).not.toBeGroundedIn(context, { verifier: createVerifier({ method: 'lexical' }) });
});

test('a failure shows the unbacked claim and its evidence, and no other claim', async () => {
  const message = await failureOf(expect(wrong).toBeGroundedIn(context, lexical));
  expect(message).toContain("doesn't back 1 of 2 claims");
  expect(message).toContain('"Employees get 45 days of annual leave."');
  expect(message).toMatch(/nearest evidence, in leave\.md: ".*28 days/);
  expect(message).not.toContain('"Pay day is the 25th."');
});

test('a failure of .not says that the claims are backed', async () => {
  expect(await failureOf(expect(right).not.toBeGroundedIn(context, lexical))).toMatch(
    /not to be grounded.*backs every/,
  );
});

test.each(['', "I don't know."])('the answer %j passes only when that is allowed', async (answer) => {
  expect(await failureOf(expect(answer).toBeGroundedIn(context, lexical))).toContain('makes no claims');
  await expect(answer).toBeGroundedIn(context, { ...lexical, allowNoClaims: true });
});

test('control characters in the answer stay out of the message', async () => {
  const message = await failureOf(expect('Employees get \x1b[0m 45 days.').toBeGroundedIn(context, lexical));
  expect(message).toContain('45 days');
  expect(message).not.toContain('\x1b');
});

const broken = { id: 'broken', entail: () => Promise.reject(new Error('out of memory')) };

test.each([
  ['a failing model', wrong, context, { verifier: { entailer: broken } }, 'out of memory'],
  ['a result in place of its text', { text: wrong }, context, lexical, 'the answer as a string'],
  ['no context', wrong, undefined, lexical, '`context` must be'],
  ['a method in place of the options', wrong, context, { verifier: 'lexical' }, 'verifier must be'],
])('%s fails with and without .not', async (_, answer, given, options, cause) => {
  expect(await failureOf(expect(answer).toBeGroundedIn(given, options))).toContain(cause);
  expect(await failureOf(expect(answer).not.toBeGroundedIn(given, options))).toContain(cause);
});
