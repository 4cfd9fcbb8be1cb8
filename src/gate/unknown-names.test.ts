import { expect, test } from 'vitest';
import { plantedModel } from '../../test/support/answerability.ts';
import { openIndexWith } from '../collection/open-index.ts';

const index = await openIndexWith(
  { embedder: 'hashing', reranker: false, gate: 'off', answerability: true, maxResults: 1 },
  plantedModel(() => 0.9),
);
await index.add([
  'Error OPS-4471 means that the printer is off the Wi-Fi.',
  ...['GitHub hosts our code.', 'Lunch is free.', 'Tea costs a pound.', 'Desks are shared.'],
]);

test.each(['OPS-4499', 'iPhone'])('a question about %s, which no document mentions, is refused', async (name) => {
  const question = `What does the printer error ${name} mean?`;
  expect(await index.search(question)).toMatchObject({
    refusal: 'no-answer',
    answerProbability: 0.01,
    warnings: [`No document mentions ${name}.`],
  });
  expect((await index.search(question, { answerability: false })).hasEvidence).toBe(true);
});

test.each(['ops4471', 'WiFi', 'GitHub', 'Toronto', 'order AB-123456'])('one with %s is not', async (name) => {
  expect((await index.search(`What does the printer error mean for ${name}?`)).hasEvidence).toBe(true);
});
