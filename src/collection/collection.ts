import { LRUCache } from 'lru-cache';
import { GroundwireError } from '../core/errors.ts';
import { type Limits, validateLimits } from '../core/limits.ts';
import type { Marker } from '../core/marker.ts';
import type { Embedder, Reader, Reranker } from '../core/models.ts';
import { demand, demandCount } from '../core/validate.ts';
import { DEFAULT_PASSAGES, type PassageSettings } from '../documents/passages.ts';
import { createEmbedder, embedderOptionsOf } from '../models/embedder.ts';
import { hashingDimensionsOf } from '../models/hashing-embedder.ts';
import { DEFAULT_MODELS } from '../models/hub/catalog.ts';
import { createAnswerability, embedderFrom, readerFrom, rerankerFrom } from '../models/resolve.ts';
import { openStore } from '../store/open-store.ts';
import type { Store } from '../store/store.ts';
import type { IndexSettings, SharedSettings, StoredSettings, Typed } from './settings.ts';

export interface CollectionOptions extends Partial<PassageSettings> {
  /** An index file, which is made if need be, or a `postgres://` URL. Without it, the index is in memory. */
  readonly path?: string;
  /** Collections share an index's embedder and nothing else. */
  readonly collection?: string;
  /** A Hugging Face name, a folder, "hashing", or your own. An existing index remembers it. */
  readonly embedder?: Embedder | string;
  readonly reranker?: Reranker | string | false;
  /** An extractive model for `requireAnswer`, in place of the answerability model. */
  readonly reader?: Reader | string;
  /** Whether text repeated across many documents is left out of what is searched. Default true. */
  readonly removeBoilerplate?: boolean;
  readonly limits?: Partial<Limits>;
}

/** An open collection with its models: what every step of the pipeline works on. */
export interface Collection {
  readonly store: Omit<Store, 'settings' | 'shared'>;
  readonly settings: Typed<StoredSettings>;
  readonly shared: Typed<SharedSettings>;
  readonly options: CollectionOptions;
  readonly reranker: Reranker | undefined;
  readonly reader: Reader | undefined;
  readonly answerability: Marker;
  /** Aborted on closing, to end work in the background. */
  readonly closing: AbortController;
  /** Results that are costly to work out, each under a key that names all it depends on. */
  readonly memory: LRUCache<string, Promise<unknown>>;
}

const MEMORY_SIZE = 256;

export async function openCollection(
  options: CollectionOptions,
  answerability: Marker = createAnswerability(),
): Promise<Collection> {
  const { path, collection: name = 'default', passageSize, overlap } = options;
  demand(path === undefined || (typeof path === 'string' && path !== ''), 'path', 'a file name or URL', path);
  demand(typeof name === 'string' && name.trim() !== '', 'collection', 'a name', name);
  validateLimits(options.limits);
  demandCount('passageSize', passageSize, 32);
  demandCount('overlap', overlap, 0);
  const size = passageSize ?? DEFAULT_PASSAGES.passageSize;
  demand((overlap ?? 0) <= size / 2, 'overlap', `at most half of the passage size, ${size}`, overlap);
  const reader = options.reader === undefined ? undefined : readerFrom(options.reader);
  const models = { reranker: rerankerFrom(options.reranker), reader, answerability };
  const given = options.embedder === undefined ? undefined : embedderForIndex(options.embedder);
  const store = await openStore(path, name);
  const shared: Collection['shared'] = store.shared;
  try {
    const indexSettings = await shared.get('recipe');
    // A bare name agrees with whatever prefixes and precision the index recorded for it.
    const isRecorded = indexSettings?.embedder && embedderOptionsOf(indexSettings.embedder).model === options.embedder;
    const collection = {
      store,
      settings: store.settings,
      shared,
      options: { ...options, embedder: isRecorded ? undefined : given },
      ...models,
      closing: new AbortController(),
      memory: new LRUCache<string, Promise<unknown>>({ max: MEMORY_SIZE }),
    };
    if (indexSettings) checkIndexSettings(collection, indexSettings, isRecorded ? undefined : given?.id);
    return collection;
  } catch (error) {
    await store.close();
    throw error;
  }
}

/** Only the default model is known to lose next to nothing in 8 bits, so only it is run that way unasked. */
export function embedderForIndex(option: Embedder | string = DEFAULT_MODELS.embedder): Embedder {
  return embedderFrom(option === DEFAULT_MODELS.embedder ? createEmbedder({ precision: 'int8' }) : option);
}

export function remember<T>(collection: Collection, key: string, work: () => Promise<T>): Promise<T> {
  const { memory } = collection;
  const known = memory.get(key) as Promise<T> | undefined;
  const result = known ?? work();
  memory.set(key, result);
  return result.catch((error: unknown) => {
    if (memory.peek(key) === result) memory.delete(key);
    // Another caller's abort is no reason for this one to fail.
    return known && !(error instanceof GroundwireError) ? remember(collection, key, work) : Promise.reject(error);
  });
}

/** For a result that holds only until the collection is next written to. */
export async function rememberUntilWrite<T>(collection: Collection, key: string, work: () => Promise<T>): Promise<T> {
  return remember(collection, `${key} ${await collection.store.revision()}`, work);
}

export function loadIndexSettings(collection: Collection): Promise<IndexSettings | undefined> {
  return collection.shared.get('recipe');
}

/** The settings of the index, or those that it will get. */
export async function plannedIndexSettings(
  collection: Collection,
): Promise<Omit<IndexSettings, 'embedder' | 'dimensions'>> {
  const { passageSize = DEFAULT_PASSAGES.passageSize, removeBoilerplate = true } = collection.options;
  const { overlap = Math.min(DEFAULT_PASSAGES.overlap, Math.floor(passageSize / 2)) } = collection.options;
  return (await loadIndexSettings(collection)) ?? { passageSize, overlap, removeBoilerplate };
}

/** The embedder that was given, or else the one that the index names. Undefined for a corpus of bare vectors. */
export async function loadEmbedder(collection: Collection): Promise<Embedder | undefined> {
  if (collection.options.embedder) return collection.options.embedder as Embedder;
  const id = (await loadIndexSettings(collection))?.embedder;
  if (id === null) return undefined;
  const option = id === undefined || hashingDimensionsOf(id) ? id : createEmbedder(embedderOptionsOf(id));
  return remember(collection, `embedder ${id}`, async () => embedderForIndex(option));
}

export function checkIndexSettings({ options }: Collection, built: IndexSettings, embedder: string | undefined): void {
  const asked = { ...options, embedder: built.embedder === null ? undefined : embedder };
  for (const key of ['embedder', 'passageSize', 'overlap', 'removeBoilerplate'] as const) {
    if (asked[key] === undefined || asked[key] === built[key]) continue;
    const message = `The index was built with ${key} ${built[key]}, not ${asked[key]}. Use that, or build a new index.`;
    throw new GroundwireError('INDEX_INCOMPATIBLE', message);
  }
}
