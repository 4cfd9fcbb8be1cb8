import { GroundwireError } from '../../core/errors.ts';
import type { Embedder } from '../../core/models.ts';
import { normalise } from '../../math/vectors.ts';
import { callService } from './failures.ts';
import { openAiOf } from './providers.ts';
import { baseUrlOf, type ServiceOptions, serviceOf } from './service.ts';

export interface HostedEmbedderOptions extends ServiceOptions {
  readonly queryPrefix?: string;
  readonly passagePrefix?: string;
}

/** Far below OpenAI's 2,048 texts and 300,000 tokens a request, so that a server on a CPU replies in time too. */
const TEXTS_A_CALL = 128;
const BYTES_A_CALL = 100_000;
/** OpenAI refuses a text of over 8,192 tokens, and a token is at least a byte. */
const BYTES_A_TEXT = 8000;

export function isHosted(model: string): boolean {
  return /^(?:openai|ollama|anthropic):/.test(model);
}

/** "openai:MODEL", on any compatible server, or "ollama:MODEL". */
export function createHostedEmbedder(model: string, options: HostedEmbedderOptions): Embedder {
  const { queryPrefix = '', passagePrefix = '', baseUrl } = options;
  const provider = providerOf(model);
  const settings = JSON.stringify({
    ...((queryPrefix || passagePrefix) && { queryPrefix, passagePrefix }),
    ...(baseUrl && { baseUrl: baseUrlOf(provider, baseUrl) }),
  });
  return {
    id: settings === '{}' ? model : `${model} ${settings}`,
    async embed(texts, call) {
      if (texts.length === 0) return [];
      // Not before, so that an index can be opened and counted without a key.
      const service = serviceOf(model, [provider], options)!;
      const [{ embedMany }, client] = await Promise.all([import('ai'), openAiOf(service)]);
      const prefix = call.kind === 'question' ? queryPrefix : passagePrefix;
      const inputs = texts.map((text, index) => {
        // An empty text is refused.
        const whole = prefix + text.trim() || ' ';
        const { read } = new TextEncoder().encodeInto(whole, new Uint8Array(BYTES_A_TEXT));
        if (read < whole.length) call.onTruncated?.(index);
        return whole.slice(0, read);
      });
      const vectors: Float32Array[] = [];
      for (const values of batchesOf(inputs)) {
        const { embeddings } = await callService(service, call, (abortSignal) =>
          embedMany({ model: client.embedding(service.model), values, maxRetries: service.maxRetries, abortSignal }),
        );
        vectors.push(...embeddings.map((vector) => normalise(Float32Array.from(vector))));
        call.onProgress?.({ task: `Embedding ${call.kind}s`, done: vectors.length, total: texts.length });
      }
      return vectors;
    },
  };
}

/** An index may come from anyone, so an address that it names gets the user's key only if it is theirs anyway. */
export function keyForStored(model: string, baseUrl: string | undefined): Pick<ServiceOptions, 'apiKey'> {
  return baseUrl === undefined || baseUrl === baseUrlOf(providerOf(model)) ? {} : { apiKey: '' };
}

function providerOf(model: string): 'openai' | 'ollama' {
  const provider = /^(openai|ollama):./.exec(model)?.[1];
  if (provider) return provider as 'openai' | 'ollama';
  throw new GroundwireError('INVALID_OPTION', `A hosted embedder must be openai:MODEL or ollama:MODEL, not ${model}.`);
}

function batchesOf(texts: readonly string[]): string[][] {
  const batches: string[][] = [];
  let room = 0;
  for (const text of texts) {
    const bytes = Buffer.byteLength(text);
    if (bytes > room || (batches.at(-1)?.length ?? TEXTS_A_CALL) === TEXTS_A_CALL) {
      batches.push([]);
      room = BYTES_A_CALL;
    }
    batches.at(-1)!.push(text);
    room -= bytes;
  }
  return batches;
}
