import { parentPort } from 'node:worker_threads';
import { GroundwireError, messageOf } from '../../core/errors.ts';
import { jobs } from './jobs.ts';
import type { Reply, Request } from './worker-client.ts';

let queue = Promise.resolve();

parentPort?.on('message', ({ id, job, input }: Request) => {
  queue = queue.then(async () => {
    let reply: Reply;
    try {
      reply = { id, output: await jobs[job](input as never) };
    } catch (error) {
      // An error loses its class on the way between threads.
      reply = {
        id,
        error: { code: error instanceof GroundwireError ? error.code : undefined, message: messageOf(error) },
      };
    }
    parentPort?.postMessage(reply);
  });
});
