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

test.each(['calibrated', 'off'])(
  'with the gate %s, a table is ranked by the rows that are asked about',
  async (gate) => {
    const table = '| Ferry | Leaves the harbour |\n|---|---|\n| Avon | 9:00 |\n| Bude | 10:00 |';
    const scores = { 'Ferry: Bude; Leaves the harbour: 10:00': 90, [ferries[1]]: 50 };
    const rerank = async (pairs) =>
      pairs.map(({ question, passage }) => (question.includes('Bude') ? (scores[passage] ?? 9) : -9));
    await using index = await openIndex({ embedder: 'hashing', reranker: { id: 'planted', rerank }, gate });
    await index.add([table, ferries[1]]);
    const { evidence } = await index.search('When does the Bude ferry leave the harbour?');
    expect(evidence[0].text).toBe(table);
  },
);
