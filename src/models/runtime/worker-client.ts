import { Worker } from 'node:worker_threads';
import { type ErrorCode, GroundwireError, messageOf } from '../../core/errors.ts';
import type { Matrix } from '../../math/vectors.ts';
import { packageFile } from '../package-file.ts';
import type { jobs } from './jobs.ts';

type Jobs = typeof jobs;

export interface Request {
  readonly id: number;
  readonly job: keyof Jobs;
  readonly input: unknown;
}

export interface Reply {
  readonly id: number;
  readonly output?: unknown;
  readonly error?: { readonly code?: ErrorCode; readonly message: string };
}

const waiting = new Map<number, (reply: Reply) => void>();
let worker: Worker | undefined;
let nextId = 0;

/**
 * Runs a job on the process's one inference thread, since ONNX Runtime blocks the thread that calls it.
 * A job is never interrupted, as that would abort the process: callers cancel between jobs.
 */
export async function inWorker<Name extends keyof Jobs>(
  job: Name,
  input: Parameters<Jobs[Name]>[0],
  transfer: ArrayBuffer[] = [],
): Promise<Awaited<ReturnType<Jobs[Name]>>> {
  worker ??= startWorker();
  const id = nextId++;
  worker.postMessage({ id, job, input } satisfies Request, transfer);
  worker.ref();
  const { output, error } = await new Promise<Reply>((resolve) => waiting.set(id, resolve));
  if (error?.code) throw new GroundwireError(error.code, error.message);
  if (error) throw new GroundwireError('MODEL_FAILED', `Inference failed: ${error.message}`);
  return output as Awaited<ReturnType<Jobs[Name]>>;
}

/** Moves a matrix to the inference thread, where later jobs find it by its key. */
export function handToWorker(matrix: Matrix): { key: number; isLost(): boolean; release(): void } {
  const key = nextId++;
  // If the thread fails, the job that needs the matrix reports it.
  const ignore = (): void => {};
  inWorker('keep', { key, matrix }, [matrix.data.buffer as ArrayBuffer]).catch(ignore);
  const holder = worker;
  const isLost = (): boolean => worker !== holder;
  // Deferred, so that a search that has just been given the key is queued first.
  return { key, isLost, release: () => void setImmediate(() => isLost() || inWorker('keep', { key }).catch(ignore)) };
}

function startWorker(): Worker {
  // ONNX Runtime reads this from the real environment, which only the main thread can change.
  process.env.ORT_DISABLE_TELEMETRY ??= '1';
  const file = packageFile('#inference-worker');
  // The host's flags, such as --input-type, may not be valid for a worker.
  const started = new Worker(/* webpackIgnore: true */ file, { execArgv: [] });
  const settle = (reply: Reply): void => {
    waiting.get(reply.id)?.(reply);
    waiting.delete(reply.id);
    if (waiting.size === 0) started.unref();
  };
  const fail = (message: string): void => {
    if (worker !== started) return;
    worker = undefined;
    for (const id of [...waiting.keys()]) settle({ id, error: { message } });
  };
  return started
    .on('message', settle)
    .on('error', (error) => fail(messageOf(error)))
    .on('exit', () => fail('the inference thread stopped'));
}
