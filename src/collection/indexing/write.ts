import { type CallOptions, innerCall } from '../../core/call.ts';
import { GroundwireError } from '../../core/errors.ts';
import { READING_VERSION } from '../../documents/source.ts';
import { validateVector } from '../../guard/validate.ts';
import { sum } from '../../math/statistics.ts';
import {
  type Collection,
  checkIndexSettings,
  loadEmbedder,
  loadIndexSettings,
  plannedIndexSettings,
} from '../collection.ts';
import type { BoilerplateState } from '../settings.ts';
import { loadBoilerplate, scanForBoilerplate } from './boilerplate.ts';
import { createPreparer, type PreparedDocument, type SourcedDocument } from './prepare.ts';

export interface Changes {
  readonly added: number;
  readonly updated: number;
  readonly removed: number;
  /** How many passages had to be embedded. */
  readonly embedded: number;
  /** Set when this update also renewed the passages of an earlier version of groundwire, in so many documents. */
  readonly upgraded?: number;
}

export const NO_CHANGES: Changes = { added: 0, updated: 0, removed: 0, embedded: 0 };

/** Each commit holds whole documents with about this many new vectors, so an interrupted run loses seconds. */
const EMBEDDED_PER_COMMIT = 256;
const DOCUMENTS_PER_COMMIT = 2000;
/** The corpus is scanned for boilerplate again once this share of its documents has changed. */
const RESCAN_SHARE = 0.1;
const UPGRADING = 'Upgrading passages that an earlier version of groundwire made';

export function combine(a: Changes, b: Changes): Changes {
  return {
    added: a.added + b.added,
    updated: a.updated + b.updated,
    removed: a.removed + b.removed,
    embedded: a.embedded + b.embedded,
    ...((a.upgraded ?? b.upgraded) && { upgraded: a.upgraded ?? b.upgraded }),
  };
}

/** Stores `documents`, then removes `gone`. Only what changed is embedded. */
export async function applyChanges(
  collection: Collection,
  documents: readonly SourcedDocument[],
  gone: readonly string[],
  options: CallOptions,
): Promise<Changes> {
  const { settings } = collection;
  const indexSettings = await plannedIndexSettings(collection);
  const dimensions =
    (await loadIndexSettings(collection))?.dimensions ?? documents.find(({ vector }) => vector)?.vector?.length;
  for (const { id, vector } of documents)
    if (vector) validateVector(vector, `document ${JSON.stringify(id)}`, { dimensions });

  // Only an update that brings text is sure to have the embedder.
  const outdated = documents.some(({ vector }) => !vector) ? await countOutdated(collection) : 0;
  if (outdated > 0) options.onProgress?.({ task: UPGRADING, done: 0, total: outdated, isSetup: true });

  const before = await loadBoilerplate(collection);
  const scanning = indexSettings.removeBoilerplate && (gone.length > 0 || documents.some(({ vector }) => !vector));
  const state = scanning ? await nextBoilerplate(collection, before, documents, gone) : before;
  if (state !== before) await settings.set('boilerplate', state);
  let changes = await write(collection, documents.map(createPreparer(indexSettings, state.entries)), options);

  if (gone.length > 0) changes = { ...changes, removed: await collection.store.remove(gone) };
  if (state.applied && outdated === 0) return changes;

  const embedded = await renewStored(collection, state, new Set(documents.map(({ id }) => id)), options);
  // Both are recorded last, so that the update after an interrupted one does the rest.
  await settings.set('boilerplate', { ...state, applied: true });
  if (outdated === 0) return combine(changes, { ...NO_CHANGES, embedded });
  await settings.set('passages', READING_VERSION);
  options.onProgress?.({ task: UPGRADING, done: outdated, total: outdated, isSetup: true });
  return { ...changes, upgraded: outdated };
}

/** How many documents may have the passages of an earlier version. An empty collection is marked as up to date. */
async function countOutdated({ store, settings }: Collection): Promise<number> {
  if (((await settings.get('passages')) ?? 0) >= READING_VERSION) return 0;
  const { documents } = await store.census();
  if (documents === 0) await settings.set('passages', READING_VERSION);
  // Another writer may have marked it, and stored documents, since the first look.
  return (await settings.get('passages')) === READING_VERSION ? 0 : documents;
}

async function nextBoilerplate(
  collection: Collection,
  state: BoilerplateState,
  documents: readonly SourcedDocument[],
  gone: readonly string[],
): Promise<BoilerplateState> {
  const incoming = [...documents, ...gone.map((id) => ({ id, text: '' }))];
  const texts = new Map(incoming.map(({ id, text }) => [id, text]));
  const credit = state.credit - texts.size;
  const lostCopy = state.entries.some(({ keeper, text }) => texts.get(keeper)?.includes(text) === false);
  if (credit > 0 && !lostCopy) return { ...state, credit };
  const scan = await scanForBoilerplate(collection, incoming);
  const named = ({ entries }: Pick<BoilerplateState, 'entries'>): string =>
    JSON.stringify(entries.map(({ text, keeper }) => [text, keeper]).sort());
  const applied = state.applied && named(scan) === named(state);
  return { entries: scan.entries, credit: RESCAN_SHARE * scan.documents, applied };
}

