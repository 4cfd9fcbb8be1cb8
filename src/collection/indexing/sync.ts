import { relative, resolve, sep } from 'node:path';
import type { CallOptions } from '../../core/call.ts';
import { GroundwireError } from '../../core/errors.ts';
import { fingerprint } from '../../core/hash.ts';
import { demand } from '../../core/validate.ts';
import { concernsWholeFile } from '../../documents/problems.ts';
import { heldByBrokenRows } from '../../documents/rows/broken-rows.ts';
import { listFiles, type Problem, READING_VERSION, readDocuments, type SourceFile } from '../../documents/source.ts';
import { isPostgresUrl } from '../../store/open-store.ts';
import type { Collection } from '../collection.ts';
import type { SourcedDocument } from './prepare.ts';
import { applyChanges, type Changes, combine, NO_CHANGES } from './write.ts';

export interface SyncOptions extends CallOptions {
  /** Patterns as in .gitignore. When given, only files that match one are indexed. */
  readonly include?: readonly string[];
  readonly exclude?: readonly string[];
  /** Allows a different source to take the place of the one that the collection was built from. */
  readonly replace?: boolean;
}

export interface SyncResult extends Changes {
  /** Files, rows and pages that were left out, each with its cause. */
  readonly problems: readonly Problem[];
}

/** Changed files are read and stored in groups of about this many characters. */
const GROUP_SIZE = 64e6;

/** Makes the collection mirror a folder or file. Documents added in other ways stay. */
export async function syncSource(collection: Collection, path: string, options: SyncOptions): Promise<SyncResult> {
  demand(typeof path === 'string', 'The path', 'the name of a folder or file', path, 'INVALID_INPUT');
  for (const name of ['include', 'exclude'] as const) {
    const patterns = options[name] ?? [];
    const isValid = Array.isArray(patterns) && patterns.every((pattern) => typeof pattern === 'string');
    demand(isValid, name, 'a list of patterns, such as ["*.md"]', patterns);
  }
  const { settings } = collection;
  const { limits } = collection.options;
  const exclude = [...(options.exclude ?? []), ...ownFiles(collection, path)];
  const listing = await listFiles(path, { ...options, exclude, limits });
  if (listing.files.length === 0) throw emptySource(path, listing.problems);
  const root = resolve(path);
  const state = await settings.get('sync');
  const known = new Map(state?.files.map(([id, stamp, problems]) => [id, { stamp, problems }]));
  const stampOf = ({ size, modifiedMs }: SourceFile): string =>
    fingerprint([READING_VERSION, root, size, modifiedMs]).slice(0, 12);
  const settled = listing.files.filter((file) => known.get(file.id)?.stamp === stampOf(file));
  const problems = [...listing.problems, ...settled.flatMap(({ id }) => known.get(id)!.problems)];
  if (state?.finished && settled.length === known.size && settled.length === listing.files.length)
    return { ...NO_CHANGES, problems };

  const catalog = await collection.store.catalog();
  if (state && state.root !== root && !options.replace) refuseOtherSource(state.root, root, catalog, listing.files);
  const files = settled.map((file) => [file.id, stampOf(file), known.get(file.id)!.problems] as const);
  const unchanged = new Set(settled.map(({ id }) => id));
  const owners = new Map(
    catalog.flatMap(({ id, origin }) => (origin && unchanged.has(origin) ? [[id, origin] as const] : [])),
  );
  const earlierFiles = [...files];
  const idsByFile = new Map<string | null, string[]>();
  for (const { id, origin } of catalog) if (!idsByFile.get(origin)?.push(id)) idsByFile.set(origin, [id]);
  const unread = listing.problems.map(({ file }) => file);

  let changes = NO_CHANGES;
  let group: SourcedDocument[] = [];
  let size = 0;
  const flush = async (gone: readonly string[]): Promise<void> => {
    if (state?.finished !== false || group.length > 0)
      await settings.set('sync', { root, files: earlierFiles, finished: false });
    changes = combine(changes, await applyChanges(collection, group, gone, options));
    [group, size] = [[], 0];
  };
  const changed = listing.files.filter(({ id }) => !unchanged.has(id));
  for (const [index, file] of changed.entries()) {
    options.signal?.throwIfAborted();
    const read = await readDocuments(file, { limits });
    const duplicates = read.documents
      .filter(({ id }) => owners.has(id))
      .map(({ id }) => duplicate(file.id, id, owners.get(id)!));
    for (const document of read.documents.filter(({ id }) => !owners.has(id))) {
      owners.set(document.id, file.id);
      group.push({ ...document, origin: file.id });
      size += document.text.length + 4 * (document.vector?.length ?? 0);
    }
    if (read.brokenRows) {
      const missing = await collection.store.documents((idsByFile.get(file.id) ?? []).filter((id) => !owners.has(id)));
      for (const id of heldByBrokenRows(missing, read.brokenRows)) owners.set(id, file.id);
    }
    for (const problem of [...read.problems, ...duplicates]) problems.push(problem);
    // A file that failed, or lost an id to another, is tried again next time.
    if (read.problems.some(concernsWholeFile)) unread.push(file.id);
    else if (duplicates.length === 0) files.push([file.id, stampOf(file), read.problems]);
    options.onProgress?.({ task: 'Reading files', done: index + 1, total: changed.length });
    if (size > GROUP_SIZE) await flush([]);
  }
  if (owners.size === 0) throw emptySource(path, problems);

  // What couldn't be read isn't known to be gone.
  const isUnread = (origin: string): boolean => unread.some((file) => origin === file || origin.startsWith(`${file}/`));
  await flush(catalog.filter(({ id, origin }) => origin && !owners.has(id) && !isUnread(origin)).map(({ id }) => id));
  await settings.set('sync', { root, files, finished: unread.length === 0 });
  return { ...changes, problems };
}

/** Patterns for an index that lies in its own source. Even a look inside its files would drop SQLite's locks. */
function ownFiles({ options }: Collection, folder: string): string[] {
  if (!options.path || isPostgresUrl(options.path)) return [];
  const id = relative(folder, options.path).replaceAll(sep, '/');
  return ['', '-wal', '-shm'].map((suffix) => `/${id.replace(/[[\]*\\]/g, '\\$&')}${suffix}`);
}

function duplicate(file: string, id: string, owner: string): Problem {
  return { file, code: 'INVALID_INPUT', message: `the id "${id}" is already used in ${owner}` };
}

function emptySource(path: string, [problem, ...others]: readonly Problem[]): GroundwireError {
  if (!problem) return new GroundwireError('EMPTY_SOURCE', `${path} holds no documents to index.`);
  const more = others.length > 0 ? ` (and ${others.length} more)` : '';
  const message = `Nothing in ${path} could be read. ${problem.file}: ${problem.message}${more}`;
  return new GroundwireError(problem.code, message);
}

/** A folder that was moved still has its files. One that was mistyped doesn't. */
function refuseOtherSource(
  before: string,
  now: string,
  catalog: readonly { origin: string | null }[],
  files: readonly SourceFile[],
): void {
  const origins = new Set(catalog.flatMap(({ origin }) => origin ?? []));
  if (files.filter(({ id }) => origins.has(id)).length * 2 > origins.size || origins.size === 0) return;
  const message = `The index was built from ${before}, and ${now} lacks most of those files. Nothing was changed. Use another collection, or --replace (\`replace: true\`) to forget them.`;
  throw new GroundwireError('INVALID_INPUT', message);
}
