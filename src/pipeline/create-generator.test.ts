import { inspect } from 'node:util';
import { createOpenAI } from '@ai-sdk/openai';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { chat, failing, fakeLlm, json } from '../../test/support/fake-llm.ts';
import { handbookIndex, LEAVE, QUESTION } from '../../test/support/http-server.ts';
import { baseUrlOf } from '../models/hosted/service.ts';
import { createPipeline } from './ask.ts';
import { createGenerator } from './create-generator.ts';
import { createVerifier } from './create-verifier.ts';

const request = { question: 'How long?', evidence: [{ documentId: 'a', text: 'It takes 14 days.' }] };
const KEY = 'hunter2-very-secret';
afterEach(() => vi.unstubAllEnvs());

const limited = (headers) => (response) => response.writeHead(429, headers).end('Slow down');
const tokensOf = (logprob, ...texts) => texts.map((token) => ({ token, logprob, top_logprobs: [] }));

/** An AI SDK model that thinks, and then says "14 days." */
function modelOf(specificationVersion, finishReason, calls = []) {
  return {
    ...{ specificationVersion, provider: 'own', modelId: 'm' },
    async doGenerate(call) {
      calls.push(call);
      const content = [
        { type: 'reasoning', text: 'Hmm.' },
        { type: 'text', text: '14 days.' },
      ];
      return { content, finishReason };
    },
    async doStream(call) {
      calls.push(call);
      const parts = [
        { type: 'reasoning-delta', delta: 'Hmm.' },
        { type: 'text-delta', delta: '14 days.' },
        { type: 'finish', finishReason },
      ];
      return { stream: ReadableStream.from(parts) };
    },
  };
}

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
  ])('is asked for again after %s', async (_, fault) => {
    expect((await ask([fault, chat('14 days.')])).outcome.text).toBe('14 days.');
  });

  test.each([
    [failing(401, `Incorrect key ${KEY.slice(0, 9)}…`), 'MODEL_UNAVAILABLE', /refused the key.*OPENAI_API_KEY/, 1],
    [failing(404, 'No such model'), 'MODEL_UNAVAILABLE', /not found/, 1],
    [failing(429, `Slow down, ${KEY}`), 'MODEL_FAILED', /rate-limited/, 3],
    [failing(400, `Bad header ${KEY}`), 'MODEL_FAILED', /HTTP 400/, 1],
    [chat(''), 'MODEL_FAILED', /empty reply/, 2],
    [chat('', { finish: 'length' }), 'MODEL_FAILED', /token limit/, 2],
    [chat('<think>It is', { finish: 'length' }), 'MODEL_FAILED', /token limit/, 2],
    [failing(403, `${KEY.slice(0, 9)}*** has no access to m`), 'MODEL_UNAVAILABLE', /has no access to m/, 1],
    [json({ error: { message: 'No', code: 'insufficient_quota' } }, 429), 'MODEL_UNAVAILABLE', /out of credit/, 1],
    [json({ detail: `No such region for ${KEY}` }, 422), 'MODEL_FAILED', /No such region/, 1],
    [failing(400, 'logprobs, temperature and reasoning are all wrong'), 'MODEL_FAILED', /all wrong/, 3],
    [limited({ 'retry-after': '3600' }), 'MODEL_FAILED', /rate-limited/, 1],
    [chat('It is', { finish: 'content_filter' }), 'MODEL_FAILED', /content filter/, 1],
  ])('that keeps failing is a clear error without the key (%#)', async (fault, code, message, tries) => {
    const { outcome, requests } = await ask([fault]);
    expect(outcome).toMatchObject({ name: 'GroundwireError', code, message: expect.stringMatching(message) });
    expect(inspect(outcome, { depth: null })).not.toContain('hunter2');
    expect(requests).toHaveLength(tries);
  });

  test.each([
    ['logprobs', failing(400, 'logprobs is not supported')],
    ['logprobs', failing(403, 'You are not allowed to request logprobs from this model')],
    // Gemini's, and Mistral's.
    ['logprobs', json([{ error: { message: 'Invalid JSON payload received. Unknown name "logprobs"' } }], 400)],
    ['logprobs', json({ message: { detail: [{ type: 'extra_forbidden', loc: ['body', 'logprobs'] }] } }, 422)],
    ['max_tokens', failing(400, "'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.")],
    ['temperature', failing(400, "Unsupported value: 'temperature' does not support 0.1 with this model.")],
  ])('does without %s from the first objection on (%#)', async (field, objection) => {
    const { url, requests } = await fakeLlm((response, sent) =>
      (field in sent.body ? objection : chat('14 days.'))(response, sent),
    );
    const generator = createGenerator('openai:prod-chat', { baseUrl: url });
    expect(await Promise.all([run(generator), run(generator)])).toMatchObject(Array(2).fill({ text: '14 days.' }));
    requests.length = 0;
    await run(generator);
    expect(requests.map(({ body }) => body.max_tokens ?? body.max_completion_tokens)).toEqual([1024]);
  });

  test('is without the thoughts, and their log-probabilities', async () => {
    const tokens = [...tokensOf(-3, '<think>', '14 days.', '?', '</think>', '\n\n'), ...tokensOf(-0.1, '14', ' days.')];
    for (const content of ['<think>14 days.?</think>\n\n14 days.', '14 days.']) {
      const { outcome } = await ask([chat(content, { tokens })]);
      expect(outcome).toMatchObject({ text: '14 days.', logprobs: [-0.1, -0.1] });
    }
  });

  test("gets more room after thoughts have used it up, unless the limit is the user's", async () => {
    const replies = [chat('', { finish: 'length' }), chat('14 days.')];
    const { outcome, requests } = await ask(replies);
    expect([outcome.text, ...requests.map(({ body }) => body.max_tokens)]).toEqual(['14 days.', 1024, 16_384]);
    expect((await ask(replies, { maxTokens: 1024 })).outcome.message).toContain('token limit');
  });

  test('from Ollama is asked for without thinking, unless the user or an old server says otherwise', async () => {
    const effortsOf = async (model, options, ...faults) => {
      const { url, requests } = await fakeLlm(...faults, chat('14 days.'));
      await run(createGenerator(model, { baseUrl: url, ...options }));
      return requests.map(({ body }) => body.reasoning_effort);
    };
    expect(await effortsOf('ollama:qwen3')).toEqual(['none']);
    expect(await effortsOf('ollama:qwen3', { reasoningEffort: 'low' })).toEqual(['low']);
    expect(await effortsOf('ollama:qwen3', {}, failing(400, 'invalid think value'))).toEqual(['none', undefined]);
    expect(await effortsOf('openai:m')).toEqual([undefined]);
  });

  test('is waited for as long as the server asks, outside the time limit', async () => {
    const { outcome } = await ask([limited({ 'retry-after': '2.1' }), chat('14 days.')], { timeoutMs: 2000 });
    expect(outcome.text).toBe('14 days.');
  });

  test.each([
    ['v2', 'length'],
    ['v3', { unified: 'length', raw: 'MAX_TOKENS' }],
    ['v4', { unified: 'length', raw: 'MAX_TOKENS' }],
  ])('may come from a model of specification %s', async (version, finishReason) => {
    const calls = [];
    const reasoningEffort = version === 'v4' ? 'low' : undefined;
    const generator = createGenerator(modelOf(version, finishReason, calls), { reasoningEffort });
    expect(await run(generator)).toEqual({ text: '14 days.', truncated: true });
    const user = { role: 'user', content: [{ type: 'text', text: expect.stringContaining('How long?') }] };
    expect(calls).toMatchObject([{ prompt: [{ role: 'system' }, user], reasoning: reasoningEffort }]);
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

test('a rewritten question has no thoughts in it', async () => {
  const { url } = await fakeLlm(chat('They mean leave.\n</think>\n\nHow long is leave?'));
  expect(await createGenerator('openai:m', { baseUrl: url }).rewrite('How long?', [])).toBe('How long is leave?');
});

test('a pipeline asks for log-probabilities only for CGS', async () => {
  const { url, requests } = await fakeLlm(chat(LEAVE, { tokens: tokensOf(-1, LEAVE) }));
  const entailer = {
    id: 'planted',
    entail: async (pairs) => pairs.map(() => ({ entailment: 1, neutral: 0, contradiction: 0 })),
  };
  const parts = { index: await handbookIndex(), generator: createGenerator('openai:m', { baseUrl: url }) };
  for (const options of [{ method: 'lexical' }, { method: 'cgs', embedder: 'hashing', entailer }])
    await createPipeline({ ...parts, verifier: createVerifier(options) }).ask(QUESTION, { gate: 'off' });
  expect(requests.map(({ body }) => body.logprobs)).toEqual([undefined, true]);
});

test.each([
  ['is refused if it overflows', json({ error: 'the input length exceeds the context length' }, 400), 'LIMIT_EXCEEDED'],
  ['is answered if it fits', json({ done: true }), '14 days.'],
  ['is answered behind a proxy that has only /v1', failing(404, 'No route'), '14 days.'],
])('a long prompt to Ollama %s', async (_, reply, expected) => {
  const { url, requests } = await fakeLlm(reply, chat('14 days.'));
  const long = { ...request, evidence: Array(200).fill(request.evidence[0]) };
  const outcome = await createGenerator('ollama:m', { baseUrl: url })
    .generate(long)
    .catch((error) => error);
  expect(outcome.code ?? outcome.text).toBe(expected);
  expect(requests[0]).toMatchObject({ path: '/api/chat', body: { model: 'm', truncate: false } });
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
  expect(() => createGenerator(modelOf('v1'))).toThrow('v2, v3, v4');
  expect(() => createGenerator(modelOf('v3'), { reasoningEffort: 'low' })).toThrow('With a reasoning effort');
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
