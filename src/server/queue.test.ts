import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Queue } from './queue.ts';

const never = new AbortController().signal;

test('an aborted job gives up its place at once, and its turn only when its work has stopped', async () => {
  const queue = new Queue({ concurrency: 1, maxQueue: 1 }).start();
  const [running, waiting] = [new AbortController(), new AbortController()];
  const ends = [];
  const first = queue.run(running.signal, () => new Promise((resolve) => ends.push(resolve)));
  const second = queue.run(waiting.signal, async () => 'second');
  await expect(queue.run(never, async () => 'third')).rejects.toMatchObject({ code: 'SERVER_BUSY' });
  await setImmediate();

  waiting.abort('left');
  running.abort();
  await expect(second).rejects.toBe('left');
  const fourth = queue.run(never, async () => 'fourth');
  await setImmediate();
  expect([queue.pending, queue.size]).toEqual([1, 1]);
  ends[0]('first');
  expect([await first, await fourth]).toEqual(['first', 'fourth']);
});

test('the event loop turns between jobs that await nothing', async () => {
  const queue = new Queue({ concurrency: 1, maxQueue: 1 }).start();
  const order = [];
  const job = async () => {
    order.push('job');
    setImmediate().then(() => order.push('loop'));
  };
  await Promise.all([queue.run(never, job), queue.run(never, job)]);
  expect(order).toEqual(['job', 'loop', 'job']);
});
