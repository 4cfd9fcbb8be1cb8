// Takes a request's text work off the main thread, and ends it when its client leaves. The models stay on the main
// thread: there is one copy of each, and ending a thread in the middle of a model's run would abort the process.
import { setTimeout as sleep } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import PQueue from 'p-queue';
import type { CallOptions } from '../../core/call.ts';
import { packageFile } from '../../models/package-file.ts';
import { createLocalVerifier, type Verifier, type VerifierOptions } from '../../pipeline/create-verifier.ts';
import { withJudge } from '../../pipeline/with-judge.ts';
import { quotingOf } from '../../verify/input.ts';
import { parseBody, type ReadBody } from '../schemas/body.ts';
import { answerCall, type Call, callThread, type ModelReply, ThreadStopped } from './calls.ts';

/** A body of this size is parsed in a few milliseconds, whatever it holds. */
const SMALL_BODY_BYTES = 16_384;
/** An abandoned job gets this long to end by itself, since replacing its thread costs about as much. */
const GRACE_MS = 250;
const IDLE_MS = 300_000;

type Model = (input: never, options: never) => Promise<unknown>;

export interface TextThreads {
  readonly verifier: Pick<Verifier, 'verify' | 'config'>;
  readonly readBody: ReadBody;
}

/**
 * Each job has a thread to itself, started when none is idle, so the caller's queue bounds their number.
 * The options must be plain data, but for the judge, which is asked from this thread. Idle threads keep no process alive.
 */
export function startTextThreads({ judge, judgeBand, ...options }: VerifierOptions): TextThreads {
  const models = new Map<string, Model>();
  const local = createLocalVerifier(options, (name, model) => {
    models.set(name, model);
    return model;
  });
  /** The last was used last, and has the warmest caches. */
  const idle = new Map<Worker, NodeJS.Timeout>();
  // Bodies are read before their requests join the server's queue.
  const reading = new PQueue({ concurrency: 1 });

  function take(): Worker {
    const thread = [...idle.keys()].at(-1) ?? start();
    clearTimeout(idle.get(thread));
    idle.delete(thread);
    return thread;
  }

  function start(): Worker {
    // The host's flags, such as --input-type, may not be valid for a worker.
    const thread = new Worker(packageFile('#text-thread'), { workerData: options, execArgv: [] });
    thread.unref();
    return thread.on('error', (error) => process.emitWarning(error)).on('exit', () => idle.delete(thread));
  }

  function giveBack(thread: Worker): void {
    const retire = (): unknown => idle.size > 1 && idle.delete(thread) && thread.terminate();
    idle.set(thread, setTimeout(retire, IDLE_MS).unref());
  }

  async function runModel({ name, args: [input, kind] }: Call, call: CallOptions): Promise<ModelReply> {
    call.signal?.throwIfAborted();
    const truncated: number[] = [];
    const onTruncated = (place: number): unknown => truncated.push(place);
    const settings = kind ? { ...call, kind, onTruncated } : call;
    return { output: await models.get(name)!(input as never, settings as never), truncated };
  }

  /** Settles only when all the job's work has stopped, so that it keeps its turn in the queue until then. */
  async function run<T>(call: CallOptions, job: string, ...args: unknown[]): Promise<T> {
    const { signal } = call;
    signal?.throwIfAborted();
    const thread = take();
    const modelCalls: Promise<void>[] = [];
    let isDone = false;
    let ending: Promise<unknown> | undefined;
    const onCall = (one: Call): unknown => modelCalls.push(answerCall(one, () => runModel(one, call)));
    async function onAbort(): Promise<void> {
      // A model that heeds the signal fails the job, which spares its thread.
      await Promise.all(modelCalls);
      await sleep(GRACE_MS, undefined, { ref: false });
      if (!isDone) ending = thread.terminate();
    }
    thread.on('message', onCall);
    signal?.addEventListener('abort', onAbort);
    try {
      return await callThread<T>(thread, job, ...args);
    } catch (error) {
      if (error instanceof ThreadStopped) ending ??= thread.terminate();
      throw signal?.aborted ? signal.reason : error;
    } finally {
      isDone = true;
      thread.off('message', onCall);
      signal?.removeEventListener('abort', onAbort);
      await Promise.all([...modelCalls, ending]);
      if (!ending) giveBack(thread);
    }
  }

  return {
    verifier: withJudge(
      { ...local, verify: (input, call = {}) => run(call, 'verify', input, quotingOf(input.context)) },
      { judge, judgeBand },
    ),
    readBody: (kind, bytes, signal) =>
      bytes.length <= SMALL_BODY_BYTES
        ? parseBody(kind, bytes)
        : reading.add(() => run({ signal }, 'parseBody', kind, bytes)),
  };
}
