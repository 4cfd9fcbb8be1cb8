// Keeps the results of a long run in the cache, so that the next run needn't repeat them.
import { createReadStream } from 'node:fs';
import { appendFile, mkdir, readdir, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import manifest from '../../package.json' with { type: 'json' };
import { fingerprint } from '../core/hash.ts';
import { cachePath, cacheWriteError } from '../models/cache.ts';
import { embedderOptionsOf } from '../models/embedder.ts';
import { isFolder } from '../models/hub/checkpoint.ts';

export interface Journal<Result> {
  /** The results that are kept under any of these keys. */
  read(keys: ReadonlySet<string>): Promise<Map<string, Result>>;
  write(entries: readonly (readonly [key: string, result: Result])[]): Promise<void>;
  /** A cache that can't be written to costs the next run time, and this one nothing. */
  readonly warnings: readonly string[];
}

const KEPT_FOR = 30 * 24 * 60 * 60 * 1000;

/** `settings` and the ids of `models` must name everything but the row that a result depends on. */
export async function openJournal<Result>(
  settings: unknown,
  models: readonly (string | null | undefined)[],
): Promise<Journal<Result>> {
  const name = fingerprint([manifest.version, settings, await Promise.all(models.map(readStamp))]);
  const path = cachePath('evaluations', `${name}.jsonl`);
  await removeOld(dirname(path));
  const warnings: string[] = [];
  return {
    warnings,
    read: (keys) => read(path, keys),
    async write(entries) {
      if (entries.length === 0 || warnings.length > 0) return;
      try {
        await mkdir(dirname(path), { recursive: true });
        // The line break comes first, so that a line cut short by a kill spoils no other.
        await appendFile(path, entries.map((entry) => `\n${JSON.stringify(entry)}`).join(''), { mode: 0o600 });
      } catch (error) {
        warnings.push(`This run can't be resumed. ${cacheWriteError(path, error).message}`);
      }
    },
  };
}

async function read<Result>(path: string, keys: ReadonlySet<string>): Promise<Map<string, Result>> {
  const kept = new Map<string, Result>();
  try {
    for await (const line of createInterface({ input: createReadStream(path) })) {
      const entry = parse<Result>(line);
      if (entry && keys.has(entry[0])) kept.set(...entry);
    }
  } catch {
    // Whatever can't be read is worked out again.
  }
  return kept;
}

/** No beginning of a JSON list is valid by itself, so a line that parses is whole. */
function parse<Result>(line: string): [string, Result] | undefined {
  try {
    const entry: unknown = JSON.parse(line);
    return Array.isArray(entry) && entry.length === 2 ? (entry as [string, Result]) : undefined;
  } catch {
    return undefined;
  }
}

/** A model that is trained again keeps its folder's name, so the files count too. */
async function readStamp(id: string | null | undefined): Promise<unknown> {
  const folder = id && embedderOptionsOf(id).model;
  if (!folder || !isFolder(folder)) return id;
  const files = await readdir(folder).catch(() => []);
  const stats = await Promise.all(files.sort().map((file) => stat(join(folder, file)).catch(() => undefined)));
  return [id, files, stats.map((file) => [file?.size, file?.mtimeMs])];
}

async function removeOld(folder: string): Promise<void> {
  for (const file of await readdir(folder).catch(() => [])) {
    const path = join(folder, file);
    // Another run may be removing it too.
    await stat(path)
      .then(({ mtimeMs }) => (Date.now() - mtimeMs > KEPT_FOR ? rm(path) : undefined))
      .catch(() => {});
  }
}
