import { demandOptions, type Keys } from '../../core/options.ts';
import { demand } from '../../core/validate.ts';
import type { Flushable } from '../../pipeline/watch/watch.ts';
import { AGENT_KEYS, type AgentOptions, agentCheckingOf } from '../step.ts';
import { Call, type ContextRequest } from './call.ts';
import type { CallParams, GenerateResult, Model, Part, StreamResult } from './protocol.ts';
import { checkedStream, observedStream } from './stream.ts';

export interface MiddlewareOptions extends AgentOptions<ContextRequest> {
  /** Adds a `source` part for each document that a supported claim rests on. Default true. */
  readonly sources?: boolean;
}

/** The AI SDK's `LanguageModelMiddleware`. */
export interface VerifyingMiddleware extends Flushable {
  readonly specificationVersion: 'v3';
  wrapGenerate<Params extends CallParams, Result extends GenerateResult>(call: {
    readonly doGenerate: () => PromiseLike<Result>;
    readonly params: Params;
    readonly model: Model<NoInfer<Params>>;
  }): Promise<Result>;
  wrapStream<Params extends CallParams, Result extends StreamResult>(call: {
    readonly doStream: () => PromiseLike<Result>;
    readonly params: Params;
    readonly model: Model<NoInfer<Params>>;
  }): Promise<Result>;
}

/** For `wrapLanguageModel`: checks the text of `generateText` and `streamText` before the reader sees it. */
export function verifyingMiddleware(options: MiddlewareOptions): VerifyingMiddleware {
  demandOptions('verifyingMiddleware', options, { ...AGENT_KEYS, sources: true } satisfies Keys<MiddlewareOptions>);
  const { fields, sources = true } = options;
  demand(typeof sources === 'boolean', 'sources', 'true or false', sources);
  const settings = { ...agentCheckingOf(options), fields, sources };
  const { policy, watch } = settings;
  function observe(call: Call<CallParams>, content: readonly Part[]): void {
    if (content.some(({ type }) => type === 'text')) watch.later(() => call.checked(content));
  }
  return {
    specificationVersion: 'v3',
    async wrapGenerate({ doGenerate, params, model }) {
      const call = new Call(settings, params, model);
      const result = await doGenerate();
      call.note({ type: 'response-metadata', id: result.response?.id });
      if (policy !== 'observe') return call.finish({ ...result, content: await call.checked(result.content) });
      observe(call, result.content);
      return result;
    },
    async wrapStream({ doStream, params, model }) {
      const call = new Call(settings, params, model);
      const result = await doStream();
      if (policy !== 'observe') return { ...result, stream: checkedStream(call, result.stream) };
      return { ...result, stream: observedStream(result.stream, (content) => observe(call, content)) };
    },
    flush: watch.flush,
  };
}
