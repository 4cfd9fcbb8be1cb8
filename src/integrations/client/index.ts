// groundwire/client. Nothing that this file imports may import from Node: it runs on edge hosts and in browsers.

import type { Question } from '../../collection/search/questions.ts';
import type { SearchResult } from '../../collection/search/result.ts';
import type { CallOptions } from '../../core/call.ts';
import { inRow } from '../../core/errors.ts';
import { CALL_KEYS, demandOptions } from '../../core/options.ts';
import { demand } from '../../core/validate.ts';
import type { AskEvent, AskOptions, AskResult, Pipeline } from '../../pipeline/ask.ts';
import type { VerifyInput } from '../../verify/input.ts';
import type { Verification } from '../../verify/result.ts';
import { eventsIn } from './events.ts';
import { answerRow, questionRow, type SENT } from './rows.ts';
import { type ClientOptions, createTransport } from './transport.ts';

export { type ErrorCode, GroundwireError } from '../../core/errors.ts';
export type { AskEvent, AskResult, ClientOptions, SearchResult, Verification, VerifyInput };

/** The library's options, less those that only the server can set. */
export interface ClientAskOptions extends Pick<AskOptions, keyof AskOptions & (typeof SENT)[number]>, CallOptions {
  /** A collection of the server's index. */
  readonly collection?: string;
}

export type ClientSearchOptions = Omit<ClientAskOptions, 'onUngrounded' | 'includeDraft'>;

/** A verifier and a pipeline whose work is done by `groundwire serve`. */
export interface Client {
  verify(input: VerifyInput, options?: CallOptions): Promise<Verification>;
  verifyMany(inputs: readonly VerifyInput[], options?: CallOptions): Promise<Verification[]>;
  search(question: Question, options?: ClientSearchOptions): ReturnType<Pipeline['search']>;
  ask(question: Question, options?: ClientAskOptions): Promise<AskResult>;
  /** Releases each sentence once it has been checked. Leaving the loop cancels the server's work. */
  stream(question: Question, options?: ClientAskOptions): AsyncIterable<AskEvent>;
}

/** Enough to keep a server busy without filling its queue. */
const REQUESTS_AT_ONCE = 4;

export function createClient(options: ClientOptions): Client {
  const { post, broken } = createTransport(options);

  /** Whatever else answers at the URL must not pass for a result, so one field that every result has is looked for. */
  async function call<Result>(path: string, row: object, field: keyof Result, signal?: AbortSignal): Promise<Result> {
    const response = await post(path, row, signal);
    const result = (await response.json().catch((cause: unknown) => {
      signal?.throwIfAborted();
      throw broken('sent a reply that was cut short or is not JSON', cause);
    })) as Result | null;
    if (result?.[field] === undefined) throw broken("sent a reply that isn't a result");
    return result!;
  }

  const verify: Client['verify'] = async (input, options = {}) => {
    demandOptions('verify', options, CALL_KEYS);
    return call<Verification>('/v1/verify', answerRow(input), 'verdict', options.signal);
  };

  const verifyMany: Client['verifyMany'] = async (inputs, options = {}) => {
    demandOptions('verifyMany', options, CALL_KEYS);
    const { signal, onProgress } = options;
    demand(Array.isArray(inputs), 'The inputs', 'a list', inputs, 'INVALID_INPUT');
    const results: Verification[] = [];
    const remaining = inputs.entries();
    const failed = new AbortController();
    const either = signal ? AbortSignal.any([signal, failed.signal]) : failed.signal;
    let done = 0;
    const work = async (): Promise<void> => {
      for (const [index, input] of remaining) {
        results[index] = await verify(input, { signal: either }).catch((error: unknown) =>
          Promise.reject(inputs.length > 1 ? inRow(error, index) : error),
        );
        onProgress?.({ task: 'Checking answers', done: ++done, total: inputs.length });
      }
    };
    await Promise.all(Array.from({ length: REQUESTS_AT_ONCE }, work)).finally(() => failed.abort());
    return results;
  };

  return {
    verify,
    verifyMany,
    search: async (question, options = {}) =>
      call<SearchResult>('/v1/search', questionRow('search', question, options), 'hasEvidence', options.signal),
    ask: async (question, options = {}) =>
      call<AskResult>('/v1/ask', questionRow('ask', question, options), 'status', options.signal),
    async *stream(question, options = {}) {
      const response = await post(
        '/v1/ask',
        { ...questionRow('stream', question, options), stream: true },
        options.signal,
      );
      yield* eventsIn(response, broken, options.signal);
    },
  };
}
