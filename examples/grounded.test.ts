// npx vitest run examples/grounded.test.ts
import { toBeGroundedIn } from 'groundwire/testing';
import { expect, test } from 'vitest';

expect.extend({ toBeGroundedIn });

const passages = ['Employees get 28 days of annual leave.', 'Up to five unused days carry over into the next year.'];

// This stands in for your application.
const ask = async (_question: string): Promise<string> => 'You get 28 days of annual leave.';

// The first run downloads the model.
test('the answer keeps to the handbook', { timeout: 600_000 }, async () => {
  const question = 'How much leave do I get?';
  await expect(await ask(question)).toBeGroundedIn(passages, { question });
  await expect('You get 45 days of annual leave.').not.toBeGroundedIn(passages);
});
