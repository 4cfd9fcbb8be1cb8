import { GroundwireError } from '../core/errors.ts';

export interface QueueOptions {
  /** How many requests are worked on at once. */
  readonly concurrency: number;
  /** How many more may wait. */
  readonly maxQueue: number;
}

/** Gives requests their turns in order of arrival, from when it is opened, and turns away those it has no room for. */
export class Queue {
  readonly #options: QueueOptions;
  readonly #waiting = new Set<() => void>();
  readonly #jobs = new Set<Promise<unknown>>();
  #running = 0;
  #isOpen = false;
  #isScheduled = false;

  constructor(options: QueueOptions) {
    this.#options = options;
  }

  get running(): number {
    return this.#running;
  }

  get waiting(): number {
    return this.#waiting.size;
  }

  open(): void {
    this.#isOpen = true;
    this.#schedule();
  }

  /** An aborted job leaves the queue at once, but keeps a turn that it has until its work has stopped. */
  async run<T>(signal: AbortSignal, work: () => Promise<T>): Promise<T> {
    signal.throwIfAborted();
    if (this.#running + this.#waiting.size >= this.#options.concurrency + this.#options.maxQueue) {
      throw new GroundwireError('SERVER_BUSY', "The server's queue is full. Try again shortly, or raise --max-queue.");
    }
    const job = this.#turn(signal).then(async () => {
      try {
        return await work();
      } finally {
        this.#running--;
        this.#schedule();
      }
    });
    this.#jobs.add(job);
    return job.finally(() => this.#jobs.delete(job));
  }

  /** Resolves when the jobs that it has now have ended. */
  async settled(): Promise<void> {
    await Promise.allSettled(this.#jobs);
  }

  #turn(signal: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      const leave = (): void => {
        this.#waiting.delete(start);
        reject(signal.reason);
      };
      const start = (): void => {
        signal.removeEventListener('abort', leave);
        this.#waiting.delete(start);
        this.#running++;
        resolve();
      };
      signal.addEventListener('abort', leave, { once: true });
      this.#waiting.add(start);
      this.#schedule();
    });
  }

  /** One job starts in each round of the event loop. Jobs that never await I/O would otherwise starve health checks. */
  #schedule(): void {
    if (this.#isScheduled) return;
    this.#isScheduled = true;
    setImmediate(() => {
      this.#isScheduled = false;
      const [start] = this.#waiting;
      if (!start || !this.#isOpen || this.#running >= this.#options.concurrency) return;
      start();
      this.#schedule();
    });
  }
}
