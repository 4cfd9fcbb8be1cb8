// Ollama cuts an input that overflows its context, and says nothing. Only its own API can be told to refuse instead.
import type { CallOptions } from '../../core/call.ts';
import { GroundwireError } from '../../core/errors.ts';
import { fetchJson } from './call.ts';
import { objectionIn } from './failures.ts';
import type { ModelCall } from './protocol.ts';
import type { Service } from './service.ts';

/** A token is at least a byte, so these fit the default context of 4,096 tokens, and the smallest embedders' 256. */
const SAFE_PROMPT_BYTES = 4000;
const SAFE_TEXT_BYTES = 250;

/** Refuses a prompt that would lose its start. Ollama keeps what it has read, so the real request doesn't pay again. */
export async function demandRoom(
  service: Service,
  { system, messages: turns }: Pick<ModelCall, 'system' | 'messages'>,
  options: CallOptions,
): Promise<void> {
  const messages = system === undefined ? turns : [{ role: 'system', content: system }, ...turns];
  if (Buffer.byteLength(messages.map(({ content }) => content).join('')) <= SAFE_PROMPT_BYTES) return;
  const body = { messages, stream: false, think: false, options: { num_predict: 1 } };
  if (!(await overflows(service, 'chat', body, options))) return;
  const message = `The prompt is longer than the context of ${service.id}, and Ollama would drop its start. Start Ollama with a larger OLLAMA_CONTEXT_LENGTH, or give it fewer or shorter passages.`;
  throw new GroundwireError('LIMIT_EXCEEDED', message);
}

/** The places of the texts that an embedder cuts. It tries the longest first, and stops at one that fits. */
export async function findCutTexts(
  service: Service,
  texts: readonly string[],
  options: CallOptions,
): Promise<number[]> {
  const sizes = texts.map((text) => Buffer.byteLength(text));
  const cut: number[] = [];
  for (const place of [...sizes.keys()].sort((a, b) => sizes[b]! - sizes[a]!)) {
    if (sizes[place]! <= SAFE_TEXT_BYTES || !(await overflows(service, 'embed', { input: texts[place] }, options)))
      break;
    cut.push(place);
  }
  return cut;
}

/** Any other failure is left for the real request to meet: a proxy may pass on nothing but /v1. */
async function overflows(service: Service, path: string, body: object, options: CallOptions): Promise<boolean> {
  try {
    await fetchJson(service, `../api/${path}`, { ...body, model: service.model, truncate: false }, options);
    return false;
  } catch (error) {
    options.signal?.throwIfAborted();
    return /exceeds.*context/.test(objectionIn(error) ?? '');
  }
}
