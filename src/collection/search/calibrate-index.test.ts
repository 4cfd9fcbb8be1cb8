import { expect, onTestFinished, test } from 'vitest';
import corpus from '../../evaluate/demo-corpus.json' with { type: 'json' };
import { BANK } from '../../gate/fit.ts';
import { openIndex } from '../open-index.ts';

/** Ever shorter openings of the documents, so that their scores differ. */
const answerable = Array.from({ length: 19 }, (_, row) =>
  corpus.documents[row % corpus.documents.length].text.slice(0, 100 - 4 * row).trim(),
);

/** Its reader finds no answer to the three questions that score highest. */
async function indexWithReader() {
  const unanswered = answerable.slice(0, 3);
  const read = async (pairs) =>
    pairs.map(({ question }) => ({ start: 0, end: 1, margin: unanswered.includes(question) ? -5 : 5 }));
  const index = await openIndex({ embedder: 'hashing', reranker: false, reader: { id: 'planted', read } });
  onTestFinished(() => index.close());
  await index.add(corpus.documents);
  await index.calibrate({ offTopic: BANK.slice(0, 60) });
  return index;
}

async function countRefused(index, options) {
  const results = await Promise.all(answerable.map((question) => index.search(question, options)));
  return results.filter(({ hasEvidence }) => !hasEvidence).length;
}

test("the false-refusal bound counts the reader's refusals, when an answer is required", async () => {
  const index = await indexWithReader();
  const refused = await countRefused(index, {});
  expect(await countRefused(index, { requireAnswer: true })).toBe(refused + 3);
  expect((await index.calibrate({ answerable })).falseRefusalRate).toBe((1 + refused) / 20);
  expect((await index.calibrate({ answerable, requireAnswer: true })).falseRefusalRate).toBe((4 + refused) / 20);
});

test('sigma is fitted to the refusals that the reader leaves, and is kept when it leaves none', async () => {
  const index = await indexWithReader();
  const fitted = await index.calibrate({ answerable, requireAnswer: true, maxFalseRefusals: 0.3 });
  expect(fitted.falseRefusalRate).toBe(0.3);
  expect(await countRefused(index, { requireAnswer: true })).toBe(5);
  await expect(index.calibrate({ answerable, requireAnswer: true, maxFalseRefusals: 0.15 })).rejects.toThrow(
    /requireAnswer alone refuses 3 of the 19/,
  );
  expect((await index.calibrate()).sigma).toBe(fitted.sigma);
});
