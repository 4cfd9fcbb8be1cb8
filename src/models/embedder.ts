import { resolve } from 'node:path';
import type { Embedder } from '../core/models.ts';
import { demandOptions, type Keys } from '../core/options.ts';
import { demand, demandCount, demandOneOf } from '../core/validate.ts';
import { normalise } from '../math/vectors.ts';
import { encodeAll, lazily, loadEncoder } from './encoder.ts';
import { PRECISIONS, type Precision } from './graph/layers.ts';
import { createHostedEmbedder, isHosted, keyForStored } from './hosted/embedder.ts';
import { SERVICE_KEYS, type ServiceOptions } from './hosted/service.ts';
import { checkpointNameOf, DEFAULT_MODELS } from './hub/catalog.ts';
import { type Checkpoint, findCheckpoint, isFolder } from './hub/checkpoint.ts';
import { readPooling, statedPrompts } from './sentence-transformers.ts';

export interface EmbedderOptions extends ServiceOptions {
  /** A Hugging Face name, a folder, or a hosted model: "openai:MODEL" or "ollama:MODEL". */
  readonly model?: string;
  /** Put before each question, for models trained with one, such as E5's "query: ". */
  readonly queryPrefix?: string;
  readonly passagePrefix?: string;
  /** Default "float32". "int8" is faster, and its vectors differ a little. */
  readonly precision?: Precision;
  /** The most texts in a request to a hosted model. Default 128, halved until the server accepts it. */
  readonly batchSize?: number;
}

const EMBEDDER_KEYS: Keys<EmbedderOptions> = {
  model: true,
  queryPrefix: true,
  passagePrefix: true,
  precision: true,
  batchSize: true,
  ...SERVICE_KEYS,
};

/** An embedder that gives unit vectors. The model loads on first use. */
export function createEmbedder(options: EmbedderOptions = {}): Embedder {
  demandOptions('createEmbedder', options, EMBEDDER_KEYS);
  const { model = DEFAULT_MODELS.embedder, queryPrefix = '', passagePrefix = '', precision = 'float32' } = options;
  demand(typeof model === 'string', 'model', 'a name or a folder', model);
  demandOneOf('precision', precision, PRECISIONS);
  demandCount('batchSize', options.batchSize, 1);
  if (isHosted(model)) return createHostedEmbedder(model, options);
  demand(options.baseUrl === undefined, 'With a base URL, the embedder', 'openai:MODEL or ollama:MODEL', model);
  const load = lazily(async (call) => {
    const checkpoint = await findCheckpoint(checkpointNameOf(model), { ...call, vet: readPooling });
    const pool = await readPooling(checkpoint);
    if ((options.queryPrefix ?? options.passagePrefix) === undefined) await warnOfPrompts(checkpoint);
    return { pool, encoder: await loadEncoder(model, 'states', call, precision) };
  });
  const name = isFolder(model) ? resolve(model) : model;
  const settings = JSON.stringify({
    ...((queryPrefix || passagePrefix) && { queryPrefix, passagePrefix }),
    ...(precision !== 'float32' && { precision }),
  });
  return {
    id: settings === '{}' ? name : `${name} ${settings}`,
    async embed(texts, call) {
      if (texts.length === 0) return [];
      const { encoder, pool } = await load(call);
      const prefix = call.kind === 'question' ? queryPrefix : passagePrefix;
      const inputs = texts.map((text) => [prefix + text.trim()] as const);
      return encodeAll(encoder, inputs, { ...call, task: `Embedding ${call.kind}s` }, (states, encoding, index) => {
        if (call.onTruncated && encoding.getOverflowing().length > 0) call.onTruncated(index);
        return normalise(pool(states, encoder.files.architecture.width));
      });
    },
  };
}

/** The options behind an embedder's id, so that an index can be opened without repeating them. */
export function embedderOptionsOf(id: string): EmbedderOptions {
  const settings = id.search(/ \{"(?:queryPrefix|precision|baseUrl)":/);
  if (settings < 0) return { model: id };
  const options = { model: id.slice(0, settings), ...JSON.parse(id.slice(settings)) };
  return { ...options, ...keyForStored(options.model, options.baseUrl) };
}

/** They are not applied unasked, which would change the vectors of indexes that were made without them. */
async function warnOfPrompts(checkpoint: Checkpoint): Promise<void> {
  const prompts = await statedPrompts(checkpoint);
  if (prompts.length === 0) return;
  const shown = JSON.stringify(Object.fromEntries(prompts));
  const message = `${checkpoint.name} expects prefixes, and was given none: ${shown}. Give them as queryPrefix and passagePrefix (--query-prefix, --passage-prefix).`;
  process.emitWarning(message, 'GroundwireWarning');
}
