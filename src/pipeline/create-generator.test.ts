import { inspect } from 'node:util';
import { createOpenAI } from '@ai-sdk/openai';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { chat, failing, fakeLlm, json } from '../../test/support/fake-llm.ts';
import { baseUrlOf } from '../models/hosted/service.ts';
import { createGenerator } from './create-generator.ts';

const request = { question: 'How long?', evidence: [{ documentId: 'a', text: 'It takes 14 days.' }] };
const KEY = 'hunter2-very-secret';
afterEach(() => vi.unstubAllEnvs());

async function joined(generator, options) {
  const parts = [];
  for await (const part of generator.stream(request, options)) parts.push(part);
  return { ...parts.at(-1), text: parts.map(({ text }) => text).join('') };
}

describe.each([
  ['whole', (generator, options) => generator.generate(request, options)],
  ['streamed', joined],
])('a %s reply', (_, run) => {
  async function ask(replies, options, call) {
    const server = await fakeLlm(...replies);
    const generator = createGenerator('openai:m', { baseUrl: server.url, apiKey: KEY, ...options });
    return { ...server, outcome: await run(generator, call).catch((error) => error) };
  }

  test('comes from chat completions, with its log-probabilities', async () => {
    const { outcome, requests } = await ask([
      chat('14 days.', { tokens: [{ token: '14', logprob: -0.5, top_logprobs: [] }] }),
    ]);
    expect(outcome).toEqual({ text: '14 days.', logprobs: [-0.5], truncated: false });
    expect(requests).toMatchObject([
      {
        path: '/v1/chat/completions',
        headers: { authorization: `Bearer ${KEY}` },
        body: { model: 'm', temperature: 0.1 },
      },
    ]);
  });

  test.each([
    ['a rate limit', failing(429, 'Slow down')],
    ["a server's error", failing(503, 'Busy')],
    ['an empty reply', chat(' ')],
    ['a refusal of log-probabilities', failing(400, 'logprobs is not supported')],
  ])('is asked for again after %s', async (_, fault) => {
    expect((await ask([fault, chat('14 days.')])).outcome.text).toBe('14 days.');
  });

  test.each([
    [failing(401, `Incorrect key ${KEY.slice(0, 9)}…`), 'MODEL_UNAVAILABLE', /refused the key.*OPENAI_API_KEY/, 1],
    [failing(404, 'No such model'), 'MODEL_UNAVAILABLE', /not found/, 1],
    [failing(429, `Slow down, ${KEY}`), 'MODEL_FAILED', /rate-limited/, 3],
    [failing(400, `Bad header ${KEY}`), 'MODEL_FAILED', /HTTP 400/, 1],
    [chat(''), 'MODEL_FAILED', /empty reply/, 2],
    [chat('', { finish: 'length' }), 'MODEL_FAILED', /token limit/, 1],
    [chat('It is', { finish: 'content_filter' }), 'MODEL_FAILED', /content filter/, 1],
  ])('that keeps failing is a clear error without the key (%#)', async (fault, code, message, tries) => {
    const { outcome, requests } = await ask([fault]);
    expect(outcome).toMatchObject({ name: 'GroundwireError', code, message: expect.stringMatching(message) });
    expect(inspect(outcome, { depth: null })).not.toContain('hunter2');
    expect(requests).toHaveLength(tries);
  });

  test('says when the token limit stopped it', async () => {
    expect((await ask([chat('It is', { finish: 'length' })])).outcome.truncated).toBe(true);
  });

  test('that never comes times out, or is aborted with the reason', async () => {
    expect((await ask([() => {}], { timeoutMs: 50 })).outcome.message).toMatch(/didn't reply within 0.05 s/);
    const stop = new AbortController();
    expect((await ask([() => stop.abort('enough')], {}, { signal: stop.signal })).outcome).toBe('enough');
  });

  test('from a server that has gone names its address', async () => {
    const { url, close } = await fakeLlm();
    close();
    await expect(run(createGenerator('ollama:m', { baseUrl: url, maxRetries: 0 }))).rejects.toMatchObject({
      code: 'MODEL_UNAVAILABLE',
      message: expect.stringContaining(url),
    });
  });

  test('may come from any AI SDK model', async () => {
    const { url } = await fakeLlm(chat('14 days.'));
    const generator = createGenerator(createOpenAI({ baseURL: url, apiKey: KEY }).chat('m'));
    expect((await run(generator)).text).toBe('14 days.');
  });
});

test.each([
  ['ends early', (response) => response.end()],
  ['is reset', (response) => response.destroy()],
])('a stream that %s is an error', async (_, end) => {
  const { url } = await fakeLlm(chat('It takes 14 days. But', { finish: null, end }));
  await expect(joined(createGenerator('openai:m', { baseUrl: url, maxRetries: 0 }))).rejects.toThrow('cut short');
});

test("the providers' variables are honoured, and a key goes only to its own provider", async () => {
  const message = { type: 'message', content: [{ type: 'text', text: 'Hi' }], stop_reason: 'end_turn' };
  const server = await fakeLlm(json({ ...message, usage: { input_tokens: 1, output_tokens: 1 } }), chat('Hi'));
  for (const name of ['ANTHROPIC_BASE_URL', 'OPENAI_BASE_URL', 'OLLAMA_HOST']) vi.stubEnv(name, server.url);
  vi.stubEnv('ANTHROPIC_API_KEY', 'for-anthropic');
  vi.stubEnv('OPENAI_API_KEY', 'for-openai');
  for (const name of ['anthropic', 'openai:m', 'ollama:m:1b']) await createGenerator(name).generate(request);
  expect(server.requests).toMatchObject([
    { path: '/v1/messages', headers: { 'x-api-key': 'for-anthropic' }, body: { model: 'claude-haiku-4-5-20251001' } },
    { headers: { authorization: 'Bearer for-openai' } },
    { headers: { authorization: 'Bearer none' }, body: { model: 'm:1b' } },
  ]);
});

test('bad settings are refused before any request', () => {
  vi.stubEnv('OPENAI_API_KEY', '');
  vi.stubEnv('OPENAI_BASE_URL', '');
  expect(() => createGenerator('openai:m')).toThrow('set OPENAI_API_KEY');
  expect(() => createGenerator('gpt-4o')).toThrow('openai:MODEL');
  expect(() => createGenerator('echo', { temperature: -1 })).toThrow('temperature');
  expect(() => createGenerator('openai:m', { baseUrl: 'https://me:secret@llm.invalid' })).toThrow(/^(?!.*secret)/);
});

test.each([
  ['box', 'http://box:11434/v1'],
  ['box:8080', 'http://box:8080/v1'],
  [':8080', 'http://localhost:8080/v1'],
  ['https://box/ollama/', 'https://box/ollama/v1'],
])("Ollama's address %s is read as %s", (address, url) => expect(baseUrlOf('ollama', address)).toBe(url));
