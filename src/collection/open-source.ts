import { realpath } from 'node:fs/promises';
import { GroundwireError } from '../core/errors.ts';
import { fingerprint } from '../core/hash.ts';
import { errorAtPath, type Problem } from '../documents/problems.ts';
import { cachePath } from '../models/cache.ts';
import { isPostgresUrl } from '../store/open-store.ts';
import { isSqliteFile } from '../store/sqlite/file.ts';
import { INDEX_FORMAT } from '../store/store.ts';
import { embedderForIndex } from './collection.ts';
import type { SyncOptions } from './indexing/sync.ts';
import { type Index, type IndexOptions, openIndex } from './open-index.ts';

export function isIndex(source: string): boolean {
  return isPostgresUrl(source) || isSqliteFile(source);
}

export function locateSource(source: string): Promise<string> {
  return realpath(source).catch((error: unknown) => Promise.reject(errorAtPath(source, error)));
}

/** Opens an index, or else a folder or file through an index in the cache, which is first brought up to date. */
export async function openSource(
  source: string,
  options: IndexOptions,
  sync: SyncOptions,
): Promise<{ index: Index; problems: readonly Problem[] }> {
  const index = await openIndex(
    isIndex(source) ? { ...options, path: source } : await cachedIndexFor(source, options, sync),
  );
  try {
    const problems = isIndex(source) ? [] : (await index.sync(source, { ...sync, replace: true })).problems;
    if ((await index.count()).passages > 0) return { index, problems };
    const message = `The collection "${options.collection ?? 'default'}" of this index holds no documents.`;
    throw new GroundwireError('EMPTY_SOURCE', message);
  } catch (error) {
    await index.close();
    throw error;
  }
}

/** Each way of indexing a source has a file of its own, so that changing an option back costs nothing. */
async function cachedIndexFor(
  source: string,
  options: IndexOptions,
  { include, exclude }: SyncOptions,
): Promise<IndexOptions> {
  const { embedder, passageSize, overlap, guard = 'repair' } = options;
  const removeBoilerplate = guard === 'repair';
  const indexing = [embedderForIndex(embedder).id, passageSize, overlap, removeBoilerplate, include, exclude];
  return {
    ...options,
    removeBoilerplate,
    path: cachePath('indexes', `${fingerprint([INDEX_FORMAT, await locateSource(source), indexing])}.db`),
  };
}
