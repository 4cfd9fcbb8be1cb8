import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { mkdir, rename, rm, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Dispatcher, Response } from 'undici';
import type { CallOptions } from '../../core/call.ts';
import { systemCodeOf } from '../../core/errors.ts';
import { cacheWriteError } from '../cache.ts';

const ATTEMPTS = 4;
const DISK_ERRORS = new Set(['ENOSPC', 'EACCES', 'EROFS', 'EDQUOT']);

export class HttpError extends Error {
  readonly status: number;

  constructor(status: number) {
    super(`HTTP ${status}`);
    this.status = status;
  }
}

let dispatcher: Dispatcher | undefined;

/** Node's own fetch ignores HTTPS_PROXY. Redirects to another host drop the token. */
async function request(url: string, method: string, from: number, signal?: AbortSignal): Promise<Response> {
  const { fetch, EnvHttpProxyAgent, Agent } = await import('undici');
  const proxied = Object.keys(process.env).some((name) => /^https?_proxy$/i.test(name));
  dispatcher ??= proxied ? new EnvHttpProxyAgent() : new Agent();
  const headers: Record<string, string> = { 'accept-encoding': 'identity' };
  if (process.env.HF_TOKEN) headers.authorization = `Bearer ${process.env.HF_TOKEN.trim()}`;
  if (from > 0) headers.range = `bytes=${from}-`;
  // The hub names the commit on its own reply, not on the storage server's that it redirects to.
  return fetch(url, { method, headers, signal, dispatcher, redirect: method === 'HEAD' ? 'manual' : 'follow' });
}

async function withRetries<T>(attempt: () => Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  for (let count = 1; ; count++) {
    try {
      return await attempt();
    } catch (error) {
      signal?.throwIfAborted();
      const final = error instanceof HttpError && error.status < 500 && ![408, 416, 429].includes(error.status);
      if (final || count === ATTEMPTS || DISK_ERRORS.has(systemCodeOf(error) ?? '')) throw error;
      await sleep(250 * 2 ** (count - 1));
    }
  }
}

/** The commit that `url` currently resolves to, where the server says. */
export function commitOf(url: string, signal?: AbortSignal): Promise<string | undefined> {
  return withRetries(async () => {
    const response = await request(url, 'HEAD', 0, signal);
    if (response.status >= 400) throw new HttpError(response.status);
    return response.headers.get('x-repo-commit')?.match(/^[0-9a-f]{40}$/)?.[0];
  }, signal);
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
    }, options.signal);
    await rename(partial, target);
  } catch (error) {
    throw DISK_ERRORS.has(systemCodeOf(error) ?? '') ? cacheWriteError(target, error) : error;
  }
}

async function append(url: string, partial: string, { task, signal, onProgress }: DownloadOptions): Promise<void> {
  const have = (await stat(partial).catch(() => undefined))?.size ?? 0;
  const response = await request(url, 'GET', have, signal);
  if (!response.ok || !response.body) {
    await response.body?.cancel();
    if (response.status === 416) await rm(partial);
    throw new HttpError(response.status);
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
