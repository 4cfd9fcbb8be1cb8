// Says why a call to a hosted model failed, in the server's own words and without its key.
import { type ErrorCode, GroundwireError, messageOf } from '../../core/errors.ts';
import type { Caller } from './service.ts';

/** The fields of the AI SDK's errors that say what went wrong. */
export interface CallError {
  readonly message?: string;
  readonly statusCode?: number;
  readonly responseBody?: string;
  readonly responseHeaders?: Readonly<Record<string, string>>;
  readonly isRetryable?: boolean;
  /** The body, where it had the shape of the provider's errors. */
  readonly data?: unknown;
}

/** The statuses with which servers object to something in a request. */
const OBJECTIONS = [400, 403, 413, 422];
const SHOWN = 300;
const PIECE_OF_KEY = 6;

/** Kept off the errors, which users log. */
const objections = new WeakMap<object, string>();

/** All that a server said against a request, if that is why `error` was thrown. */
export function objectionIn(error: unknown): string | undefined {
  return objections.get(Object(error));
}

/** OpenAI gives this the status of a rate limit, though no wait mends it. */
export function isOutOfCredit({ responseBody = '' }: CallError): boolean {
  return responseBody.includes('insufficient_quota');
}

/** The original error is left behind, since it holds the request and the reply, where a key may be repeated. */
export function explained(caller: Caller, error: unknown): GroundwireError {
  if (error instanceof GroundwireError) return error;
  const fault: CallError = Object(error);
  // For a body of another shape, the SDK's message is only the status's name.
  const isUnread = (fault.statusCode ?? 0) >= 400 && fault.data === undefined;
  const words = (isUnread && fault.responseBody?.trim()) || (fault.message ?? messageOf(error));
  const said = withoutKeys(words, caller).replace(/\s+/g, ' ').slice(0, SHOWN);
  const failure = failureOf(caller, fault, said);
  if (OBJECTIONS.includes(fault.statusCode ?? 0)) objections.set(failure, words);
  return failure;
}

function failureOf(caller: Caller, fault: CallError, said: string): GroundwireError {
  const { id, provider, baseUrl, keyVariable = 'the key' } = caller;
  const failure = (code: ErrorCode, message: string): GroundwireError => new GroundwireError(code, `${id} ${message}`);
  const status = fault.statusCode;
  const reply = `(HTTP ${status}: ${said})`;

  // Servers quote the key that they refuse, whole or in part.
  if (status === 401) return failure('MODEL_UNAVAILABLE', `refused the key (HTTP 401). Check ${keyVariable}.`);
  if (status === 403) return failure('MODEL_UNAVAILABLE', `denied access ${reply}. Check what ${keyVariable} allows.`);
  if (status === 404) {
    const fix =
      provider === 'ollama' ? `Run \`ollama pull ${id.slice(7)}\`.` : "Check the model's name and the base URL.";
    return failure('MODEL_UNAVAILABLE', `was not found ${reply}. ${fix}`);
  }
  if (isOutOfCredit(fault)) return failure('MODEL_UNAVAILABLE', `is out of credit ${reply}. Check the account's plan.`);
  if (status === 429) return failure('MODEL_FAILED', `is rate-limited ${reply}. Try again later.`);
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

/** The key of a user's own model is unknown, so whatever looks like one goes too. */
function withoutKeys(text: string, { apiKey = '' }: Caller): string {
  return (apiKey ? text.replaceAll(apiKey, '[key]') : text)
    .replace(/\bsk-[\w*-]{6,}|(?<=Bearer )\S+|[\w-]{32,}/g, '[key]')
    .replace(/[\w*-]+/g, (word) =>
      word.length >= PIECE_OF_KEY && apiKey.startsWith(word.slice(0, PIECE_OF_KEY)) ? '[key]' : word,
    );
}
