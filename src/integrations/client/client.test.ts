import { readFileSync } from 'node:fs';
import { createRequire, isBuiltin } from 'node:module';
import { join } from 'node:path';
import { inspect } from 'node:util';
import ts from 'typescript';
import { expect, test, vi } from 'vitest';
import { ROOT } from '../../../test/support/command.ts';
import { handbookIndex, heldVerifier, LEAVE, QUESTION, ROW, serve } from '../../../test/support/http-server.ts';
import { createHashingEmbedder, createPipeline, createVerifier, GroundwireError } from '../../index.ts';
import { createClient } from './index.ts';

const until = (check) => vi.waitFor(check, { timeout: 60_000 });
/** A client whose requests go to a function, and nowhere else. */
const answeredBy = (fetch, options) => createClient({ url: 'http://groundwire.test/rag/', fetch, ...options });
const busy = (seconds) =>
  Response.json(
    { error: { code: 'SERVER_BUSY', message: 'Full.' } },
    { status: 503, headers: { 'Retry-After': seconds } },
  );

async function collect(events) {
  const all = [];
  for await (const event of events) all.push(event);
  return all;
}

/** Writes two sentences, then waits to be failed or aborted. */
function stallingGenerator() {
  const generator = {
    id: 'fake',
    generate: () => Promise.reject(new Error('not streamed')),
    async *stream(_, { signal }) {
      generator.signal = signal;
      const stalled = new Promise((_, reject) => {
        generator.fail = reject;
        signal.addEventListener('abort', () => reject(signal.reason));
      });
      stalled.catch(() => {});
      yield { text: `${LEAVE} ${LEAVE} Employees get more when` };
      await stalled;
    },
  };
  return generator;
}

test('it gives what the library gives', async () => {
  const [index, verifier] = [await handbookIndex(), createVerifier({ method: 'lexical' })];
  const pipeline = createPipeline({ index, verifier });
  const client = createClient({ url: (await serve({ index, apiKey: 'sesame' })).url, apiKey: 'sesame' });
  const inputs = Array.from({ length: 30 }, (_, days) => ({ ...ROW, answer: `Employees get ${days} days of leave.` }));
  const [vector] = await createHashingEmbedder().embed([QUESTION], { kind: 'question' });
  const options = { sigma: 1, where: { team: 'staff' }, awaitCalibration: true };

  expect(await client.verify(ROW)).toEqual(await verifier.verify(ROW));
  expect(await client.verifyMany(inputs)).toEqual(await verifier.verifyMany(inputs));
  expect(await client.search({ vector }, options)).toEqual(await pipeline.search({ vector }, options));
  expect(await client.ask(QUESTION)).toEqual(await pipeline.ask(QUESTION));
  expect(await collect(client.stream(QUESTION))).toEqual(await collect(pipeline.stream(QUESTION)));
});

test("the server's errors keep their codes", async () => {
  const { url } = await serve({ index: await handbookIndex(), apiKey: 'sesame' });
  const client = createClient({ url, apiKey: 'sesame' });
  await expect(client.ask(' ')).rejects.toBeInstanceOf(GroundwireError);
  await expect(client.verifyMany([ROW, {}])).rejects.toMatchObject({ code: 'INVALID_INPUT' });
  await expect(client.verify({ ...ROW, context: 'x'.repeat(3e6) })).rejects.toMatchObject({ code: 'LIMIT_EXCEEDED' });
  await expect(collect(client.stream(QUESTION, { collection: 'x' }))).rejects.toMatchObject({ code: 'NOT_FOUND' });
  await expect(createClient({ url }).verify(ROW)).rejects.toMatchObject({ code: 'UNAUTHORIZED' });
});

test("a signal cancels the server's work, and the call rejects with its reason", async () => {
  const verifier = heldVerifier();
  const controller = new AbortController();
  const call = createClient({ url: (await serve({ verifier })).url }).verify(ROW, controller);
  await until(() => expect(verifier.calls).toHaveLength(1));
  controller.abort(new Error('enough'));
  await expect(call).rejects.toThrow('enough');
  await until(() => expect(verifier.calls[0].signal.aborted).toBe(true));
});

