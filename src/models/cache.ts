import { mkdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { GroundwireError, messageOf, systemCodeOf } from '../core/errors.ts';

/** A path in the user's cache folder, which GROUNDWIRE_CACHE moves. */
export function cachePath(...parts: string[]): string {
  const { GROUNDWIRE_CACHE, XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  const usual = process.platform === 'darwin' ? join(homedir(), 'Library', 'Caches') : join(homedir(), '.cache');
  return resolve(GROUNDWIRE_CACHE || join(XDG_CACHE_HOME || LOCALAPPDATA || usual, 'groundwire'), ...parts);
}

export function cacheWriteError(path: string, cause: unknown): GroundwireError {
  const message = `Can't write to ${path} (${messageOf(cause)}). Set GROUNDWIRE_CACHE to a writable folder with room.`;
  return new GroundwireError('WRITE_FAILED', message, { cause });
}

/** Runs `work` while no other process works on `path`. A dead process's lock lapses after 15 seconds. */
export async function withLock<T>(path: string, signal: AbortSignal | undefined, work: () => Promise<T>): Promise<T> {
  const release = await acquire(path, signal);
  try {
    return await work();
  } finally {
    await release().catch(() => {});
  }
}

async function acquire(path: string, signal: AbortSignal | undefined): Promise<() => Promise<void>> {
  const { lock } = await import('proper-lockfile');
  for (;;) {
    signal?.throwIfAborted();
    try {
      await mkdir(dirname(path), { recursive: true });
      // Losing the lock, as after a laptop's sleep, is survivable: results are checked, then moved atomically.
      return await lock(path, { realpath: false, stale: 15_000, onCompromised: () => {} });
    } catch (error) {
      if (systemCodeOf(error) !== 'ELOCKED') throw cacheWriteError(path, error);
      await sleep(200);
    }
  }
}
