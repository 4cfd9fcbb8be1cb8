// The threads run from dist/.
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Worker } from 'node:worker_threads';
import { expect, onTestFinished, test, vi } from 'vitest';
import { LEAVE, ROW, serve } from '../../../test/support/http-server.ts';
import type { CallOptions, Progress } from '../../core/call.ts';
import { createVerifier, type VerifierOptions } from '../../pipeline/create-verifier.ts';
import { markExcerpts } from '../../verify/input.ts';
import { parseBody } from '../schemas/body.ts';
import { startTextThreads } from './text-threads.ts';

const sentences = (count: number, verb: string): string[] =>
  Array.from({ length: count }, (_, n) => `Team ${n} ${verb} ${n % 97} days of leave.`);
/** Far more text work than any test waits for. */
const HUGE = { answer: sentences(5000, 'takes').join(' '), context: sentences(60_000, 'gets').join(' ') };
const PARAPHRASE = { answer: 'Staff have four weeks off.', context: [{ id: 'leave', text: LEAVE }] };

function watchThreads(): Worker[] {
  const threads: Worker[] = [];
  const add = (thread: Worker): unknown => threads.push(thread);
  process.on('worker', add);
  onTestFinished(() => void process.off('worker', add));
  return threads;
}

test.each<VerifierOptions>([{ method: 'lexical' }, { method: 'claims' }, { method: 'cgs' }])(
  "with %j, a thread gives the library's results and errors, and the models run outside it",
  async (options) => {
    const limited = { ...options, limits: { maxAnswerLength: 100 } };
    const { verifier } = startTextThreads(limited);
    // Too long for CGS's embedder, and not for its entailer.
    const input = { ...PARAPHRASE, context: [...PARAPHRASE.context, 'so '.repeat(300)], logprobs: [-0.5] };
    const [inThread, inLibrary] = [new Set<string>(), new Set<string>()];
    const noting = (tasks: Set<string>): CallOptions => ({
      onProgress: ({ task, isSetup }) => isSetup || tasks.add(task),
    });
    const library = createVerifier(limited);
    expect(await verifier.verify(input, noting(inThread))).toEqual(await library.verify(input, noting(inLibrary)));
    // Only a model on this thread can report its progress.
    expect(inThread.add('Checking answers')).toEqual(inLibrary);
    expect(verifier.config).toEqual(library.config);
    await expect(verifier.verify(HUGE)).rejects.toMatchObject({ name: 'GroundwireError', code: 'LIMIT_EXCEEDED' });
  },
);

test("a judge decides a thread's doubtful claims", async () => {
  const text = JSON.stringify([{ claim: 1, quotes: [LEAVE], verdict: 'supported' }]);
  const judge = { id: 'judge', complete: async () => ({ text }) };
  const { verifier } = startTextThreads({ method: 'lexical', judge, judgeBand: [0, 1] });
  expect((await verifier.verify(PARAPHRASE)).claims).toMatchObject([{ verdict: 'supported', decidedBy: 'judge' }]);
});

test("a model's failure keeps its code, and ask's own quotation needs no model", async () => {
  const { verifier } = startTextThreads({ entailer: '/no/such/folder' });
  const quoted = { answer: '# Contractors\n\nNo leave.', context: ['No leave. But see below.'] };
  markExcerpts(quoted.context, { answer: quoted.answer, excerpts: [{ passage: 0, start: 0, end: 9, at: 15 }] });
  expect((await verifier.verify(quoted)).verdict).toBe('grounded');
  await expect(verifier.verify(PARAPHRASE)).rejects.toMatchObject({ code: 'MODEL_UNAVAILABLE' });
});

test('when a client leaves, the model stops after its batch', async () => {
  const { verifier } = startTextThreads({});
  const client = new AbortController();
  const batches: Progress[] = [];
  const onProgress = (progress: Progress): void => {
    if (!progress.isSetup && batches.push(progress)) client.abort('left');
  };
  const input = { answer: sentences(300, 'takes').join(' '), context: LEAVE };
  await expect(verifier.verify(input, { signal: client.signal, onProgress })).rejects.toBe('left');
  expect(batches.map(({ done, total }) => done < total)).toEqual([true]);
  expect((await verifier.verify(ROW)).verdict).toBe('ungrounded');
});

test('the server answers during a huge verification, whose thread ends when its client leaves', async () => {
  const threads = watchThreads();
  const { verifier } = startTextThreads({ method: 'lexical' });
  const { get, post, log } = await serve({ verifier, concurrency: 2, maxBodyBytes: 2 ** 22 });
  await post('/v1/verify', ROW);
  const client = new AbortController();
  let isOver = false;
  const end = (): void => {
    isOver = true;
  };
  const huge = post('/v1/verify', HUGE, { signal: client.signal }).then(end, end);
  const isRunning = (count: number) => async () =>
    expect((await get('/metrics')).body).toContain(`groundwire_requests_running ${count}`);
  await vi.waitFor(isRunning(1), { timeout: 60_000 });

  expect((await get('/health')).status).toBe(200);
  expect((await post('/v1/verify', ROW)).body.verdict).toBe('ungrounded');
  expect(isOver).toBe(false);

  client.abort();
  await Promise.all([huge, once(threads[0]!, 'exit')]);
  await vi.waitFor(isRunning(0), { timeout: 60_000 });
  expect((await post('/v1/verify', ROW)).status).toBe(200);
  expect([threads.length, log]).toEqual([2, []]);
});

test('a thread that dies fails its own request, and is replaced', async () => {
  const threads = watchThreads();
  const { verifier } = startTextThreads({ method: 'lexical' });
  const failing = expect(verifier.verify(HUGE)).rejects.toMatchObject({ name: 'ThreadStopped' });
  await sleep(0);
  await Promise.all([threads[0]!.terminate(), failing]);
  expect((await verifier.verify(ROW)).verdict).toBe('ungrounded');
});

test('only a large body is parsed on a thread, and with the same outcome', async () => {
  const threads = watchThreads();
  const { readBody } = startTextThreads({ method: 'lexical' });
  const good = JSON.stringify({ id: 7, ...ROW });
  for (const padding of [0, 100_000]) {
    for (const text of [good, good.slice(1), '{"id": 7, "answer": 1}']) {
      const bytes = Buffer.from(text + ' '.repeat(padding));
      expect(await readBody('verify', bytes, new AbortController().signal)).toEqual(parseBody('verify', bytes));
    }
    await sleep(0);
    expect(threads).toHaveLength(padding ? 1 : 0);
  }
});
