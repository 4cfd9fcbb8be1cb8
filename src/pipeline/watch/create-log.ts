import { randomUUID } from 'node:crypto';
import { appendFileSync, closeSync, fstatSync, mkdirSync, openSync, readSync } from 'node:fs';
import { mkdir, open } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { GroundwireError, messageOf } from '../../core/errors.ts';
import { demand } from '../../core/validate.ts';
import { statusOf } from '../../verify/release/outcome.ts';
import type { Log, LogEntry, LogRow } from './log-row.ts';

/** It holds what users asked, so only its owner may read it. */
const MODE = 0o600;

/** A JSON Lines file of questions, answers and verdicts. It is made now, so that a bad path fails at the start. */
export function createLog(path: string): Log {
  demand(typeof path === 'string' && path !== '', 'The log', "a file's path", path);
  const file = resolve(path);
  try {
    mkdirSync(dirname(file), { recursive: true });
    prepare(file);
  } catch (cause) {
    throw writeError(path, cause);
  }
  let last: Promise<unknown> = Promise.resolve();
  let mayBeCut = false;
  return {
    async append(entry) {
      const line = `${JSON.stringify(rowOf(entry))}\n`;
      const written = last.then(async () => {
        const text = mayBeCut ? `\n${line}` : line;
        mayBeCut = true;
        await appendWhole(file, Buffer.from(text));
        mayBeCut = false;
      });
      last = written.catch(() => {});
      await written.catch((cause: unknown) => Promise.reject(writeError(path, cause)));
    },
  };
}

/** Refuses a file of another kind, and ends a line that a kill cut short, so that it spoils no other. */
function prepare(file: string): void {
  const handle = openSync(file, 'a+', MODE);
  try {
    const { size } = fstatSync(handle);
    if (size === 0) return;
    const read = (position: number, length: number): string => {
      const bytes = Buffer.alloc(length);
      return bytes.toString('utf8', 0, readSync(handle, bytes, 0, length, position));
    };
    if (!/^\s*(?:\{|$)/.test(read(0, 64))) throw new Error('it holds something other than JSON Lines');
    if (read(size - 1, 1) !== '\n') appendFileSync(handle, '\n');
  } finally {
    closeSync(handle);
  }
}

/** Opens the file anew, as it may have been rotated. `appendFile` writes in parts, between which another process could. */
async function appendWhole(file: string, bytes: Buffer): Promise<void> {
  await mkdir(dirname(file), { recursive: true });
  const handle = await open(file, 'a', MODE);
  try {
    const { bytesWritten } = await handle.write(bytes);
    if (bytesWritten < bytes.length) throw new Error('only part of a row was written, so the disk may be full');
  } finally {
    await handle.close();
  }
}

function rowOf(entry: LogEntry): LogRow {
  const isEntry = (typeof entry?.answer === 'string' || entry?.answer === null) && entry.context !== undefined;
  demand(isEntry, "A log's entry", 'an object with `answer` and `context`', entry, 'INVALID_INPUT');
  const { answer, context, verification = null } = entry;
  return {
    id: entry.id ?? randomUUID(),
    time: entry.time ?? new Date().toISOString(),
    question: entry.question ?? '',
    gate: entry.gate ?? null,
    status: entry.status ?? (verification ? statusOf(verification) : answer === null ? 'no-evidence' : 'unverified'),
    policy: entry.policy ?? null,
    answer,
    context,
    verification,
    milliseconds: entry.milliseconds ?? null,
  };
}

function writeError(path: string, cause: unknown): GroundwireError {
  return new GroundwireError('WRITE_FAILED', `The log ${path} can't be written: ${messageOf(cause)}`, { cause });
}
