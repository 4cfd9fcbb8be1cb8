/** Enough to hide a server's or a judge's latency. */
const AT_ONCE = 4;

/**
 * Work that nobody waits for. It is no p-queue, whose jobs run in each other's async context: there, a callback could
 * read another request's tenant or trace.
 */
export class Backlog {
  readonly #room: number;
  readonly #jobs = new Set<Promise<void>>();
  readonly #waiting: (() => void)[] = [];

  constructor(room: number) {
    this.#room = room;
  }

  /** False when there is no room. The job must not throw. */
  add(job: () => Promise<void>): boolean {
    if (this.#jobs.size >= this.#room) return false;
    const run = async (): Promise<void> => {
      if (this.#jobs.size >= AT_ONCE) await new Promise<void>((resolve) => this.#waiting.push(resolve));
      // A timer, unlike a promise, lets the caller go on with its answer first.
      await new Promise((resolve) => setTimeout(resolve));
      await job();
      this.#jobs.delete(running);
      this.#waiting.shift()?.();
    };
    const running = run();
    this.#jobs.add(running);
    return true;
  }

  /** Later jobs are not waited for, so this ends under steady load too. */
  async flush(): Promise<void> {
    await Promise.all(this.#jobs);
  }
}
