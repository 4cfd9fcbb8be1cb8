import { GroundwireError } from '../core/errors.ts';
import { type Limits, validateLimits } from '../core/limits.ts';
import type { Embedder, Reader, Reranker } from '../core/models.ts';
import { demand, demandCount } from '../core/validate.ts';
import { DEFAULT_PASSAGES, type PassageSettings } from '../documents/passages.ts';
import { createEmbedder, embedderOptionsOf } from '../models/embedder.ts';
import { hashingDimensionsOf } from '../models/hashing-embedder.ts';
import { DEFAULT_MODELS } from '../models/hub/catalog.ts';
import { embedderFrom, readerFrom, rerankerFrom } from '../models/resolve.ts';
import { openStore } from '../store/open-store.ts';
import type { Store } from '../store/store.ts';

export interface CorpusOptions extends Partial<PassageSettings> {
  /** An index file, which is made if need be, or a `postgres://` URL. Without it, the index is in memory. */
  readonly path?: string;
  /** Collections share an index's embedder and nothing else. */
  readonly collection?: string;
  /** A Hugging Face name, a folder, "hashing", or your own. An existing index remembers it. */
  readonly embedder?: Embedder | string;
  readonly reranker?: Reranker | string | false;
  /** For `requireAnswer`. */
  readonly reader?: Reader | string;
  /** Whether text repeated across many documents is left out of what is searched. Default true. */
  readonly removeBoilerplate?: boolean;
  readonly limits?: Partial<Limits>;
}

/** What an index is built with, fixed by its first documents. */
export interface Recipe extends PassageSettings {
  /** Null when the vectors were given and nobody named their embedder. */
  readonly embedder: string | null;
  readonly dimensions: number;
  readonly removeBoilerplate: boolean;
}

/** An open collection with its models: what every step of the pipeline works on. */
export interface Corpus {
  readonly store: Store;
  readonly options: CorpusOptions;
  readonly reranker: Reranker | undefined;
  readonly reader: Reader;
  /** Aborted on closing, to end work in the background. */
  readonly closing: AbortController;
  /** Results that are costly to work out, each under a key that names all it depends on. */
  readonly memory: Map<string, Promise<unknown>>;
}

const MEMORY_SIZE = 256;

export async function openCorpus(options: CorpusOptions): Promise<Corpus> {
  const { path, collection = 'default', passageSize, overlap } = options;
  demand(path === undefined || (typeof path === 'string' && path !== ''), 'path', 'a file name or URL', path);
  demand(typeof collection === 'string' && collection.trim() !== '', 'collection', 'a name', collection);
  validateLimits(options.limits);
  demandCount('passageSize', passageSize, 32);
  demandCount('overlap', overlap, 0);
  const size = passageSize ?? DEFAULT_PASSAGES.passageSize;
  demand((overlap ?? 0) <= size / 2, 'overlap', `at most half of the passage size, ${size}`, overlap);
  const models = { reranker: rerankerFrom(options.reranker), reader: readerFrom(options.reader) };
  const given = options.embedder === undefined ? undefined : embedderForIndex(options.embedder);
  const store = await openStore(path, collection);
  try {
    const recipe = await store.shared.get<Recipe>('recipe');
    // A bare name agrees with whatever prefixes and precision the index recorded for it.
    const isRecorded = recipe?.embedder && embedderOptionsOf(recipe.embedder).model === options.embedder;
    const corpus = {
      store,
      options: { ...options, embedder: isRecorded ? undefined : given },
      ...models,
      closing: new AbortController(),
      memory: new Map(),
    };
    if (recipe) checkRecipe(corpus, recipe);
    return corpus;
  } catch (error) {
    await store.close();
    throw error;
  }
}

/** Only the default model is known to lose next to nothing in 8 bits, so only it is run that way unasked. */
export function embedderForIndex(option: Embedder | string = DEFAULT_MODELS.embedder): Embedder {
  return embedderFrom(option === DEFAULT_MODELS.embedder ? createEmbedder({ precision: 'int8' }) : option);
}

export function remember<T>(corpus: Corpus, key: string, work: () => Promise<T>): Promise<T> {
  const { memory } = corpus;
  const known = memory.get(key) as Promise<T> | undefined;
  const result = known ?? work();
  memory.delete(key);
  memory.set(key, result);
  if (memory.size > MEMORY_SIZE) memory.delete(memory.keys().next().value!);
  return result.catch((error: unknown) => {
    if (memory.get(key) === result) memory.delete(key);
    // Another caller's abort is no reason for this one to fail.
    return known && !(error instanceof GroundwireError) ? remember(corpus, key, work) : Promise.reject(error);
  });
}

export function recipeOf(corpus: Corpus): Promise<Recipe | undefined> {
  return corpus.store.shared.get<Recipe>('recipe');
}

/** The settings of the index, or those that it will get. */
export async function plannedRecipe(corpus: Corpus): Promise<Omit<Recipe, 'embedder' | 'dimensions'>> {
  const { passageSize = DEFAULT_PASSAGES.passageSize, removeBoilerplate = true } = corpus.options;
  const { overlap = Math.min(DEFAULT_PASSAGES.overlap, Math.floor(passageSize / 2)) } = corpus.options;
  return (await recipeOf(corpus)) ?? { passageSize, overlap, removeBoilerplate };
}

/** The embedder that was given, or else the one that the index names. Undefined for a corpus of bare vectors. */
export async function embedderOf(corpus: Corpus): Promise<Embedder | undefined> {
  if (corpus.options.embedder) return corpus.options.embedder as Embedder;
  const id = (await recipeOf(corpus))?.embedder;
  if (id === null) return undefined;
  const option = id === undefined || hashingDimensionsOf(id) ? id : createEmbedder(embedderOptionsOf(id));
  return remember(corpus, `embedder ${id}`, async () => embedderForIndex(option));
}

export function checkRecipe({ options }: Corpus, recipe: Recipe, embedder = (options.embedder as Embedder)?.id): void {
  const asked = { ...options, embedder: recipe.embedder === null ? undefined : embedder };
  for (const key of ['embedder', 'passageSize', 'overlap', 'removeBoilerplate'] as const) {
    if (asked[key] === undefined || asked[key] === recipe[key]) continue;
    const message = `The index was built with ${key} ${recipe[key]}, not ${asked[key]}. Use that, or build a new index.`;
    throw new GroundwireError('INDEX_INCOMPATIBLE', message);
  }
}
