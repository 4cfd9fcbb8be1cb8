import { expect, test } from 'vitest';
import { plantedModel } from '../../test/support/answerability.ts';
import { openIndexWith } from '../collection/open-index.ts';

const index = await openIndexWith(
  { embedder: 'hashing', reranker: false, gate: 'off', answerability: true, maxResults: 1 },
  plantedModel(() => 0.9),
);
await index.add([
  'Error OPS-4471, or 0x80F1 on the S3, means that the printer is off the Wi-Fi. PRINT_RETRIES takes 4 tries.',
  ...['GitHub hosts our code.', 'Lunch is free.', 'Tea costs a pound.', 'Desks are shared.'],
]);

test.each(['OPS-4499', '0x80F2', 'S4', 'PRINT_TIMEOUT'])(
  '%s, of a series but in no document, is refused',
  async (name) => {
    const question = `What does the printer error ${name} mean?`;
    expect(await index.search(question)).toMatchObject({
      refusal: 'no-answer',
      answerProbability: 0.01,
      warnings: [`No document mentions ${name}.`],
    });
    expect((await index.search(question, { answerability: false })).hasEvidence).toBe(true);
  },
);

const OTHERS = ['ops4471', '0x80f1', 's3', 'PRINT_RETRIES', 'MY_PATH', 'my MacBook', 'Toronto', 'order AB-123456'];
test.each(OTHERS)('%s is not', async (name) => {
  expect((await index.search(`What does the printer error mean for ${name}?`)).hasEvidence).toBe(true);
});
