// Calls a hosted model within a time limit, and again after a fault that may pass.
import { setTimeout as sleep } from 'node:timers/promises';
import type { CallOptions } from '../../core/call.ts';
import { GroundwireError } from '../../core/errors.ts';
import { retryAfterMs } from '../retry-after.ts';
import { type CallError, explained, isOutOfCredit } from './failures.ts';
import type { Caller, Service } from './service.ts';

const FIRST_WAIT_MS = 2000;
/** A server that asks for longer is not waited for. */
const LONGEST_WAIT_MS = 60_000;

/** Each try has the whole time limit. `stop` ends the request, which for a stream outlives this call. */
export async function callService<T>(
  caller: Caller,
  { signal }: CallOptions,
  call: (signal: AbortSignal) => PromiseLike<T>,
  stop = new AbortController(),
): Promise<T> {
  for (let retries = 0; ; retries++) {
    try {
      return await inTime(caller, { signal }, stop, () => call(stop.signal));
    } catch (error) {
      signal?.throwIfAborted();
      const fault: CallError = Object(error);
      const backOff = Math.min(FIRST_WAIT_MS * 2 ** retries, LONGEST_WAIT_MS);
      const wait = retryAfterMs((name) => fault.responseHeaders?.[name]) ?? backOff;
      const mayPass = fault.isRetryable && !isOutOfCredit(fault) && wait <= LONGEST_WAIT_MS;
      if (!mayPass || retries === caller.maxRetries) throw explained(caller, error);
      await sleep(wait, undefined, { signal }).catch(() => signal?.throwIfAborted());
    }
  }
}

/** One step of a call, which `stop` ends. It needn't heed the signal, since a user's own model may not. */
export async function inTime<T>(
  caller: Caller,
  { signal }: CallOptions,
  stop: AbortController,
  step: () => PromiseLike<T>,
): Promise<T> {
  signal?.throwIfAborted();
  let giveUp = (): void => {};
  const abandoned = new Promise<never>((_, reject) => {
    giveUp = () => {
      const message = `${caller.id} didn't reply within ${caller.timeoutMs / 1000} s. Try again, or allow it more time.`;
      reject(signal?.aborted ? signal.reason : new GroundwireError('MODEL_FAILED', message));
      stop.abort();
    };
  });
  const timer = setTimeout(giveUp, caller.timeoutMs);
  signal?.addEventListener('abort', giveUp);
  try {
    return await Promise.race([step(), abandoned]);
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', giveUp);
  }
}

/** For what the AI SDK has no call. `path` is relative to the base URL. */
export function fetchJson(
  service: Service,
  path: string,
  body: object | undefined,
  options: CallOptions,
): Promise<unknown> {
  return callService(service, options, async (signal) => {
    const response = await fetch(new URL(path, `${service.baseUrl}/`), {
      method: body ? 'POST' : 'GET',
      headers: {
        'content-type': 'application/json',
        ...(service.apiKey && { authorization: `Bearer ${service.apiKey}` }),
      },
      body: JSON.stringify(body),
      signal,
    });
    if (!response.ok) throw Object.assign(new Error(await response.text()), { statusCode: response.status });
    return response.json();
  });
}
