// Any AI SDK language model, behind two calls whose failures can't pass for replies.
import type { FinishReason, LanguageModel, ProviderMetadata } from 'ai';
import type { CallOptions } from '../../core/call.ts';
import { GroundwireError, messageOf } from '../../core/errors.ts';
import type { Generation, Message } from '../../core/models.ts';
import { callService, cutShort, explained, inTime } from './failures.ts';
import type { Caller } from './service.ts';

export interface LlmRequest {
  readonly system: string;
  readonly messages: readonly Message[];
  readonly temperature: number;
  readonly maxOutputTokens: number;
}

export interface Llm {
  complete(request: LlmRequest, options: CallOptions): Promise<Generation>;
  stream(request: LlmRequest, options: CallOptions): AsyncGenerator<Generation>;
}

interface Ending {
  readonly finishReason: FinishReason;
  readonly rawFinishReason: string | undefined;
  readonly providerMetadata: ProviderMetadata | undefined;
}

export function createLlm(caller: Caller, load: () => Promise<LanguageModel>): Llm {
  let asksForLogprobs = true;

  const settingsOf = async (request: LlmRequest) => ({
    ...request,
    model: await load(),
    messages: [...request.messages],
    maxRetries: caller.maxRetries,
    // With no alternatives asked for, Ollama leaves out a field that the SDK demands.
    providerOptions: asksForLogprobs ? { openai: { logprobs: 1 } } : undefined,
  });

  async function* whole(request: LlmRequest, options: CallOptions): AsyncGenerator<Generation> {
    const [{ generateText }, settings] = await Promise.all([import('ai'), settingsOf(request)]);
    const reply = await callService(caller, options, (abortSignal) => generateText({ ...settings, abortSignal }));
    yield { ...endOf(caller, reply, true), text: reply.text };
  }

  async function* inParts(request: LlmRequest, options: CallOptions): AsyncGenerator<Generation> {
    const [{ streamText }, settings] = await Promise.all([import('ai'), settingsOf(request)]);
    const stop = new AbortController();
    // Errors also come as parts. Without a handler, the SDK would print them.
    const { fullStream } = streamText({ ...settings, abortSignal: stop.signal, onError() {} });
    const parts = fullStream[Symbol.asyncIterator]();
    try {
      for (;;) {
        const { done, value: part } = await inTime(caller, options, stop, () => parts.next());
        if (done) throw cutShort(caller);
        if (part.type === 'error') throw explained(caller, part.error);
        if (part.type === 'text-delta') yield { text: part.text };
        if (part.type === 'finish-step') return yield { ...endOf(caller, part, false), text: '' };
      }
    } finally {
      stop.abort();
    }
  }

  /** Asks again after an empty reply, and without log-probabilities where a server refuses them. */
  async function* persist(ask: () => AsyncGenerator<Generation>): AsyncGenerator<Generation> {
    for (let empties = 0; empties < 2; ) {
      const askedForLogprobs = asksForLogprobs;
      let hasBegun = false;
      try {
        for await (const part of ask()) {
          hasBegun ||= part.text.trim() !== '';
          if (hasBegun) yield part;
          else if (part.truncated) throw failure(caller, 'reached its token limit before it wrote anything. Raise it.');
        }
        if (hasBegun) return;
        empties++;
      } catch (error) {
        if (hasBegun || !askedForLogprobs || !/logprobs/i.test(messageOf(error))) throw error;
        asksForLogprobs = false;
      }
    }
    throw failure(caller, 'gave an empty reply twice. Try again, or try another model.');
  }

  return {
    complete: async (request, options) => (await persist(() => whole(request, options)).next()).value,
    stream: (request, options) => persist(() => inParts(request, options)),
  };
}

/** A stream that ends with no reason given was cut. A whole reply needs none. */
function endOf(caller: Caller, ending: Ending, isWhole: boolean): Omit<Generation, 'text'> {
  const { finishReason, rawFinishReason, providerMetadata } = ending;
  if (finishReason === 'content-filter') throw failure(caller, "was stopped by its provider's content filter.");
  if (finishReason === 'error' || (finishReason === 'other' && !rawFinishReason && !isWhole)) throw cutShort(caller);
  const tokens = providerMetadata?.openai?.logprobs;
  const values = Array.isArray(tokens) ? tokens.map((token) => Object(token).logprob) : [];
  const logprobs = values.length > 0 && values.every(Number.isFinite) ? values.map((v) => Math.min(v, 0)) : undefined;
  return { logprobs, truncated: finishReason === 'length' };
}

function failure({ id }: Caller, message: string): GroundwireError {
  return new GroundwireError('MODEL_FAILED', `${id} ${message}`);
}
