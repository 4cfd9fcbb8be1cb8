import { expect, test } from 'vitest';
import corpus from '../evaluate/demo-corpus.json' with { type: 'json' };
import { BANK } from '../gate/fit.ts';
import { cosine } from '../math/vectors.ts';
import { createHashingEmbedder } from '../models/hashing-embedder.ts';
import { DEFAULT_MODELS } from '../models/hub/catalog.ts';
import { calibrateGate, loadGate } from './create-gate.ts';

const embedder = createHashingEmbedder();
const texts = corpus.documents.map(({ text }) => text);

async function retrieverOf(documents, { distance = false, count = 3 } = {}) {
  const vectors = await embedder.embed(documents, { kind: 'passage' });
  return async (question) => {
    const [asked] = await embedder.embed([question], { kind: 'question' });
    const hits = documents.map((text, id) => ({ id, text, score: cosine(asked, vectors[id]) }));
    return hits
      .sort((a, b) => b.score - a.score)
      .slice(0, count)
      .map((hit) => (distance ? { ...hit, score: 1 - hit.score } : hit));
  };
}

test.each(['similarity', 'distance'])('gates a retriever that gives a %s, also after saving', async (scores) => {
  const retrieve = await retrieverOf(texts, { distance: scores === 'distance' });
  const gate = await calibrateGate({ retrieve, scores, reranker: false });
  const loaded = loadGate(JSON.parse(JSON.stringify(gate)));
  const known = texts[4].slice(0, 90);
  const decision = await loaded.check(known, await retrieve(known));
  expect(decision.evidence[0].id).toBe(4);
  expect(decision).toEqual(await gate.check(known, await retrieve(known)));
  expect(await loaded.check('Who won the cup final?', await retrieve('Who won the cup final?'))).toMatchObject({
    hasEvidence: false,
    evidence: [],
  });
  expect((await loaded.check(known, [])).hasEvidence).toBe(false);
});

test.each([
  ['similarity', true, 3],
  ['distance', false, 3],
  ['similarity', true, 1],
])('refuses the false declaration %s', async (scores, distance, count) => {
  const retrieve = await retrieverOf(texts, { distance, count });
  await expect(calibrateGate({ retrieve, scores, reranker: false })).rejects.toThrow(`declared "${scores}"`);
});

test('knows when it is stale', async () => {
  const retrieve = await retrieverOf(texts.slice(0, 8));
  const gate = await calibrateGate({ retrieve, scores: 'similarity', reranker: false, version: 'v1' });
  expect(await gate.isStale({ retrieve, version: 'v1' })).toBe(false);
  expect(await gate.isStale({ version: 'v2' })).toBe(true);
  expect(await gate.isStale({ retrieve: await retrieverOf(texts) })).toBe(true);
});

test('sets sigma from answerable questions, when there are enough', async () => {
  const retrieve = await retrieverOf(texts);
  const options = {
    retrieve,
    scores: 'similarity',
    reranker: false,
    answerable: texts.map((text) => text.slice(0, 40)),
  };
  const gate = await calibrateGate({ ...options, maxFalseRefusals: 0.2 });
  const decisions = await Promise.all(
    options.answerable.map(async (question) => gate.check(question, await retrieve(question))),
  );
  expect(decisions.filter(({ hasEvidence }) => !hasEvidence)).toHaveLength(4);
  expect(gate.falseRefusalRate).toBeCloseTo(0.2);
  await expect(calibrateGate({ ...options, maxFalseRefusals: 0.01 })).rejects.toThrow(/too few.*99/);
});

test('refuses what is not a saved gate, or is a newer one', () => {
  expect(() => loadGate({})).toThrow('not a saved gate');
  expect(() => loadGate({ format: 2 })).toThrow('upgrade');
});

test('a question in another language gets a warning that names the option, passed or not', async () => {
  const retrieve = await retrieverOf(texts);
  const reranker = { id: DEFAULT_MODELS.reranker, rerank: async (pairs) => pairs.map(() => 0) };
  const options = { retrieve, scores: 'similarity', reranker, answerability: false };
  const gate = await calibrateGate({ ...options, offTopic: BANK.slice(0, 50) });
  const warningsOn = async (question) => (await gate.check(question, await retrieve(question))).warnings;
  expect(await warningsOn('Wie hoch ist die Gebühr für das Parken?')).toEqual([expect.stringContaining('`reranker')]);
  expect(await warningsOn('How high is the fee for parking?')).toEqual([]);
});
