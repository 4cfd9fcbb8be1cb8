import { expect, test, vi } from 'vitest';
import corpus from '../evaluate/demo-corpus.json' with { type: 'json' };
import { BANK } from '../gate/fit.ts';
import { createHashingEmbedder } from '../models/hashing-embedder.ts';
import { createPipeline } from '../pipeline/ask.ts';
import { createVerifier } from '../pipeline/create-verifier.ts';
import { openIndex } from './open-index.ts';

const NOTICE =
  'This page is confidential property of Arda Limited and may not be forwarded to anyone outside the company without permission.';
const KNOWN = corpus.documents[0].text.slice(0, 80);

/** An index that records what it embeds and reranks. */
async function watchedIndex(documents, options = {}) {
  const hashing = createHashingEmbedder();
  const seen = { passage: [], question: [], reranked: [] };
  const embedder = {
    id: hashing.id,
    embed: (texts, call) => seen[call.kind].push(...texts) >= 0 && hashing.embed(texts, call),
  };
  const reranker = { id: 'flat', rerank: async (pairs) => pairs.map((pair) => seen.reranked.push(pair) * 0) };
  const index = await openIndex({ embedder, reranker, ...options });
  await index.add(documents);
  return { index, seen };
}

test('an update embeds only the passages that changed', async () => {
  const text = '# One\nFirst part.\n# Two\nSecond part.';
  const { index, seen } = await watchedIndex([{ id: 'a', text }, 'A plain string.']);
  seen.passage.length = 0;
  expect(await index.add([{ id: 'a', text: text.replace('Second', 'Last') }, 'A plain string.'])).toMatchObject({
    added: 0,
    updated: 1,
    embedded: 1,
  });
  expect(seen.passage).toEqual(['Two\n\nLast part.']);
});

test('calibration is kept through a small change, and renewed after a large one without embedding the bank again', async () => {
  const { index, seen } = await watchedIndex(corpus.documents);
  const pValue = async () => (await index.search(KNOWN)).pValue;
  const first = await pValue();
  await index.add(['Trams run every ten minutes.']);
  expect(await pValue()).toBe(first);
  await index.add([
    'My card was declined at the airport.',
    'The film won three awards.',
    'Set an alarm for the morning.',
  ]);
  expect(await pValue()).not.toBe(first);
  // Only the few that interpreting rewords are embedded anew, since that depends on the corpus.
  expect(seen.question.filter((text) => BANK.includes(text))).toHaveLength(BANK.length);
  expect(seen.question.length).toBeLessThan(1.02 * BANK.length);
});

test("a filter is served by the whole collection's calibration until its own is ready", async () => {
  const { index } = await watchedIndex(corpus.documents);
  const search = () => index.search(KNOWN, { where: corpus.documents[0].metadata });
  expect(await search()).toMatchObject({ hasEvidence: true, calibration: 'provisional' });
  await vi.waitFor(async () => expect((await search()).calibration).toBe('bank'), 60_000);
  expect(await index.search(KNOWN, { where: { topic: 'none' } })).toMatchObject({
    hasEvidence: false,
    refusal: 'no-passages',
    nearestMisses: [],
  });
  await expect(index.search(KNOWN, { where: { tenant: undefined } })).rejects.toThrow('where.tenant');
});

test('keywords find a part number that the vectors miss', async () => {
  const blind = {
    id: 'blind',
    embed: async (texts) => texts.map((text) => Float32Array.of(1, text.includes('valve') ? -1 : 0)),
  };
  const { index } = await watchedIndex([...corpus.documents, { id: 'part', text: 'The valve is part XK-4471.' }], {
    embedder: blind,
  });
  expect(
    (await index.search('xk4471', { gate: 'off', maxResults: 20 })).evidence.map(({ documentId }) => documentId),
  ).toContain('part');
});

test('sigma is set for the index or the question, in either spelling, and a stricter one never admits more', async () => {
  const { index } = await watchedIndex(corpus.documents, { sigma: 30 });
  expect((await index.search(KNOWN)).hasEvidence).toBe(false);
  expect((await index.search(KNOWN, { falseAlarmRate: 0.02275 })).sigma).toBeCloseTo(2, 3);
  for (const { text } of corpus.questions) {
    const counts = await Promise.all(
      [-1, 0.5, 2, 3].map(async (sigma) => (await index.search(text, { sigma })).evidence.length),
    );
    expect(counts).toEqual(counts.toSorted((a, b) => b - a));
  }
});

