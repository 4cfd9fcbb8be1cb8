import { existsSync } from 'node:fs';
import { readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { GroundwireError } from '../../core/errors.ts';
import { sum } from '../../math/statistics.ts';
import { cachePath, withLock } from '../cache.ts';
import { checkpointNameOf, DEFAULT_MODELS } from './catalog.ts';
import { cacheFolderOf } from './checkpoint.ts';
import { PINS } from './pins.ts';

export interface ModelStatus {
  readonly name: string;
  /** The role that it is the default for. */
  readonly role: string | null;
  readonly cached: boolean;
  readonly bytes: number;
}

/** The default models, then every other one in the cache. */
export async function listModels(): Promise<ModelStatus[]> {
  const roles = new Map<string, string>(Object.entries(DEFAULT_MODELS).map(([role, name]) => [name, role]));
  const folders = await readdir(cachePath('models')).catch(() => []);
  const others = folders.filter((folder) => !/^\.|\.lock$/.test(folder)).map((folder) => folder.replace('--', '/'));
  return Promise.all(
    [...new Set([...roles.keys(), ...others])].map(async (name) => ({
      name,
      role: roles.get(name) ?? null,
      cached: existsSync(join(folderOf(name), PINS[checkpointNameOf(name)]?.revision ?? 'main')),
      bytes: await sizeOf(folderOf(name)),
    })),
  );
}

/** Removes a model's downloads and graphs from the cache. A model folder of the user's own is never touched. */
export async function removeModel(name: string): Promise<void> {
  const folder = folderOf(name);
  if (!existsSync(folder)) {
    throw new GroundwireError('INVALID_INPUT', `${name} isn't in the cache. \`groundwire models\` lists what is.`);
  }
  await withLock(folder, undefined, () => rm(folder, { recursive: true }));
}

/** An adapted model's graph is kept with its checkpoint. */
function folderOf(name: string): string {
  return cacheFolderOf(checkpointNameOf(name));
}

async function sizeOf(folder: string): Promise<number> {
  const files = await readdir(folder, { recursive: true }).catch(() => []);
  const entries = await Promise.all(files.map((file) => stat(join(folder, file)).catch(() => undefined)));
  return sum(entries.map((entry) => (entry?.isFile() ? entry.size : 0)));
}
