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
}

/** The server that this page came from. */
export function createApi(apiKey: string | undefined, collection: string | undefined, onWrongKey: () => void): Api {
  const route =
    <Result>(path: string) =>
    async (request: object, signal: AbortSignal): Promise<Result> => {
      try {
        const { post } = createTransport({ url: new URL('.', location.href), apiKey });
        return await (await post(path, { ...request, collection }, signal)).json();
      } catch (error) {
        if (!(error instanceof GroundwireError && error.code === 'UNAUTHORIZED')) throw error;
        onWrongKey();
        throw new GroundwireError('UNAUTHORIZED', 'The server needs its key. Enter it, then try again.');
      }
    };
  return {
    ask: route('/v1/ask'),
    search: route('/v1/search'),
    gateView: route('/playground/gate'),
    verify: route('/v1/verify'),
  };
}
