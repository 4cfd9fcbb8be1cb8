import { demandOptions, type Keys } from '../../core/options.ts';
import { demand } from '../../core/validate.ts';
import { POLICIES } from '../../verify/release/policy.ts';
import { CHECK_KEYS, validateCheckOptions } from '../checking.ts';
import {
  type CallParams,
  type GenerateResult,
  joinText,
  type Model,
  type Part,
  type StreamResult,
} from './protocol.ts';
import { type MiddlewareOptions, Step } from './step.ts';
import { checkedStream } from './stream.ts';

export type { MiddlewareOptions };

/** The AI SDK's `LanguageModelMiddleware`. */
export interface VerifyingMiddleware {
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
  validateCheckOptions(options, POLICIES);
  const { context } = options;
  demand(context === undefined || typeof context === 'function', 'context', 'a function that gives passages', context);
  return {
    specificationVersion: 'v3',
    async wrapGenerate({ doGenerate, params, model }) {
      const step = new Step(options, params, model);
      const result = await doGenerate();
      const content = await checkedContent(step, result.content);
      return step.finish({ ...result, content });
    },
    async wrapStream({ doStream, params, model }) {
      const step = new Step(options, params, model);
      const result = await doStream();
      return { ...result, stream: checkedStream(step, result.stream) };
    },
  };
}

async function checkedContent(step: Step<CallParams>, parts: readonly Part[]): Promise<Part[]> {
  const checked: Part[] = [];
  let run: Part[] = [];
  async function endRun(callsTool: boolean): Promise<void> {
    const answer = joinText(run);
    let text = '';
    if (answer.trim()) for await (const piece of step.release(answer, () => callsTool)) text += piece.text;
    if (text) checked.push({ ...run[0]!, text });
    run = [];
  }
  for (const part of parts) {
    // A provider that cites its sources breaks the text at each one, even within a sentence.
    if (part.type !== 'text' && part.type !== 'source') await endRun(part.type === 'tool-call');
    (part.type === 'text' ? run : checked).push(part);
    step.note(part);
  }
  await endRun(false);
  return checked;
}
