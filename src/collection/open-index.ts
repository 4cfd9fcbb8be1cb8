import type { CallOptions } from '../core/call.ts';
import type { Document } from '../core/document.ts';
import type { Marker } from '../core/marker.ts';
import { CALL_KEYS, demandOptions, type Keys } from '../core/options.ts';
import { demand } from '../core/validate.ts';
import type { Where } from '../store/store.ts';
import { type Audit, type AuditOptions, examineCollection } from './audit.ts';
import { type Collection, type CollectionOptions, loadEmbedder, openCollection } from './collection.ts';
import { type DocumentInput, validateDocuments } from './indexing/prepare.ts';
import { type SyncOptions, type SyncResult, syncSource } from './indexing/sync.ts';
import { applyChanges, type Changes } from './indexing/write.ts';
import {
  CALIBRATE_KEYS,
  type CalibrateIndexOptions,
  calibrateIndex,
  type GateSummary,
} from './search/calibrate-index.ts';
import { fitRepair } from './search/guard.ts';
import {
  planSearch,
  SEARCH_KEYS,
  SETTINGS_KEYS,
  type SearchOptions,
  type SearchSettings,
  validateSettings,
} from './search/plan.ts';
import { type Question, validateQuestion } from './search/questions.ts';
import type { SearchResult } from './search/result.ts';
import { searchMessage } from './search/search-message.ts';

/** The search settings are defaults, which each question may override. */
export interface IndexOptions extends CollectionOptions, SearchSettings {}

export interface Index extends AsyncDisposable {
  /** Adds documents, replacing those with the same ids. Only what changed is embedded. */
  add(documents: Iterable<DocumentInput>, options?: CallOptions): Promise<Changes>;
  remove(ids: readonly string[], options?: CallOptions): Promise<Changes>;
  /** Makes the index mirror a folder or file: reads what changed and forgets what was deleted. */
  sync(path: string, options?: SyncOptions): Promise<SyncResult>;
  /** A stored document, whose `text` the offsets of evidence and citations index. */
  get(id: string): Promise<Document | undefined>;
  count(options?: { readonly where?: Where }): Promise<{ readonly documents: number; readonly passages: number }>;
  /** Guard, retrieval and gate: the evidence for a question, or none. */
  search(question: Question, options?: SearchOptions): Promise<SearchResult>;
  /** Calibrates the gate now, on the shipped bank or on your own questions. */
  calibrate(options?: CalibrateIndexOptions): Promise<GateSummary>;
  audit(options?: AuditOptions): Promise<Audit>;
  /**
   * Stores the repair that a sample of real questions calls for, and says how many directions it removes.
   * A sample that shows no artifact changes nothing. Null undoes the stored repair.
   */
  repair(guardSample: readonly Question[] | null, options?: CallOptions): Promise<{ readonly directions: number }>;
  close(): Promise<void>;
}

const INDEX_KEYS: Keys<IndexOptions> = {
  path: true,
  collection: true,
  embedder: true,
  reranker: true,
  reader: true,
  passageSize: true,
  overlap: true,
  removeBoilerplate: true,
  limits: true,
  ...SETTINGS_KEYS,
};
const SYNC_KEYS: Keys<SyncOptions> = { include: true, exclude: true, replace: true, ...CALL_KEYS };
const COUNT_KEYS: Keys<NonNullable<Parameters<Index['count']>[0]>> = { where: true };
const AUDIT_KEYS: Keys<AuditOptions> = { guardSample: true, ...CALL_KEYS };

const collections = new WeakMap<Index, Collection>();

export function openIndex(options: IndexOptions = {}): Promise<Index> {
  return openIndexWith(options);
}

/** The answerability model is no public option, but siblings share one, and tests and benchmarks bring their own. */
export async function openIndexWith(options: IndexOptions, answerability?: Marker): Promise<Index> {
  demandOptions('openIndex', options, INDEX_KEYS);
  validateSettings(options);
  const collection = await openCollection(options, answerability);
  const { store } = collection;
  const close = (): Promise<void> => {
    collection.closing.abort();
    return store.close();
  };
  const index: Index = {
    async add(documents, call = {}) {
      demandOptions('add', call, CALL_KEYS);
      return applyChanges(collection, validateDocuments(documents), [], call);
    },
    async remove(ids, call = {}) {
      demandOptions('remove', call, CALL_KEYS);
      const areIds = Array.isArray(ids) && ids.every((id) => typeof id === 'string');
      demand(areIds, 'ids', 'a list of strings', ids, 'INVALID_INPUT');
      return applyChanges(collection, [], ids, call);
    },
    async sync(path, call = {}) {
      demandOptions('sync', call, SYNC_KEYS);
      return syncSource(collection, path, call);
    },
    async get(id) {
      const [stored] = await store.documents([id]);
      if (!stored) return undefined;
      const { hash: _, origin: __, hasOwnVector: ___, ...document } = stored;
      return document;
    },
    async count(call = {}) {
      demandOptions('count', call, COUNT_KEYS);
      validateSettings(call);
      const { documents, passages } = await store.census(call.where);
      return { documents, passages };
    },
    async search(question, call = {}) {
      demandOptions('search', call, SEARCH_KEYS);
      const plan = await planSearch(collection, call);
      validateQuestion(collection, question);
      return searchMessage(collection, question, plan);
    },
    async calibrate(call = {}) {
      demandOptions('calibrate', call, CALIBRATE_KEYS);
      return (await calibrateIndex(collection, call)).summary;
    },
    async audit(call = {}) {
      demandOptions('audit', call, AUDIT_KEYS);
      return (await examineCollection(collection, call)).audit;
    },
    async repair(sample, call = {}) {
      demandOptions('repair', call, CALL_KEYS);
      const isSample = sample === null || Array.isArray(sample);
      demand(isSample, 'The sample', 'a list of questions, or null', sample, 'INVALID_INPUT');
      const repair = sample === null ? undefined : await fitRepair(collection, sample, call);
      if (repair || sample === null) await collection.settings.set('repair', repair);
      return { directions: repair?.directions.length ?? 0 };
    },
    close,
    [Symbol.asyncDispose]: close,
  };
  collections.set(index, collection);
  return index;
}

export function collectionOf(index: Index): Collection {
  const collection = collections.get(index);
  demand(collection !== undefined, 'index', 'the awaited result of openIndex()', index);
  return collection!;
}

/** Another collection of the same index, which shares its options and the models that it has loaded. */
export async function openSibling(index: Index, name: string): Promise<Index> {
  const collection = collectionOf(index);
  const { options, reranker = false, reader, answerability } = collection;
  const embedder = await loadEmbedder(collection);
  return openIndexWith({ ...options, embedder, reranker, reader, collection: name }, answerability);
}
