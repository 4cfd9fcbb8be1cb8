// Speaks the AI SDK's language model protocol. The SDK's own functions won't do: each release refuses later versions.
import type { CallOptions } from '../../core/call.ts';
import type { Message } from '../../core/models.ts';
import { callService, inTime } from './call.ts';
import { cutShort, explained } from './failures.ts';
import type { Caller } from './service.ts';

/** These agree on all that is used here, except the form of `finishReason`. */
export const SPECIFICATIONS = ['v2', 'v3', 'v4'];

/** The outline of an AI SDK language model. */
export interface SdkModel {
  readonly specificationVersion: string;
  readonly provider: string;
  readonly modelId: string;
  doGenerate(options: never): unknown;
  doStream(options: never): unknown;
}

export interface ModelCall {
  readonly system?: string;
  readonly messages: readonly Message[];
  readonly temperature?: number;
  readonly maxOutputTokens: number;
  /** From version 4. */
  readonly reasoning?: string;
  readonly providerOptions?: { readonly openai: object };
}

export interface Token {
  readonly token: string;
  readonly logprob: number;
  readonly top_logprobs?: readonly Token[];
}

/** Some of a reply. The last has `end`. */
export interface Piece {
  readonly text: string;
  readonly end?: { readonly reason: string; readonly tokens: readonly Token[] };
}

interface Ending {
  readonly finishReason: string | { readonly unified: string; readonly raw?: string };
  readonly providerMetadata?: { readonly openai?: { readonly logprobs?: unknown } };
}

interface Reply extends Ending {
  readonly content: readonly { readonly type: string; readonly text?: string }[];
}

type StreamPart =
  | { readonly type: 'text-delta'; readonly delta: string }
  | { readonly type: 'error'; readonly error: unknown }
  | ({ readonly type: 'finish' } & Ending);

export async function generateWhole(
  caller: Caller,
  model: SdkModel,
  call: ModelCall,
  options: CallOptions,
): Promise<Required<Piece>> {
  const reply = await callService(caller, options, async (signal) => model.doGenerate(paramsOf(call, signal)) as Reply);
  const text = reply.content.map((part) => (part.type === 'text' ? part.text : '')).join('');
  return { text, end: endOf(reply) };
}

export async function* generateInPieces(
  caller: Caller,
  model: SdkModel,
  call: ModelCall,
  options: CallOptions,
): AsyncGenerator<Piece> {
  const stop = new AbortController();
  const open = async (signal: AbortSignal) =>
    model.doStream(paramsOf(call, signal)) as { stream: ReadableStream<StreamPart> };
  try {
    const parts = (await callService(caller, options, open, stop)).stream.getReader();
    for (;;) {
      const { done, value: part } = await inTime(caller, options, stop, () => parts.read());
      if (done) throw cutShort(caller);
      if (part.type === 'error') throw part.error;
      if (part.type === 'text-delta') yield { text: part.delta };
      if (part.type !== 'finish') continue;
      // A stream that ends with no reason given was cut. A whole reply needs none.
      const end = endOf(part);
      if (end.reason === 'unknown') throw cutShort(caller);
      return yield { text: '', end };
    }
  } catch (error) {
    options.signal?.throwIfAborted();
    throw explained(caller, error);
  } finally {
    stop.abort();
  }
}

function paramsOf({ system, messages, ...settings }: ModelCall, abortSignal: AbortSignal): never {
  const turns = messages.map(({ role, content }) => ({ role, content: [{ type: 'text', text: content }] }));
  const prompt = system === undefined ? turns : [{ role: 'system', content: system }, ...turns];
  return { ...settings, prompt, abortSignal } as never;
}

/** With the reason in the words of version 2. */
function endOf({ finishReason, providerMetadata }: Ending): Required<Piece>['end'] {
  const { unified, raw } = typeof finishReason === 'string' ? { unified: finishReason, raw: 'given' } : finishReason;
  const tokens = providerMetadata?.openai?.logprobs;
  const areUsable = Array.isArray(tokens) && tokens.every((token) => Number.isFinite(Object(token).logprob));
  return { reason: unified === 'other' && !raw ? 'unknown' : unified, tokens: areUsable ? tokens : [] };
}
