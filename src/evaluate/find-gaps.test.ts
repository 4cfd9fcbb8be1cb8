import { expect, test } from 'vitest';
import { logRow, traffic } from '../../test/support/traffic.ts';
import { findGaps } from './find-gaps.ts';

const SUBJECTS = [/park|car/i, /dog|pet/i, /fee/i];
const embedder = {
  id: 'planted',
  embed: async (texts) => texts.map((text) => Float32Array.from(SUBJECTS, (subject) => (subject.test(text) ? 3 : 0.1))),
};
const refused = (question, nearest) => logRow({ question, gate: { hasEvidence: false, nearest } });

test('groups by meaning, most asked first, with examples and the nearest page', async () => {
  const log = [
    refused('Are dogs allowed?'),
    refused('Is there a space for my car?', 'expenses.md'),
    refused('Where can I park?', 'office.md'),
    refused('where can I  PARK?', 'office.md'),
    logRow({ question: 'Is parking free?', status: 'declined', answer: "I don't know.", gate: { hasEvidence: true } }),
    ...(await traffic({ caught: 2 })),
  ];
  expect(await findGaps(log, embedder)).toEqual([
    {
      question: 'Where can I park?',
      ...{ count: 4, refused: 4, unbacked: 0, nearest: 'office.md' },
      examples: expect.toSatisfy(
        (texts) => texts.toSorted().join() === 'Is parking free?,Is there a space for my car?',
      ),
    },
    { question: 'What is the fee?', count: 2, refused: 0, unbacked: 2, examples: [], nearest: 'fees.md' },
    { question: 'Are dogs allowed?', count: 1, refused: 1, unbacked: 0, examples: [], nearest: null },
  ]);
  expect(await findGaps(log, embedder, { similarity: 0.01 })).toMatchObject([{ count: 7 }]);
});

test('a backed answer, a search that found evidence, a failed check and a missing question are no gaps', async () => {
  const log = [
    ...(await traffic({ backed: 1 })),
    logRow({ question: 'Where can I park?', status: 'unverified', gate: { hasEvidence: true } }),
    logRow({ question: 'Where can I park?', status: 'unverified', answer: 'Here.' }),
    refused(' '),
  ];
  expect(await findGaps(log, embedder)).toEqual([]);
});
