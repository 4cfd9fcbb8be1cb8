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

const TEXTS = Array.from({ length: 100 }, (_, i) => 'x'.repeat(i + 1));
const lengthsOf = async (embedder, texts, options) =>
  (await embedder.embed(texts, { kind: 'passage', ...options })).map(([one, length]) => Math.round(length / one));

test.each([
  [32, 413],
  [10, 400],
])('a server that takes %i texts gets smaller batches from its first HTTP %i on', async (limit, status) => {
  const { url, requests } = await fakeLlm((response, request) =>
    (request.body.input.length > limit ? json({ message: 'Too many' }, status) : lengths)(response, request),
  );
  const embedder = createEmbedder({ model: 'openai:e', baseUrl: url });
  expect(await lengthsOf(embedder, TEXTS)).toEqual(TEXTS.map(({ length }) => length));
  requests.length = 0;
  await lengthsOf(embedder, TEXTS);
  await lengthsOf(createEmbedder({ model: 'openai:e', baseUrl: url, batchSize: limit }), TEXTS);
  expect(Math.max(...requests.map(({ body }) => body.input.length))).toBe(limit);
});

test("a text that is refused gives the server's reason, and leaves the batches as they were", async () => {
  const { url, requests } = await fakeLlm((response, request) =>
    (request.body.input.includes('bad') ? json({ message: 'Not that one' }, 422) : lengths)(response, request),
  );
  const embedder = createEmbedder({ model: 'openai:e', baseUrl: url });
  await expect(lengthsOf(embedder, [...TEXTS, 'bad'])).rejects.toThrow('Not that one');
  await lengthsOf(embedder, TEXTS);
  expect(requests.at(-1).body.input).toEqual(TEXTS);
});

test('vectors go by their `index`, and none may be missing', async () => {
  const { url } = await fakeLlm(json({ data: [1, 0].map((index) => ({ index, embedding: [1, index + 1] })) }));
  const embedder = createEmbedder({ model: 'openai:e', baseUrl: url });
  expect(await lengthsOf(embedder, ['x', 'xx'])).toEqual([1, 2]);
  await expect(lengthsOf(embedder, ['x', 'xx', 'xxx'])).rejects.toThrow('2 vectors for 3 texts');
});

test('the texts that Ollama cuts are reported', async () => {
  const { url } = await fakeLlm((response, request) => {
    if (request.path === '/v1/embeddings') return lengths(response, request);
    const isRefused = request.body.truncate === false && request.body.input.length > 1000;
    json({ error: 'the input length exceeds the context length' }, isRefused ? 400 : 200)(response);
  });
  const onTruncated = vi.fn();
  const texts = [10, 2000, 900, 9000].map((length) => 'x'.repeat(length));
  await lengthsOf(createEmbedder({ model: 'ollama:e', baseUrl: url }), texts, { onTruncated });
  expect(onTruncated.mock.calls).toEqual([[1], [3]]);
});

test('Anthropic has no embedder', () => {
  expect(() => createEmbedder({ model: 'anthropic:e' })).toThrow('openai:MODEL or ollama:MODEL');
});
