import { once } from 'node:events';
import { connect } from 'node:net';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { folderWith, ROOT } from '../../../test/support/command.ts';
import { heldVerifier, LEAVE, QUESTION, ROW, serve } from '../../../test/support/http-server.ts';
import { createEmbedder, openIndex } from '../../index.ts';

const until = (check) => vi.waitFor(check, { timeout: 60_000 });
const untilMetric = (get, line) => until(async () => expect((await get('/metrics')).body).toContain(`${line}\n`));
const patience = new AbortController().signal;

test('it is alive before it is ready, and holds requests until then', async () => {
  const { get, post, ready } = await serve({ isReady: false });
  const early = post('/v1/verify', ROW);
  await untilMetric(get, 'groundwire_requests_waiting 1');
  expect((await get('/health')).status).toBe(200);
  expect(await get('/ready')).toMatchObject({ status: 503, body: { status: 'starting' } });
  ready();
  expect((await early).status).toBe(200);
  expect((await get('/ready')).status).toBe(200);
});

test('a full queue gets 503 with Retry-After, while health still answers', async () => {
  const verifier = heldVerifier();
  const { get, post } = await serve({ verifier, concurrency: 1, maxQueue: 1 });
  const taken = [post('/v1/verify', ROW), post('/v1/verify', ROW)];
  await until(() => expect(verifier.calls).toHaveLength(1));
  await untilMetric(get, 'groundwire_requests_waiting 1');
  expect(await post('/v1/verify', { id: 'late', ...ROW })).toMatchObject({
    status: 503,
    headers: { 'retry-after': '1' },
    body: { id: 'late', error: { code: 'SERVER_BUSY' } },
  });
  expect((await get('/health')).status).toBe(200);
  for (const turn of [0, 1]) await until(() => verifier.calls[turn].release());
  expect((await Promise.all(taken)).map(({ status }) => status)).toEqual([200, 200]);
});

test('a client that leaves cancels its work, or gives up its place in the queue', async () => {
  const verifier = heldVerifier();
  const { get, post, log } = await serve({ verifier, concurrency: 1, maxQueue: 1 });
  const [running, waiting] = [new AbortController(), new AbortController()];
  post('/v1/verify', { ...ROW, question: 'running' }, running).catch(() => {});
  await until(() => expect(verifier.calls).toHaveLength(1));
  post('/v1/verify', { ...ROW, question: 'waiting' }, waiting).catch(() => {});
  await untilMetric(get, 'groundwire_requests_waiting 1');

  waiting.abort();
  await untilMetric(get, 'groundwire_requests_waiting 0');
  const next = post('/v1/verify', { ...ROW, question: 'next' });
  running.abort();
  await until(() => verifier.calls[1].release());
  expect((await next).status).toBe(200);
  expect(verifier.calls.map(({ input, signal }) => [input.question, signal.aborted])).toEqual([
    ['running', true],
    ['next', false],
  ]);
  await untilMetric(get, 'groundwire_requests_total{route="/v1/verify",status="499"} 2');
  expect(log).toEqual([]);
});

test('stopping finishes what is running and queued, and waits for no idle connection', async () => {
  const verifier = heldVerifier();
  const { url, get, post, stop } = await serve({ verifier, concurrency: 1 });
  await once(connect(new URL(url).port, '127.0.0.1'), 'connect');
  const taken = [post('/v1/verify', ROW), post('/v1/verify', ROW)];
  await until(() => expect(verifier.calls).toHaveLength(1));
  await untilMetric(get, 'groundwire_requests_waiting 1');

  const stopped = stop(patience);
  await expect(post('/v1/verify', ROW)).rejects.toThrow('ECONNREFUSED');
  for (const turn of [0, 1]) await until(() => verifier.calls[turn].release());
  expect((await Promise.all(taken)).map(({ body }) => body.verdict)).toEqual(['ungrounded', 'ungrounded']);
  await stopped;
});

test('when patience runs out, stopping cancels the work', async () => {
  const verifier = heldVerifier();
  const { post, stop } = await serve({ verifier });
  const cut = expect(post('/v1/verify', ROW)).rejects.toThrow('socket hang up');
  await until(() => expect(verifier.calls).toHaveLength(1));
  const impatience = new AbortController();
  const stopped = stop(impatience.signal);
  impatience.abort();
  await Promise.all([stopped, cut]);
  expect(verifier.calls[0].signal.aborted).toBe(true);
});

test('a dead inference worker is replaced for the next request', async () => {
  vi.stubEnv('GROUNDWIRE_CACHE', folderWith());
  const workers = [];
  process.on('worker', (worker) => workers.push(worker));
  const embedder = createEmbedder({ model: join(ROOT, 'test/fixtures/checkpoints/bert-bfloat16') });
  const index = await openIndex({ embedder, reranker: false, gate: 'off' });
  await index.add([{ id: 'leave', text: LEAVE }]);
  const { post } = await serve({ index });
  const before = await post('/v1/search', { text: QUESTION });
  expect(before.body.evidence).toHaveLength(1);

  await workers[0].terminate();
  expect((await post('/v1/search', { text: QUESTION })).body).toEqual(before.body);
  expect(workers).toHaveLength(2);
  await index.close();
});

test('a port in use is a clear error', async () => {
  const port = Number(new URL((await serve()).url).port);
  await expect(serve({ port })).rejects.toThrow(/in use.*--port/);
});
