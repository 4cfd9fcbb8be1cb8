import { expect, test } from 'vitest';
import { planIndex, QUESTION } from '../../test/support/adapters.ts';
import { createPipeline } from '../pipeline/ask.ts';
import { searcherOf } from './searching.ts';

test('an index and a pipeline give a follow-up the same evidence, its own subject first', async () => {
  const index = await planIndex();
  await index.add([
    {
      id: 'enterprise',
      text: 'Enterprise customers pay no cancellation fee when they write to their account manager.',
    },
  ]);
  const turn = { question: 'What about enterprise?', messages: [{ role: 'user', content: QUESTION }] };
  const { evidence: fromIndex } = await searcherOf(index, {})(turn);
  expect(fromIndex.map(({ documentId }) => documentId).slice(0, 2)).toEqual(['enterprise', 'monthly']);
  expect(fromIndex[0].zScore).toBeLessThan(fromIndex[1].zScore);
  expect(fromIndex).toEqual((await searcherOf(createPipeline({ index }), {})(turn)).evidence);
});
