import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { folderWith } from '../../../test/support/command.ts';
import { failing, fakeLlm, json } from '../../../test/support/fake-llm.ts';
import { openIndex } from '../../collection/open-index.ts';
import { createEmbedder } from '../embedder.ts';

afterEach(() => vi.unstubAllEnvs());

/** Gives each text the vector (1, its length). */
const lengths = (response, { body }) =>
  json({ data: body.input.map((text) => ({ embedding: [1, text.length] })) })(response);

test('texts go in batches within the limits, and come back in order as unit vectors', async () => {
  const { url, requests } = await fakeLlm(failing(429, 'Slow down'), lengths);
  const texts = [...Array.from({ length: 300 }, (_, i) => 'x'.repeat(i + 1)), ...Array(40).fill('语'.repeat(5000))];
  const onTruncated = vi.fn();
  const vectors = await createEmbedder({ model: 'openai:e', baseUrl: url }).embed(texts, {
    kind: 'passage',
    onTruncated,
  });
  expect(vectors.slice(0, 300).map(([one, length]) => Math.round(length / one))).toEqual(
    texts.slice(0, 300).map(({ length }) => length),
  );
  expect(Math.hypot(...vectors[339])).toBeCloseTo(1);
  expect(onTruncated).toHaveBeenCalledTimes(40);
  for (const { body } of requests) {
    expect(body.input.length).toBeLessThanOrEqual(128);
    expect(Buffer.byteLength(body.input.join(''))).toBeLessThanOrEqual(100_000);
    expect(body.input.every((text) => Buffer.byteLength(text) <= 8192)).toBe(true);
  }
});

test.each([
  ['by a variable', false, 'Bearer mine'],
  ['by the index, which then gets no key', true, 'Bearer none'],
])('an index reopens with its hosted embedder, at an address given %s', async (_, isStored, authorization) => {
  const { url, requests } = await fakeLlm(lengths);
  vi.stubEnv('OPENAI_API_KEY', 'mine');
  vi.stubEnv('OPENAI_BASE_URL', isStored ? `${url}/elsewhere` : url);
  const path = join(folderWith(), 'index.db');
  const embedder = isStored ? createEmbedder({ model: 'openai:e', baseUrl: url }) : 'openai:e';
  const made = await openIndex({ path, embedder });
  await made.add([{ id: 'a', text: 'Staff get leave.' }]);
  await made.close();

  const index = await openIndex({ path, reranker: false });
  expect((await index.search('Leave?', { gate: 'off' })).evidence[0].documentId).toBe('a');
  await index.close();
  expect(requests.at(-1)).toMatchObject({ path: '/v1/embeddings', headers: { authorization }, body: { model: 'e' } });
});

test('Anthropic has no embedder', () => {
  expect(() => createEmbedder({ model: 'anthropic:e' })).toThrow('openai:MODEL or ollama:MODEL');
});
