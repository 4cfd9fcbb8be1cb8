import { expect, test } from 'vitest';
import { searchFollowUp } from './follow-up.ts';

const EARLIER = 'What is the fee for monthly plans?';
const [MONTHLY, ENTERPRISE] = ['Monthly plans have a fee of 12 euros.', 'Enterprise has no fee.'];

/** The texts found for `asked`, given what the gate passes for it joined to the earlier question, and alone. */
async function textsFor(asked, joined, alone) {
  const search = async (question) => ({ evidence: (question === asked ? alone : joined).map((text) => ({ text })) });
  return (await searchFollowUp(asked, `${EARLIER} ${asked}`, search)).evidence.map(({ text }) => text);
}

test("a follow-up's own subject comes first, unless it points back", async () => {
  expect(await textsFor('What about enterprise?', [MONTHLY, ENTERPRISE], [])).toEqual([ENTERPRISE, MONTHLY]);
  expect(await textsFor('Is it so for enterprise?', [MONTHLY, ENTERPRISE], [])).toEqual([MONTHLY, ENTERPRISE]);
});

test("the earlier question's evidence doesn't pass for a new subject's", async () => {
  expect(await textsFor('What about enterprise?', [MONTHLY], [])).toEqual([]);
  expect(await textsFor('What about enterprise?', [MONTHLY], [ENTERPRISE])).toEqual([ENTERPRISE]);
  expect(await textsFor('What about enterprise?', [], [ENTERPRISE])).toEqual([ENTERPRISE]);
});

test('a follow-up that names nothing is never searched alone', async () => {
  expect(await textsFor('How much?', [MONTHLY], [ENTERPRISE])).toEqual([MONTHLY]);
  expect(await textsFor('How much?', [], [ENTERPRISE])).toEqual([]);
});
