import { type GateView, inspectGate } from '../collection/gate-view.ts';
import { collectionOf } from '../collection/open-index.ts';
import type { SearchResult } from '../collection/search/result.ts';
import type { CallOptions } from '../core/call.ts';
import { GroundwireError } from '../core/errors.ts';
import type { Generator } from '../core/models.ts';
import { pick } from '../core/options.ts';
import { type AskEvent, type AskOptions, type AskResult, type Pipeline, pipelineOf } from '../pipeline/ask.ts';
import type { Verifier } from '../pipeline/create-verifier.ts';
import { CONVERSATION_KEYS } from '../pipeline/request.ts';
import { Watch } from '../pipeline/watch/watch.ts';
import type { Verification } from '../verify/result.ts';
import type { Collections, Lease } from './collections.ts';
import { looseningFields } from './only-stricter.ts';
import { optionsOf, questionOf } from './options.ts';
import type { AskRequest, SearchRequest, VerifyRequest } from './schemas/requests.ts';

export interface ServiceOptions {
  readonly verifier: Pick<Verifier, 'verify' | 'config'>;
  readonly generator?: Generator;
  /** Is told of each question and verdict. It must have the same verifier. */
  readonly watch?: Watch;
  /** Without them, the service only verifies. Questions wait while the source is being indexed. */
  readonly collections?: () => Promise<Collections>;
  /** For what a request leaves unsaid. Its `where` always holds. */
  readonly defaults?: AskOptions;
}

/** What the HTTP and MCP servers both offer: a request in, a result out. */
export interface Service {
  readonly hasSource: boolean;
  verify(request: VerifyRequest, call: CallOptions): Promise<Verification>;
  search(request: SearchRequest, call: CallOptions): Promise<SearchResult>;
  ask(request: AskRequest, call: CallOptions): Promise<AskResult>;
  /** Which of a request's settings would make the server less strict. */
  looseningFields(request: AskRequest): Promise<(keyof AskRequest)[]>;
  /** For the playground's plot. */
  gateView(request: SearchRequest, call: CallOptions): Promise<GateView>;
  stream(request: AskRequest, call: CallOptions, onEvent: (event: AskEvent) => void): Promise<void>;
}

export function createService(options: ServiceOptions): Service {
  const { verifier, watch = new Watch(verifier), generator, collections, defaults = {} } = options;
  async function lease(name: string | undefined): Promise<Lease> {
    if (!collections) {
      const message = 'This server only verifies. To search and ask, start it with a source: `groundwire serve docs`.';
      throw new GroundwireError('NOT_FOUND', message);
    }
    return (await collections()).lease(name);
  }

  async function answer<Result>(
    request: AskRequest,
    call: CallOptions,
    run: (pipeline: Pipeline, ...rest: Parameters<Pipeline['ask']>) => Promise<Result>,
  ): Promise<Result> {
    const question = questionOf(request);
    const { index, release } = await lease(request.collection);
    try {
      const pipeline = pipelineOf(index, { generator, verifier, watch });
      return await run(pipeline, question, { ...optionsOf(request, defaults), ...call });
    } finally {
      await release();
    }
  }

  return {
    hasSource: collections !== undefined,
    verify: ({ question, answer, context, logprobs }, call) =>
      watch.verify(
        { question: question ?? '', context, gate: null, policy: null },
        { answer, logprobs: logprobs ?? undefined },
        call,
      ),
    search: (request, call) =>
      answer(request, call, (pipeline, question, options = {}) =>
        pipeline.search(question, pick(options, CONVERSATION_KEYS)),
      ),
    ask: (request, call) => answer(request, call, (pipeline, ...rest) => pipeline.ask(...rest)),
    async looseningFields(request) {
      const { index, release } = await lease(request.collection);
      return looseningFields(request, collectionOf(index), defaults).finally(release);
    },
    async gateView(request, call) {
      const question = questionOf(request);
      const { index, release } = await lease(request.collection);
      return inspectGate(index, question, { ...optionsOf(request, defaults), ...call }).finally(release);
    },
    stream: (request, call, onEvent) =>
      answer(request, call, async (pipeline, ...rest) => {
        for await (const event of pipeline.stream(...rest)) onEvent(event);
      }),
  };
}
