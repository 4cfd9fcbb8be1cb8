import { GroundwireError } from '../../core/errors.ts';
import { demandOptions, type Keys } from '../../core/options.ts';
import { demand } from '../../core/validate.ts';
import type { Flushable } from '../../pipeline/watch/watch.ts';
import { POLICIES } from '../../verify/release/policy.ts';
import { CHECK_KEYS, type CheckOptions, checkingOf } from '../checking.ts';
import type { ContextOf } from '../step.ts';
import { Call, type ContextRequest } from './call.ts';
import type { CallParams, GenerateResult, Model, Part, StreamResult } from './protocol.ts';
import { checkedStream, observedStream } from './stream.ts';

export interface MiddlewareOptions extends CheckOptions {
  /** What the answer is checked against. By default, the tools' results. */
  readonly context?: ContextOf<ContextRequest>;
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
  demandOptions('verifyingMiddleware', options, { ...CHECK_KEYS, context: true } satisfies Keys<MiddlewareOptions>);
  const checking = checkingOf(options, POLICIES);
  const { context = ({ toolResults }) => toolResults } = options;
  demand(typeof context === 'function', 'context', 'a function that gives passages', context);
  const { policy, watch } = checking;
  function observe(call: Call<CallParams>, content: readonly Part[]): void {
    if (content.some(({ type }) => type === 'text')) watch.later(() => call.checked(content));
  }
  function callOf<Params extends CallParams>(params: Params, model: Model<Params>): Call<Params> {
    if (params.responseFormat?.type === 'json' && policy !== 'observe') {
      const message = "Structured output can't be verified or marked. Make this call with the model unwrapped.";
      throw new GroundwireError('INVALID_OPTION', message);
    }
    return new Call(checking, context, params, model);
  }
  return {
    specificationVersion: 'v3',
    async wrapGenerate({ doGenerate, params, model }) {
      const call = callOf(params, model);
      const result = await doGenerate();
      call.note({ type: 'response-metadata', id: result.response?.id });
      if (policy !== 'observe') return call.finish({ ...result, content: await call.checked(result.content) });
      observe(call, result.content);
      return result;
    },
    async wrapStream({ doStream, params, model }) {
      const call = callOf(params, model);
      const result = await doStream();
      if (policy !== 'observe') return { ...result, stream: checkedStream(call, result.stream) };
      return { ...result, stream: observedStream(result.stream, (content) => observe(call, content)) };
    },
    flush: watch.flush,
  };
}
