// Turns a model option, a name or the user's own object, into a model whose failures can't pass for results.
import type { CallOptions } from '../core/call.ts';
import { GroundwireError, messageOf } from '../core/errors.ts';
import type { Marker } from '../core/marker.ts';
import type { Embedder, Entailer, Reader, Reranker } from '../core/models.ts';
import { demandKind } from '../core/validate.ts';
import { createEmbedder } from './embedder.ts';
import { createEntailer } from './entailer.ts';
import { createHashingEmbedder, hashingDimensionsOf } from './hashing-embedder.ts';
import { DEFAULT_MODELS } from './hub/catalog.ts';
import { createMarker } from './marker.ts';
import { createReader } from './reader.ts';
import { createReranker } from './reranker.ts';

export function embedderFrom(option: Embedder | string | undefined): Embedder {
  const dimensions = typeof option === 'string' ? hashingDimensionsOf(option) : undefined;
  const model = dimensions
    ? createHashingEmbedder({ dimensions })
    : resolve(option, 'embed', (name) => createEmbedder({ model: name }));
  return {
    id: model.id,
    async embed(texts, options) {
      const vectors = await checked(
        model.id,
        texts,
        options,
        () => model.embed(texts, options),
        (vector) => vector.length > 0 && vector.every(Number.isFinite),
      );
      return vectors.map((vector) => (vector instanceof Float32Array ? vector : Float32Array.from(vector)));
    },
  };
}

export function rerankerFrom(option: Reranker | string | false | undefined): Reranker | undefined {
  if (option === false || option === 'off') return undefined;
  const model = resolve(option, 'rerank', createReranker);
  return {
    id: model.id,
    rerank: (pairs, options) => checked(model.id, pairs, options, () => model.rerank(pairs, options), Number.isFinite),
  };
}

export function entailerFrom(option: Entailer | string | undefined): Entailer {
  const model = resolve(option, 'entail', createEntailer);
  return {
    id: model.id,
    entail: (pairs, options) =>
      checked(
        model.id,
        pairs,
        options,
        () => model.entail(pairs, options),
        ({ entailment, neutral, contradiction }) => [entailment, neutral, contradiction].every((p) => p >= 0 && p <= 1),
      ),
  };
}

export function createAnswerability(): Marker {
  return createMarker(DEFAULT_MODELS.answerability, 'Looking for the answer');
}

export function readerFrom(option: Reader | string): Reader {
  const model = resolve(option, 'read', createReader);
  return {
    id: model.id,
    read: (pairs, options) =>
      checked(
        model.id,
        pairs,
        options,
        () => model.read(pairs, options),
        ({ margin }) => Number.isFinite(margin),
      ),
  };
}

function resolve<Model extends { readonly id: string }>(
  option: Model | string | undefined,
  method: keyof Model & string,
  create: (name?: string) => Model,
): Model {
  if (option === undefined || typeof option === 'string') return create(option);
  const isModel = typeof option?.id === 'string' && typeof option[method] === 'function';
  demandKind(isModel, 'A model', `a name, a folder, or an object with \`id\` and \`${method}\``, option);
  return option;
}

async function checked<Output>(
  id: string,
  inputs: readonly unknown[],
  options: CallOptions | undefined,
  run: () => Promise<Output[]>,
  isValid: (output: Output) => boolean,
): Promise<Output[]> {
  options?.signal?.throwIfAborted();
  if (inputs.length === 0) return [];
  try {
    const outputs = await run();
    if (outputs.length !== inputs.length)
      throw new Error(`it gave ${outputs.length} results for ${inputs.length} inputs`);
    if (!outputs.every(isValid)) throw new Error('it gave a value that is missing or out of range');
    return outputs;
  } catch (cause) {
    options?.signal?.throwIfAborted();
    if (cause instanceof GroundwireError) throw cause;
    throw new GroundwireError('MODEL_FAILED', `The model ${id} failed: ${messageOf(cause)}`, { cause });
  }
}
