import { type ErrorCode, GroundwireError, messageOf } from '../../core/errors.ts';
import { demandOptions, type Keys } from '../../core/options.ts';
import { demand, demandCount } from '../../core/validate.ts';

export interface ClientOptions {
  /** Where `groundwire serve` listens, with any path that a proxy puts before it. */
  readonly url: string | URL;
  /** The server's GROUNDWIRE_API_KEY. */
  readonly apiKey?: string;
  /** Default: the global one. */
  readonly fetch?: (url: string, init: RequestInit) => Promise<Response>;
  /** How often a request that got 503 is sent again. Default 3. */
  readonly maxRetries?: number;
}

export interface Transport {
  /** The response, if it is a success. */
  post(path: string, body: object, signal?: AbortSignal): Promise<Response>;
  /** The error for a server that couldn't be reached or understood. */
  broken(problem: string, cause?: unknown): GroundwireError;
}

const CLIENT_KEYS: Keys<ClientOptions> = { url: true, apiKey: true, fetch: true, maxRetries: true };
const MAX_WAIT_SECONDS = 30;

export function createTransport(options: ClientOptions): Transport {
  demandOptions('createClient', options, CLIENT_KEYS);
  const { apiKey, fetch: send = (url, init) => fetch(url, init), maxRetries = 3 } = options;
  const base = baseOf(options.url);
  demandCount('maxRetries', maxRetries, 0);
  // `fetch` would quote a key that can't be a header in its error.
  if (apiKey && !(typeof apiKey === 'string' && /^[!-~]+$/.test(apiKey.trim()))) {
    throw new GroundwireError('INVALID_OPTION', 'apiKey must be a string of printable ASCII with no spaces.');
  }
  const key = apiKey?.trim();
  const headers = { 'Content-Type': 'application/json', ...(key && { Authorization: `Bearer ${key}` }) };

  const broken: Transport['broken'] = (problem, cause) => {
    const detail = cause === undefined ? '' : ` (${messageOf((cause as Error)?.cause ?? cause)})`;
    const shown = key ? detail.replaceAll(key, '…') : detail;
    const message = `The server at ${base} ${problem}${shown}. Check the URL, and that \`groundwire serve\` is running.`;
    return new GroundwireError('SERVER_FAILED', message, shown === detail && cause ? { cause } : undefined);
  };

  async function post(path: string, body: object, signal?: AbortSignal): Promise<Response> {
    // A redirect would take the user's text somewhere they didn't name.
    const init = { method: 'POST', headers, body: JSON.stringify(body), signal, redirect: 'manual' } as const;
    for (let retries = 0; ; retries++) {
      signal?.throwIfAborted();
      const response = await send(base + path, init).catch((cause: unknown) => {
        signal?.throwIfAborted();
        throw broken("can't be reached", cause);
      });
      if (response.ok) return response;
      const failure = errorIn(await response.json().catch(() => undefined));
      signal?.throwIfAborted();
      const seconds = secondsToWait(response.headers.get('Retry-After'), retries);
      if (response.status !== 503 || retries === maxRetries || seconds > MAX_WAIT_SECONDS) {
        throw failure ?? broken(`answered with status ${response.status}`);
      }
      // Clients that were turned away together shouldn't come back together.
      await sleep(seconds * 1000 * (1 + Math.random() / 2), signal);
    }
  }

  return { post, broken };
}

/** The error that a row from the server reports, if it reports one. */
export function errorIn(row: unknown): GroundwireError | undefined {
  const { code, message } = (row as { error?: { code?: unknown; message?: unknown } } | null)?.error ?? {};
  return typeof code === 'string' && typeof message === 'string'
    ? new GroundwireError(code as ErrorCode, message)
    : undefined;
}

function baseOf(text: string | URL): string {
  const url = URL.canParse(String(text)) ? new URL(text) : undefined;
  if (url?.username || url?.password) {
    throw new GroundwireError('INVALID_OPTION', 'url must hold no user name or password. Give the key as apiKey.');
  }
  demand(/^https?:$/.test(url?.protocol ?? ''), 'url', 'an address such as http://127.0.0.1:8710', text);
  return url!.origin + url!.pathname.replace(/\/+$/, '');
}

/** Retry-After holds seconds or a date. Without it, each wait is twice the last. */
function secondsToWait(header: string | null, retries: number): number {
  const seconds = /^\d+$/.test(header ?? '') ? Number(header) : (Date.parse(header ?? '') - Date.now()) / 1000;
  return Number.isNaN(seconds) ? 2 ** retries / 2 : Math.max(0, seconds);
}

function sleep(milliseconds: number, signal: AbortSignal | undefined): Promise<void> {
  return new Promise((resolve) => {
    const wake = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', wake);
      resolve();
    };
    const timer = setTimeout(wake, milliseconds);
    signal?.addEventListener('abort', wake);
  });
}
