import type { GateView } from '../../collection/gate-view.ts';
import type { SearchResult } from '../../collection/search/search.ts';
import { GroundwireError } from '../../core/errors.ts';
import { createTransport } from '../../integrations/client/transport.ts';
import type { AskResult } from '../../pipeline/ask.ts';
import type { VerifyInput } from '../../verify/input.ts';
import type { Verification } from '../../verify/result.ts';

interface QuestionRequest {
  readonly text: string;
  readonly sigma?: number;
}

export interface Api {
  ask(request: QuestionRequest, signal: AbortSignal): Promise<AskResult>;
  search(request: QuestionRequest, signal: AbortSignal): Promise<SearchResult>;
  gateView(request: QuestionRequest, signal: AbortSignal): Promise<GateView>;
  verify(request: VerifyInput, signal: AbortSignal): Promise<Verification>;
  /** Rejects unless the server takes the key. Requests that were waiting for one are then sent again. */
  unlock(key: string, signal: AbortSignal): Promise<void>;
}

/** The server that this page came from. */
export function createApi(collection: string | undefined, onLocked: () => void): Api {
  // The key lives here and nowhere else.
  let apiKey: string | undefined;
  const waiting: (() => void)[] = [];
  const post = async <Result>(path: string, body: object, signal: AbortSignal, key = apiKey): Promise<Result> =>
    (await createTransport({ url: new URL('.', location.href), apiKey: key }).post(path, body, signal)).json();

  const route =
    <Result>(path: string) =>
    async (request: object, signal: AbortSignal): Promise<Result> => {
      try {
        return await post<Result>(path, { ...request, collection }, signal);
      } catch (error) {
        if (!isUnauthorized(error)) throw error;
        onLocked();
        await new Promise<void>((resume) => waiting.push(resume));
        return route<Result>(path)(request, signal);
      }
    };
  return {
    ask: route('/v1/ask'),
    search: route('/v1/search'),
    gateView: route('/playground/gate'),
    verify: route('/v1/verify'),
    async unlock(key, signal) {
      await post('/playground/key', {}, signal, key).catch((error: unknown) => {
        throw isUnauthorized(error) ? new Error('The server refused that key. Check it, and enter it again.') : error;
      });
      apiKey = key;
      for (const resume of waiting.splice(0)) resume();
    },
  };
}

function isUnauthorized(error: unknown): boolean {
  return error instanceof GroundwireError && error.code === 'UNAUTHORIZED';
}
