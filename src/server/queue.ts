import { setImmediate } from 'node:timers/promises';
import PQueue from 'p-queue';
import { GroundwireError } from '../core/errors.ts';

export interface QueueOptions {
  /** How many requests are worked on at once. */
  readonly concurrency: number;
  /** How many more may wait. */
  readonly maxQueue: number;
}

/** Gives requests their turns in order of arrival, from when it is started, and turns away those it has no room for. */
export class Queue extends PQueue {
  readonly #room: number;

  constructor({ concurrency, maxQueue }: QueueOptions) {
    super({ concurrency, autoStart: false });
    this.#room = concurrency + maxQueue;
  }

  /** An aborted job leaves the queue at once, but keeps a turn that it has until its work has stopped. */
  async run<T>(signal: AbortSignal, work: () => Promise<T>): Promise<T> {
    signal.throwIfAborted();
    if (this.pending + this.size >= this.#room) {
      throw new GroundwireError('SERVER_BUSY', "The server's queue is full. Try again shortly, or raise --max-queue.");
    }
    // Given `signal` itself, p-queue would hand on the turn of a job that is still running.
    const waiting = new AbortController();
    const leave = (): void => waiting.abort(signal.reason);
    signal.addEventListener('abort', leave, { once: true });
    const job = async (): Promise<T> => {
      signal.removeEventListener('abort', leave);
      // Jobs that never await I/O would otherwise starve health checks.
      await setImmediate();
      signal.throwIfAborted();
      return work();
    };
    return this.add(job, { signal: waiting.signal });
  }
}