/** Makes the stored documents' passages anew from their text, and says how many that embedded. */
async function renewStored(
  collection: Collection,
  state: BoilerplateState,
  done: ReadonlySet<string>,
  options: CallOptions,
): Promise<number> {
  const prepare = createPreparer(await plannedIndexSettings(collection), state.entries);
  const ids = (await collection.store.catalog()).map(({ id }) => id).filter((id) => !done.has(id));
  let embedded = 0;
  for (let start = 0; start < ids.length; start += 200) {
    const stored = await collection.store.documents(ids.slice(start, start + 200));
    const prepared = stored.filter(({ hasOwnVector }) => !hasOwnVector).map(prepare);
    const hashes = new Map(stored.map(({ id, hash }) => [id, hash]));
    embedded += (await write(collection, prepared, options, hashes)).embedded;
  }
  return embedded;
}

interface Pending {
  readonly document: PreparedDocument;
  readonly isNew: boolean;
  /** By search text: first those of its earlier version, then the new ones too. */
  readonly vectors: Map<string, Float32Array>;
  readonly missing: readonly string[];
}

/** With `hashes`, a document that another writer has replaced or removed since it was read is left as that one left it. */
async function write(
  collection: Collection,
  documents: readonly PreparedDocument[],
  options: CallOptions,
  hashes?: ReadonlyMap<string, string>,
): Promise<Changes> {
  const pending = await findPending(collection, documents);
  const total = sum(pending.map(({ missing }) => missing.length));
  let done = 0;
  for (let next = 0; next < pending.length; ) {
    const batch: Pending[] = [];
    let size = 0;
    while (next < pending.length && size < EMBEDDED_PER_COMMIT && batch.length < DOCUMENTS_PER_COMMIT) {
      size += pending[next]!.missing.length;
      batch.push(pending[next++]!);
    }
    const call = innerCall(options, (progress) => ({ ...progress, done: done + progress.done, total }));
    await commit(collection, batch, call, hashes);
    done += size;
    if (total > 0) options.onProgress?.({ task: 'Embedding passages', done, total });
  }
  const added = pending.filter(({ isNew }) => isNew).length;
  return { added, updated: pending.length - added, removed: 0, embedded: total };
}

async function findPending(collection: Collection, documents: readonly PreparedDocument[]): Promise<Pending[]> {
  const pending: Pending[] = [];
  for (let start = 0; start < documents.length; start += 500) {
    const part = documents.slice(start, start + 500);
    const stored = new Map((await collection.store.documents(part.map(({ id }) => id))).map((old) => [old.id, old]));
    for (const document of part) {
      const old = stored.get(document.id);
      if (old?.hash === document.hash) continue;
      const earlier = old && !old.hasOwnVector ? await collection.store.passagesOf(document.id) : [];
      const vectors = new Map(earlier.map(({ searchText, vector }) => [searchText, vector]));
      const texts = document.hasOwnVector ? [] : document.passages.map(({ searchText }) => searchText);
      const missing = [...new Set(texts)].filter((text) => !vectors.has(text));
      pending.push({ document, isNew: !old, vectors, missing });
    }
  }
  return pending;
}

async function commit(
  collection: Collection,
  batch: readonly Pending[],
  options: CallOptions,
  hashes?: ReadonlyMap<string, string>,
): Promise<void> {
  options.signal?.throwIfAborted();
  const texts = batch.flatMap(({ missing }) => missing);
  const embedder = texts.length > 0 || collection.options.embedder ? await loadEmbedder(collection) : undefined;
  if (texts.length > 0 && !embedder) {
    const message = 'This index holds vectors that were given to it. To add text, name the embedder that made them.';
    throw new GroundwireError('INDEX_INCOMPATIBLE', message);
  }
  const fresh = (await embedder?.embed(texts, { ...options, kind: 'passage' })) ?? [];
  let used = 0;
  const documents = batch.map(({ document, vectors, missing }) => {
    for (const text of missing) vectors.set(text, fresh[used++]!);
    const passages = document.passages.map((passage) => ({
      ...passage,
      vector: passage.vector ?? vectors.get(passage.searchText)!,
    }));
    vectors.clear();
    return { ...document, passages };
  });

  const dimensions = documents[0]!.passages[0]!.vector.length;
  const planned = { ...(await plannedIndexSettings(collection)), embedder: embedder?.id ?? null, dimensions };
  const indexSettings = await collection.shared.establish('recipe', planned);
  checkIndexSettings(collection, indexSettings, embedder?.id);
  for (const { id, passages } of documents) {
    for (const { vector } of passages) validateVector(vector, `document ${JSON.stringify(id)}`, indexSettings);
  }
  if (!hashes) return collection.store.put(documents);
  const now = await collection.store.documents(documents.map(({ id }) => id));
  const untouched = new Set(now.filter(({ id, hash }) => hashes.get(id) === hash).map(({ id }) => id));
  await collection.store.put(documents.filter(({ id }) => untouched.has(id)));
}
