import { AsyncLocalStorage } from 'node:async_hooks';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import {
  failingAfter,
  heldVerifier,
  MADE_UP,
  MONTHLY,
  memoryLog,
  OFF_TOPIC,
  planIndex,
  QUESTION,
  verifier,
} from '../../../test/support/adapters.ts';
import { createPipeline } from '../ask.ts';

const mixed = `${MONTHLY} ${MADE_UP}`;
const chunks = mixed.match(/.{1,9}/g);
const generator = {
  id: 'planted',
  generate: async () => ({ text: mixed }),
  stream: () => chunks.map((text) => ({ text })),
};
const observe = { onUngrounded: 'observe' };
const pipelineWith = async (options) => createPipeline({ index: await planIndex(), generator, verifier, ...options });

describe('an observed answer', () => {
  test('comes before its check begins, which outlives an abort', async () => {
    const [verify, onVerdict, controller] = [vi.fn(verifier.verify), vi.fn(), new AbortController()];
    const pipeline = await pipelineWith({ verifier: { verify }, onVerdict });
    const result = await pipeline.ask(QUESTION, { ...observe, signal: controller.signal });
    expect(result).toMatchObject({ status: 'unverified', answer: mixed, verification: null, citations: [] });
    expect(verify).not.toHaveBeenCalled();
    controller.abort();
    expect(await pipeline.flush()).toEqual({ checked: 1, failed: 0, shed: 0 });
    const [[verdict]] = onVerdict.mock.calls;
    expect(verdict).toMatchObject({ status: 'flagged', question: QUESTION, answer: mixed, policy: 'observe' });
    expect(verdict.context[0]).toEqual({ id: 'monthly', text: MONTHLY });
    expect(verdict.milliseconds).toBeGreaterThan(0);
  });

  test("streams in the LLM's own chunks", async () => {
    const events = [];
    for await (const event of (await pipelineWith()).stream(QUESTION, observe)) events.push(event);
    expect(events.pop().result.answer).toBe(mixed);
    expect(events).toMatchObject(chunks.map((text, place) => ({ text, start: 9 * place })));
  });

  test('is logged as unverified when its check fails', async () => {
    const [log, onError] = [memoryLog(), vi.fn()];
    const pipeline = await pipelineWith({ verifier: failingAfter(0), log, onError });
    expect((await pipeline.ask(QUESTION, observe)).answer).toBe(mixed);
    expect(await pipeline.flush()).toEqual({ checked: 0, failed: 1, shed: 0 });
    expect(log.rows).toMatchObject([{ status: 'unverified', answer: mixed, verification: null }]);
    expect(onError.mock.calls).toMatchObject([[{ message: 'out of memory' }]]);
  });

  test('survives callbacks that throw, of which the first is printed', async () => {
    const printed = vi.spyOn(console, 'warn').mockImplementation(() => {});
    onTestFinished(() => printed.mockRestore());
    const fail = () => Promise.reject(new Error('broken callback'));
    const pipeline = await pipelineWith({ onVerdict: fail, onError: fail });
    for (const _ of [1, 2]) await pipeline.ask(QUESTION, observe);
    expect((await pipeline.flush()).checked).toBe(2);
    expect(printed.mock.calls).toEqual([[expect.stringContaining('broken callback')]]);
  });

  test('is shed and counted when the queue is full, and each check runs in its own async context', async () => {
    const [held, onError, request, seen] = [heldVerifier(), vi.fn(), new AsyncLocalStorage(), []];
    const onVerdict = () => void seen.push(request.getStore());
    const pipeline = await pipelineWith({ verifier: held, maxQueue: 6, onError, onVerdict });
    for (let id = 0; id < 8; id++) await request.run(id, () => pipeline.ask(QUESTION, observe));
    await vi.waitFor(() => expect(held.verify).toHaveBeenCalledTimes(4));
    held.release();
    expect(await pipeline.flush()).toEqual({ checked: 6, failed: 0, shed: 2 });
    expect(seen.sort()).toEqual([0, 1, 2, 3, 4, 5]);
    expect(onError.mock.calls.map(([{ code }]) => code)).toEqual(['LIMIT_EXCEEDED', 'LIMIT_EXCEEDED']);
    await pipeline.ask(QUESTION, observe);
    expect((await pipeline.flush()).checked).toBe(7);
  });
});

describe('the log', () => {
  test.each([
    ['observe', 'flagged'],
    ['redact', 'redacted'],
    ['withhold', 'withheld'],
  ])('with %s, gets the draft and the refusal, and no small talk', async (onUngrounded, status) => {
    const log = memoryLog();
    const pipeline = await pipelineWith({ log });
    for (const question of [QUESTION, 'Thanks!', OFF_TOPIC]) {
      for await (const _ of pipeline.stream(question, { onUngrounded }));
      await pipeline.flush();
    }
    expect(log.rows).toMatchObject([
      {
        status,
        answer: mixed,
        verification: { verdict: 'ungrounded' },
        gate: { hasEvidence: true, nearest: 'monthly' },
      },
      { status: 'no-evidence', question: OFF_TOPIC, answer: null, gate: { hasEvidence: false }, policy: onUngrounded },
    ]);
  });

  test('gets a search, and of a comparison only the gated answer', async () => {
    const log = memoryLog();
    const pipeline = await pipelineWith({ log });
    await pipeline.search(QUESTION);
    await pipeline.compare(OFF_TOPIC);
    expect(log.rows).toMatchObject([{ answer: null, gate: { hasEvidence: true } }, { status: 'no-evidence' }]);
  });

  test('fails without failing the call', async () => {
    const onError = vi.fn();
    const pipeline = await pipelineWith({ log: { append: () => Promise.reject(new Error('disk full')) }, onError });
    expect((await pipeline.ask(QUESTION)).status).toBe('flagged');
    expect(onError.mock.calls).toMatchObject([[{ message: 'disk full' }]]);
  });
});

test('names what is wrong with its options', async () => {
  await expect(pipelineWith({ log: 'answers.jsonl' })).rejects.toThrow('log must be the result of createLog');
  await expect(pipelineWith({ maxQueue: 0 })).rejects.toThrow('maxQueue must be');
  await expect(pipelineWith({ onVerdict: true })).rejects.toThrow('onVerdict must be a function');
});
