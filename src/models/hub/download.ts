import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream, existsSync } from 'node:fs';
import { copyFile, mkdir, rename, rm, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Dispatcher, Response } from 'undici';
import type { CallOptions } from '../../core/call.ts';
import { systemCodeOf } from '../../core/errors.ts';
import { cacheWriteError } from '../cache.ts';
import { retryAfterMs } from '../retry-after.ts';
import { savedToken } from './hf-home.ts';

const ATTEMPTS = 4;
/** The hub's rate limits start afresh every five minutes. */
const LONGEST_WAIT_MS = 310_000;
const WANTS_TOKEN = [401, 403, 429];
const DISK_ERRORS = new Set(['ENOSPC', 'EACCES', 'EROFS', 'EDQUOT']);

export class HttpError extends Error {
  readonly status: number;
  /** How long the server asked to be left alone. */
  readonly waitMs: number | undefined;

  constructor({ status, headers }: Response) {
    super(`HTTP ${status}`);
    this.status = status;
    this.waitMs = retryAfterMs((name) => headers.get(name));
  }
}

let dispatcher: Dispatcher | undefined;

/** Node's own fetch ignores HTTPS_PROXY. Redirects to another host drop the token. */
async function request(url: string, method: string, from: number, signal?: AbortSignal): Promise<Response> {
  const { fetch, EnvHttpProxyAgent, Agent } = await import('undici');
  const proxied = Object.keys(process.env).some((name) => /^https?_proxy$/i.test(name));
  dispatcher ??= proxied ? new EnvHttpProxyAgent() : new Agent();
  const send = (token: string | undefined): Promise<Response> => {
    const headers: Record<string, string> = { 'accept-encoding': 'identity' };
    if (token) headers.authorization = `Bearer ${token}`;
    if (from > 0) headers.range = `bytes=${from}-`;
    // The hub names the commit on its own reply, not on the storage server's that it redirects to.
    return fetch(url, { method, headers, signal, dispatcher, redirect: method === 'HEAD' ? 'manual' : 'follow' });
  };
  const given = process.env.HF_TOKEN?.trim();
  const response = await send(given);
  // A saved token goes only where one is wanted, so that a stale one can't cost the user a public model.
  const saved = !given && WANTS_TOKEN.includes(response.status) ? await savedToken() : undefined;
  if (!saved) return response;
  await response.body?.cancel();
  return send(saved);
}

async function withRetries<T>(attempt: () => Promise<T>, { signal, onProgress }: CallOptions): Promise<T> {
  for (let count = 1; ; count++) {
    try {
      return await attempt();
    } catch (error) {
      signal?.throwIfAborted();
      const final = error instanceof HttpError && error.status < 500 && ![408, 416, 429].includes(error.status);
      const waitMs = (error instanceof HttpError ? error.waitMs : undefined) ?? 250 * 2 ** (count - 1);
      if (final || waitMs > LONGEST_WAIT_MS || count === ATTEMPTS || DISK_ERRORS.has(systemCodeOf(error) ?? ''))
        throw error;
      const task = `Waiting ${Math.ceil(waitMs / 1000)} s, as the model hub asks`;
      const report = (done: number): void => {
        if (waitMs > 1000) onProgress?.({ task, done, total: 1, isSetup: true });
      };
      report(0);
      await sleep(waitMs, undefined, { signal });
      report(1);
    }
  }
}

/** The commit that `url` currently resolves to, where the server says. */
export function commitOf(url: string, options: CallOptions): Promise<string | undefined> {
  return withRetries(async () => {
    const response = await request(url, 'HEAD', 0, options.signal);
    if (response.status >= 400) throw new HttpError(response);
    return response.headers.get('x-repo-commit')?.match(/^[0-9a-f]{40}$/)?.[0];
  }, options);
}

interface DownloadOptions extends CallOptions {
  readonly task: string;
  readonly sha256?: string;
}

/** Downloads to `target.partial`, carrying on from what is there, and renames it once it is whole and checked. */
export async function download(url: string, target: string, options: DownloadOptions): Promise<void> {
  const partial = `${target}.partial`;
  try {
    await mkdir(dirname(target), { recursive: true });
    await withRetries(async () => {
      await append(url, partial, options);
      if (options.sha256 && (await sha256Of(partial)) !== options.sha256) {
        await rm(partial);
        throw new Error('the checksum of the download is wrong');
      }
    }, options);
    await rename(partial, target);
  } catch (error) {
    throw DISK_ERRORS.has(systemCodeOf(error) ?? '') ? cacheWriteError(target, error) : error;
  }
}

/** Copies a file that is on this machine already. False when it isn't, or has other bytes. */
export async function copyLocal(source: string, target: string, sha256: string | undefined): Promise<boolean> {
  if (!existsSync(source) || (sha256 && (await sha256Of(source)) !== sha256)) return false;
  try {
    await mkdir(dirname(target), { recursive: true });
    await copyFile(source, `${target}.partial`);
    await rename(`${target}.partial`, target);
    return true;
  } catch (error) {
    throw cacheWriteError(target, error);
  }
}

async function append(url: string, partial: string, { task, signal, onProgress }: DownloadOptions): Promise<void> {
  const have = (await stat(partial).catch(() => undefined))?.size ?? 0;
  const response = await request(url, 'GET', have, signal);
  if (!response.ok || !response.body) {
    await response.body?.cancel();
    if (response.status === 416) await rm(partial);
    throw new HttpError(response);
  }
  const resumed = response.status === 206;
  let done = resumed ? have : 0;
  const total = done + Number(response.headers.get('content-length'));
  async function* counted(chunks: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
    for await (const chunk of chunks) {
      done += chunk.length;
      if (total > 4e6) onProgress?.({ task, done, total: Math.max(done, total), unit: 'bytes', isSetup: true });
      yield chunk;
    }
  }
  await pipeline(counted(response.body), createWriteStream(partial, { flags: resumed ? 'a' : 'w', flush: true }));
}

async function sha256Of(path: string): Promise<string> {
  const hash = createHash('sha256');
  await pipeline(createReadStream(path, { highWaterMark: 1 << 20 }), hash);
  return hash.digest('hex');
}