test('the noise floor lists significant passages and the nearest noise, and says when it relaxed', async () => {
  const { index } = await watchedIndex(corpus.documents, { gate: 'noise-floor' });
  const { evidence, nearestMisses, threshold, relaxedFrom } = await index.search(KNOWN, { sigma: 5 });
  expect(evidence.at(-1).similarity).toBeGreaterThanOrEqual(threshold);
  expect(nearestMisses[0].similarity).toBeLessThan(threshold);
  expect(relaxedFrom).toBeNull();
  expect(await index.search(KNOWN, { sigma: 5, minResults: evidence.length + 1 })).toMatchObject({ relaxedFrom: 5 });
});

test('a notice is left out of passages and questions, stays in the text, and one copy can be found', async () => {
  const noticed = corpus.documents.map((document) => ({ ...document, text: `${document.text}\n\n${NOTICE}` }));
  const { index, seen } = await watchedIndex([], { gate: 'off' });
  // One at a time, so that earlier documents have to be cleaned afterwards.
  for (const document of noticed) await index.add([document]);
  const { evidence } = await index.search(`${NOTICE} ${KNOWN}`);
  expect(evidence[0]).toMatchObject({ documentId: noticed[0].id, text: expect.stringContaining(NOTICE) });
  expect(seen.reranked.filter((pair) => JSON.stringify(pair).includes('confidential')).length).toBeLessThanOrEqual(1);

  const copies = async () =>
    (await index.search('May this page be forwarded outside?', { gate: 'noise-floor', sigma: 3 })).evidence;
  const [copy, ...others] = await copies();
  expect([copy.text, others]).toEqual([NOTICE, []]);
  await index.remove([copy.documentId]);
  expect(await copies()).toMatchObject([{ text: NOTICE }]);
});

test("copies don't fill the results", async () => {
  const copies = Array.from({ length: 30 }, (_, i) => ({ id: `copy${i}`, text: 'Refunds take ten days to arrive.' }));
  const { index } = await watchedIndex([...copies, { id: 'other', text: 'Refunds go back to the card that paid.' }]);
  const { evidence } = await index.search('How many days do refunds take?', { gate: 'off' });
  expect(evidence.map(({ text }) => text)).toEqual([copies[0].text, 'Refunds go back to the card that paid.']);
});

test.each([
  [
    [
      { id: 'a', vector: [1, 0] },
      { id: 'b', vector: [Number.NaN, 1] },
    ],
    /"b".*NaN/,
  ],
  [
    [
      { id: 'a', vector: [1, 0] },
      { id: 'b', vector: [0, 0] },
    ],
    /"b".*zeros/,
  ],
  [
    [
      { id: 'a', vector: [1, 0] },
      { id: 'b', vector: [1, 0, 0] },
    ],
    /"b".*3 dimensions/,
  ],
  [
    [
      { id: 'a', text: 'One.' },
      { id: 'a', text: 'Two.' },
    ],
    /Two documents.*"a"/,
  ],
  [[{ id: 'a', text: 'One.' }, { id: 'b' }], /document "b", `text` is missing/],
])('a bad document is named, and nothing is added (%#)', async (documents, message) => {
  const { index } = await watchedIndex([]);
  await expect(index.add(documents)).rejects.toThrow(message);
  expect(await index.count()).toEqual({ documents: 0, passages: 0 });
});

test("a generator's answer is verified, and a refused question never reaches it", async () => {
  const { index } = await watchedIndex([
    ...corpus.documents,
    { id: 'leave', text: 'Hello.\nStaff get 28 days of annual leave.' },
  ]);
  const ask = (question, generate) =>
    createPipeline({
      index,
      generator: { id: 'planted', generate },
      verifier: createVerifier({ method: 'lexical' }),
    }).ask(question);
  const question = 'How many days of annual leave do staff get?';
  expect(
    await ask(question, async () => ({ text: 'Staff get twenty-eight days of leave. They also get a pony.' })),
  ).toMatchObject({
    status: 'flagged',
    citations: [{ claim: 0, documentId: 'leave', start: 7, line: 2 }],
  });
  expect(await ask(question, async () => ({ text: "I don't know." }))).toMatchObject({
    status: 'declined',
    answer: null,
  });
  const generate = vi.fn();
  expect((await ask('Who won the cup final?', generate)).status).toBe('no-evidence');
  expect(generate).not.toHaveBeenCalled();
});

test('an aborted call rejects with its reason', async () => {
  const { index } = await watchedIndex([]);
  await expect(index.add(corpus.documents, { signal: AbortSignal.abort('enough') })).rejects.toBe('enough');
});
