// Any AI SDK language model, behind two calls whose failures can't pass for replies.
import { isDeepStrictEqual } from 'node:util';
import type { CallOptions } from '../../core/call.ts';
import { GroundwireError } from '../../core/errors.ts';
import type { Generation, Message } from '../../core/models.ts';
import { cutShort, objectionIn } from './failures.ts';
import { demandRoom } from './ollama.ts';
import { generateInPieces, generateWhole, type ModelCall, type Piece, type SdkModel } from './protocol.ts';
import type { Caller, Service } from './service.ts';
import { answerTokens, thoughtFilter } from './thoughts.ts';

export const REASONING_EFFORTS = ['none', 'minimal', 'low', 'medium', 'high'] as const;

export interface LlmRequest {
  readonly system: string;
  readonly messages: readonly Message[];
  readonly temperature: number;
  /** Without one, the limit is 1,024, or 16,384 for a model that spends those on thinking. */
  readonly maxOutputTokens?: number;
  readonly reasoningEffort?: (typeof REASONING_EFFORTS)[number];
  readonly logprobs?: boolean;
}

export interface Llm {
  complete(request: LlmRequest, options: CallOptions): Promise<Generation>;
  stream(request: LlmRequest, options: CallOptions): AsyncGenerator<Generation>;
}

const ANSWER_TOKENS = 1024;
const THINKING_TOKENS = 16_384;

/** What a model can turn out to need, by the words with which its server objects otherwise. */
const OBJECTIONS = {
  // A reasoning model under a name that the SDK doesn't know, such as that of an Azure deployment.
  reasoningSettings: /max_completion_tokens/,
  noLogprobs: /logprobs/i,
  noTemperature: /temperature/i,
  // An Ollama from before "none" was allowed.
  defaultEffort: /think value|reasoning/i,
};
type Need = keyof typeof OBJECTIONS | 'roomToThink';

type Send = (call: ModelCall, model: SdkModel) => AsyncIterable<Piece>;

export function createLlm(caller: Caller | Service, load: () => Promise<SdkModel>): Llm {
  const needs = new Set<Need>();

  /** Asks again after an empty reply, and in another way where the model turns out to need it. */
  async function* persist(request: LlmRequest, options: CallOptions, send: Send): AsyncGenerator<Generation> {
    const model = await load();
    if ('model' in caller && caller.provider === 'ollama') await demandRoom(caller, request, options);
    for (let empties = 0; empties < 2; ) {
      const known = new Set(needs);
      const call = callOf(caller, request, known);
      // Judged by what was known when this try began: another call may have learnt the same meanwhile.
      const learn = (need: Need): boolean => {
        const helps = !isDeepStrictEqual(callOf(caller, request, new Set([...known, need])), call);
        if (helps) needs.add(need);
        return helps;
      };
      let hasBegun = false;
      let isAtLimit = false;
      try {
        for await (const part of answerIn(caller, send(call, model))) {
          hasBegun ||= part.text.trim() !== '';
          isAtLimit = part.truncated === true;
          if (hasBegun) yield part;
        }
      } catch (error) {
        if (hasBegun || !needsBehind(error).some(learn)) throw error;
        continue;
      }
      if (hasBegun) return;
      if (!isAtLimit) empties++;
      else if (!learn('roomToThink')) {
        throw failure(caller, 'reached its token limit before it answered. Raise that, or lower its reasoning effort.');
      }
    }
    throw failure(caller, 'gave an empty reply twice. Try again, or try another model.');
  }

  return {
    async complete(request, options) {
      const replies = persist(request, options, async function* (call, model) {
        yield await generateWhole(caller, model, call, options);
      });
      return (await replies.next()).value;
    },
    stream: (request, options) =>
      persist(request, options, (call, model) => generateInPieces(caller, model, call, options)),
  };
}

function callOf({ provider }: Caller, request: LlmRequest, needs: ReadonlySet<Need>): ModelCall {
  const { system, messages, temperature, maxOutputTokens, logprobs } = request;
  // Ollama has a model think unless it is told otherwise.
  const effort = request.reasoningEffort ?? (provider === 'ollama' && !needs.has('defaultEffort') ? 'none' : undefined);
  const openai = {
    // With no alternatives asked for, Ollama leaves out a field that the SDK demands.
    ...(logprobs && !needs.has('noLogprobs') && { logprobs: 1 }),
    ...(needs.has('reasoningSettings') && { forceReasoning: true }),
    ...(effort && provider && { reasoningEffort: effort }),
  };
  return {
    system,
    messages,
    temperature: needs.has('noTemperature') ? undefined : temperature,
    maxOutputTokens: maxOutputTokens ?? (needs.has('roomToThink') ? THINKING_TOKENS : ANSWER_TOKENS),
    reasoning: effort,
    providerOptions: { openai },
  };
}

function needsBehind(error: unknown): Need[] {
  const objection = objectionIn(error) ?? '';
  return Object.entries(OBJECTIONS).flatMap(([need, words]) => (words.test(objection) ? [need as Need] : []));
}

async function* answerIn(caller: Caller, pieces: AsyncIterable<Piece>): AsyncGenerator<Generation> {
  const withoutThoughts = thoughtFilter();
  let answer = '';
  for await (const { text: written, end } of pieces) {
    if (end?.reason === 'content-filter') throw failure(caller, "was stopped by its provider's content filter.");
    if (end?.reason === 'error') throw cutShort(caller);
    const text = withoutThoughts(written, end !== undefined);
    answer += text;
    if (end) {
      const logprobs = answerTokens(end.tokens, answer).map(({ logprob }) => Math.min(logprob, 0));
      yield { text, logprobs: logprobs.length > 0 ? logprobs : undefined, truncated: end.reason === 'length' };
    } else yield { text };
  }
}

function failure({ id }: Caller, message: string): GroundwireError {
  return new GroundwireError('MODEL_FAILED', `${id} ${message}`);
}
