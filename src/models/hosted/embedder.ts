import type { CallOptions } from '../../core/call.ts';
import { GroundwireError } from '../../core/errors.ts';
import type { Embedder } from '../../core/models.ts';
import { normalise } from '../../math/vectors.ts';
import { callService } from './call.ts';
import { objectionIn } from './failures.ts';
import { findCutTexts } from './ollama.ts';
import { openAiOf } from './providers.ts';
import { baseUrlOf, type Service, type ServiceOptions, serviceOf } from './service.ts';

export interface HostedEmbedderOptions extends ServiceOptions {
  readonly queryPrefix?: string;
  readonly passagePrefix?: string;
  readonly batchSize?: number;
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
  let batchSize = options.batchSize ?? TEXTS_A_CALL;
  return {
    id: settings === '{}' ? model : `${model} ${settings}`,
    async embed(texts, call) {
      if (texts.length === 0) return [];
      // Not before, so that an index can be opened and counted without a key.
      const service = serviceOf(model, [provider], options)!;
      const prefix = call.kind === 'question' ? queryPrefix : passagePrefix;
      // An empty text is refused.
      const wholes = texts.map((text) => prefix + text.trim() || ' ');
      const room = new Uint8Array(BYTES_A_TEXT);
      const inputs = wholes.map((whole) => whole.slice(0, new TextEncoder().encodeInto(whole, room).read));
      const vectors: Float32Array[] = [];
      // Servers allow as few as ten texts a request, and each words its objection in its own way.
      let size = batchSize;
      while (vectors.length < inputs.length) {
        const batch = withinBytes(inputs.slice(vectors.length, vectors.length + size));
        try {
          vectors.push(...(await embedBatch(service, batch, call)));
        } catch (error) {
          if (batch.length === 1 || objectionIn(error) === undefined) throw error;
          size = Math.ceil(batch.length / 2);
        }
        call.onProgress?.({ task: `Embedding ${call.kind}s`, done: vectors.length, total: texts.length });
      }
      // Only now is it sure that the size was at fault, and not a text.
      batchSize = size;
      const cut = new Set(call.onTruncated && provider === 'ollama' ? await findCutTexts(service, inputs, call) : []);
      for (const [place, input] of inputs.entries())
        if (cut.has(place) || input !== wholes[place]) call.onTruncated?.(place);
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

async function embedBatch(service: Service, values: string[], options: CallOptions): Promise<Float32Array[]> {
  const model = (await openAiOf(service)).embedding(service.model);
  const { response } = await callService(service, options, (abortSignal) => model.doEmbed({ values, abortSignal }));
  // The SDK has checked the vectors, but ignores their `index`. Some servers give none.
  const { data } = response!.body as { data: { embedding: number[]; index?: number }[] };
  if (data.length !== values.length) {
    throw new GroundwireError('MODEL_FAILED', `${service.id} gave ${data.length} vectors for ${values.length} texts.`);
  }
  return data
    .toSorted((a, b) => (a.index ?? 0) - (b.index ?? 0))
    .map(({ embedding }) => normalise(Float32Array.from(embedding)));
}

/** The first of the texts, as many as one request may hold. */
function withinBytes(texts: readonly string[]): string[] {
  let bytes = 0;
  return texts.filter((text) => {
    bytes += Buffer.byteLength(text);
    return bytes <= BYTES_A_CALL;
  });
}
