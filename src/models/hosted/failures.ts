import type { CallOptions } from '../../core/call.ts';
import { type ErrorCode, GroundwireError, messageOf } from '../../core/errors.ts';
import type { Caller } from './service.ts';

/** The fields of the AI SDK's errors that say what went wrong. */
interface CallError {
  readonly name?: string;
  readonly message?: string;
  readonly statusCode?: number;
  readonly lastError?: unknown;
}

/** Runs a call within the time limit, and explains its failure. */
export async function callService<T>(
  caller: Caller,
  { signal }: CallOptions,
  call: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const stop = new AbortController();
  return inTime(caller, { signal }, stop, () => call(stop.signal));
}

/** The same for one step of a longer call, which `stop` ends. */
export async function inTime<T>(
  caller: Caller,
  { signal }: CallOptions,
  stop: AbortController,
  step: () => Promise<T>,
): Promise<T> {
  signal?.throwIfAborted();
  let giveUp = (): void => {};
  const abandoned = new Promise<never>((_, reject) => {
    giveUp = () => {
      const message = `${caller.id} didn't reply within ${caller.timeoutMs / 1000} s. Try again, or allow it more time.`;
      reject(new GroundwireError('MODEL_FAILED', message));
      stop.abort();
    };
  });
  const timer = setTimeout(giveUp, caller.timeoutMs);
  signal?.addEventListener('abort', giveUp);
  try {
    return await Promise.race([step(), abandoned]);
  } catch (error) {
    signal?.throwIfAborted();
    throw explained(caller, error);
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', giveUp);
  }
}

/** The original error is left behind, since it holds the request and the reply, where a key may be repeated. */
export function explained(caller: Caller, error: unknown): GroundwireError {
  if (error instanceof GroundwireError) return error;
  const last: CallError = Object((error as CallError)?.lastError ?? error);
  const said = withoutKeys(last.message ?? messageOf(error), caller).slice(0, 300);
  const { id, provider, baseUrl, keyVariable = 'the key', maxRetries } = caller;
  const failure = (code: ErrorCode, message: string): GroundwireError => new GroundwireError(code, `${id} ${message}`);
  const status = last.statusCode;

  if (status === 401 || status === 403) {
    // Servers quote the key that they refuse, whole or in part.
    const about = /logprobs/i.test(said) ? 'to give logprobs' : 'the key';
    return failure('MODEL_UNAVAILABLE', `refused ${about} (HTTP ${status}). Check ${keyVariable}.`);
  }
  if (status === 404) {
    const fix =
      provider === 'ollama' ? `Run \`ollama pull ${id.slice(7)}\`.` : "Check the model's name and the base URL.";
    return failure('MODEL_UNAVAILABLE', `was not found (HTTP 404: ${said}). ${fix}`);
  }
  if (status === 429) {
    return failure('MODEL_FAILED', `is rate-limited (HTTP 429: ${said}), with ${maxRetries} retries. Try again later.`);
  }
  if (/^Cannot connect|^fetch failed/.test(said)) {
    const fix = provider === 'ollama' ? 'Start it with `ollama serve`.' : 'Check the base URL and the network.';
    return failure('MODEL_UNAVAILABLE', `can't be reached${baseUrl ? ` at ${baseUrl}` : ''} (${said}). ${fix}`);
  }
  if (/^terminated|^Failed to process successful response/.test(said)) return cutShort(caller);
  return failure('MODEL_FAILED', `failed${status ? ` (HTTP ${status})` : ''}: ${said}`);
}

export function cutShort({ id }: Caller): GroundwireError {
  return new GroundwireError('MODEL_FAILED', `The reply of ${id} was cut short. Try again.`);
}

function withoutKeys(text: string, { apiKey }: Caller): string {
  return (apiKey ? text.replaceAll(apiKey, '[key]') : text).replace(/\bsk-[\w*-]{6,}|(?<=Bearer )\S+/g, '[key]');
}
