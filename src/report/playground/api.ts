import type { GateView } from '../../collection/gate-view.ts';
import type { SearchResult } from '../../collection/search/result.ts';
import type { AskResult } from '../../pipeline/ask.ts';
import type { VerifyInput } from '../../verify/input.ts';
import type { Verification } from '../../verify/result.ts';
import type { Connection } from '../controls/connection.ts';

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

export function createApi({ post }: Connection, collection: string | undefined): Api {
  const route =
    <Result>(path: string) =>
    (request: object, signal: AbortSignal): Promise<Result> =>
      post(path, { ...request, collection }, signal);
  return {
    ask: route('/v1/ask'),
    search: route('/v1/search'),
    gateView: route('/playground/gate'),
    verify: route('/v1/verify'),
  };
}