test('a sentence arrives while the LLM is still writing, and leaving the loop stops the LLM', async () => {
  const generator = stallingGenerator();
  const client = createClient({ url: (await serve({ index: await handbookIndex(), generator })).url });
  for await (const event of client.stream(QUESTION)) {
    expect(event).toMatchObject({ text: expect.stringContaining(LEAVE), claims: [{ verdict: 'supported' }] });
    break;
  }
  await until(() => expect(generator.signal.aborted).toBe(true));
});

test.each([
  ['MODEL_FAILED', (_, generator) => generator.fail(new Error('out of tokens'))],
  ['SERVER_FAILED', (server) => server.stop(AbortSignal.abort())],
])('a stream that breaks off is %s', async (code, breakOff) => {
  const generator = stallingGenerator();
  const server = await serve({ index: await handbookIndex(), generator });
  const events = createClient({ url: server.url }).stream(QUESTION);
  await events.next();
  await breakOff(server, generator);
  await expect(collect(events)).rejects.toMatchObject({ code });
});

test('a reply that is no result is an error, even with status 200', async () => {
  const text = 'event: text\ndata: {"type":"text","text":"Half","claims":[]}\n\n';
  for (const [body, status] of [
    [text, 200],
    ['{}', 200],
    ['<html>', 200],
    ['<html>', 502],
  ]) {
    const client = answeredBy(async () => new Response(body, { status }));
    await expect(client.verify(ROW)).rejects.toMatchObject({ code: 'SERVER_FAILED' });
    await expect(collect(client.stream(QUESTION))).rejects.toMatchObject({ code: 'SERVER_FAILED' });
  }
});

test('a 503 is retried after Retry-After, three times at most', async () => {
  vi.useFakeTimers();
  try {
    const fetch = vi.fn(async () => busy('2'));
    const refused = expect(answeredBy(fetch).verify(ROW)).rejects.toMatchObject({ code: 'SERVER_BUSY' });
    await vi.advanceTimersByTimeAsync(1999);
    expect(fetch.mock.calls.map(([url]) => url)).toEqual(['http://groundwire.test/rag/v1/verify']);
    await vi.waitFor(() => expect(fetch).toHaveBeenCalledTimes(4), { timeout: 60_000, interval: 50 });
    await refused;
  } finally {
    vi.useRealTimers();
  }
  const replies = [busy('0'), Response.json({ verdict: 'grounded' })];
  expect(await answeredBy(async () => replies.shift()).verify(ROW)).toEqual({ verdict: 'grounded' });
});

test('a signal ends the wait for a retry', async () => {
  const fetch = vi.fn(async () => busy('30'));
  await expect(answeredBy(fetch).verify(ROW, { signal: AbortSignal.timeout(50) })).rejects.toThrow('timeout');
  expect(fetch).toHaveBeenCalledOnce();
});

test("a filter that JSON would widen isn't sent", async () => {
  const fetch = vi.fn();
  for (const where of [{ tenant: undefined }, new Map([['tenant', 'acme']]), null]) {
    await expect(answeredBy(fetch).search(QUESTION, { where })).rejects.toMatchObject({ code: 'INVALID_OPTION' });
  }
  expect(fetch).not.toHaveBeenCalled();
});

test('the key is in no error, and not in the client when printed', async () => {
  const client = answeredBy((_, { headers }) => Promise.reject(new Error(JSON.stringify(headers))), {
    apiKey: 'sesame',
  });
  const errors = await Promise.all(
    [
      async () => client.verify(ROW),
      async () => answeredBy(vi.fn(), { apiKey: 'sesame\nopen' }),
      async () => createClient({ url: 'http://user:sesame@groundwire.test' }),
    ].map((fail) => fail().catch((error) => error)),
  );
  expect(errors.map(({ code }) => code)).toEqual(['SERVER_FAILED', 'INVALID_OPTION', 'INVALID_OPTION']);
  expect(inspect([client, errors], { depth: 10 })).not.toContain('sesame');
});

test("the built client, and all that it imports, has no use of Node's modules or globals", () => {
  const files = new Set([join(ROOT, 'dist/client.js')]);
  for (const file of files) {
    const source = readFileSync(file, 'utf8');
    expect(source).not.toMatch(/\bprocess\.|\bBuffer\b|\bsetImmediate\b/);
    for (const { fileName } of ts.preProcessFile(source, true, true).importedFiles) {
      expect(isBuiltin(fileName), `${file} imports ${fileName}`).toBe(false);
      files.add(createRequire(file).resolve(fileName));
    }
  }
  expect([...files].join()).toContain('eventsource-parser');
});
