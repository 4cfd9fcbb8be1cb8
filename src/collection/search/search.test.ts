import { expect, test } from 'vitest';
import { openIndex } from '../open-index.ts';

const PLACES = 'Avon Bude Cork Deal Eton Fife Goole Hull Ince Jura Kew Leek'.split(' ');
const QUESTION = 'When does the ferry leave the harbour?';

/** How many passages the reranker reads for the question, and how many are evidence. */
async function countsFor(texts, options) {
  let read = 0;
  const rerank = async (pairs) => {
    read += pairs.filter(({ question }) => question === QUESTION).length;
    return pairs.map(({ question }) => (question === QUESTION ? 9 : -9));
  };
  await using index = await openIndex({ embedder: 'hashing', reranker: { id: 'counting', rerank } });
  await index.add(texts);
  const { evidence } = await index.search(QUESTION, options);
  return [read, evidence.length];
}

const ferries = PLACES.map((place, n) => `The ferry to ${place} will leave the ${place} harbour at ${n + 1} sharp.`);

test.each([
  [1, 6],
  [5, 6],
  [7, 8],
])('for %i results, the likeliest %i candidates are reranked', async (maxResults, read) => {
  expect(await countsFor(ferries, { maxResults })).toEqual([read, maxResults]);
});

test("copies don't take the places of other candidates", async () => {
  const copies = Array.from({ length: 4 }, (_, n) => ({ id: `copy-${n}`, text: 'The ferry does leave the harbour.' }));
  expect((await countsFor([...copies, ...ferries]))[1]).toBe(5);
});
