// Runs writer.ts, interrupts it, and checks what it left. Shared by the tests and bench/durability.ts.
import assert from 'node:assert/strict';
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import type { Index } from '../../src/collection/open-index.ts';
import type { Job, Report } from './writer.ts';
import { documentsOf, openWriterIndex, PASSAGES_EACH, versionsIn } from './writer-corpus.ts';

export interface Writer {
  readonly process: ChildProcess;
  readonly reports: readonly Report[];
  /** The exit status, or the signal that ended it. */
  readonly ended: Promise<number | string>;
  /** Lets it begin, or ask its question again, and gives its next report. */
  proceed(): Promise<Report>;
}

/** Resolves once the writer is loaded and waits to begin. `launcher` is a command to run it under. */
export async function startWriter(job: Job, launcher: readonly string[] = []): Promise<Writer> {
  const program = fileURLToPath(new URL('writer.ts', import.meta.url));
  const [command, ...parameters] = [...launcher, process.execPath, '--import', 'tsx', program, JSON.stringify(job)];
  const child = spawn(command!, parameters, { stdio: ['pipe', 'pipe', 'inherit'] });
  const reports: Report[] = [];
  const lines = createInterface(child.stdout).on('line', (line) => reports.push(JSON.parse(line)));
  const ended = once(child, 'close').then(([status, signal]) => status ?? signal);
  const nextReport = (): Promise<Report> =>
    Promise.race([
      once(lines, 'line').then(([line]) => JSON.parse(line)),
      ended.then((status) => ({ error: { code: 'ENDED', message: `The writer ended with ${status}.` } })),
    ]);
  assert.deepEqual(await nextReport(), { ready: true });
  return {
    process: child,
    reports,
    ended,
    proceed() {
      child.stdin.write('\n');
      return nextReport();
    },
  };
}

export interface Recovery {
  /** The newest version, which every document now has. */
  readonly version: number;
  /** How many documents the interrupted run had yet to write. */
  readonly unfinished: number;
}

/**
 * Throws unless every document is whole and as new as `earlier` and the writer's last report promise,
 * and unless finishing the update embeds exactly what was still missing.
 */
export async function recover(location: string, writer: Writer, earlier: number, index?: Index): Promise<Recovery> {
  const versions = await versionsIn(location);
  const last = writer.reports.findLast(({ committed }) => committed)?.committed ?? { version: 0, documents: 0 };
  for (const [number, version] of versions.entries()) {
    const promised = Math.max(earlier, number < last.documents ? last.version : last.version - 1);
    assert.ok(version >= promised, `Document ${number} has version ${version}, but ${promised} was committed.`);
  }
  const version = Math.max(earlier + 1, ...versions);
  const unfinished = versions.filter((found) => found < version).length;
  const next = index ?? (await openWriterIndex(location));
  try {
    assert.equal((await next.add(documentsOf(version))).embedded, unfinished * PASSAGES_EACH);
  } finally {
    if (!index) await next.close();
  }
  return { version, unfinished };
}

/** Kills a writer this long after it is told to open the index, or after its first commit, and recovers. */
export async function killAndRecover(
  location: string,
  earlier: number,
  moment: { readonly milliseconds: number; readonly afterCommit: boolean },
): Promise<Recovery> {
  const writer = await startWriter({ location, first: earlier + 1 });
  const firstCommit = writer.proceed();
  if (moment.afterCommit) await firstCommit;
  await sleep(moment.milliseconds);
  writer.process.kill('SIGKILL');
  assert.equal(await writer.ended, 'SIGKILL', JSON.stringify(writer.reports.at(-1)));
  return recover(location, writer, earlier);
}

/** Crashes the server under a writer, and recovers through a handle that was open all along. */
export async function restartAndRecover(
  server: { readonly url: string; restart(): Promise<void> },
  earlier: number,
): Promise<Recovery> {
  await using bystander = await openWriterIndex(server.url);
  const writer = await startWriter({ location: server.url, first: earlier + 1 });
  assert.ok((await writer.proceed()).committed);
  await bystander.count();
  await server.restart();
  // A writer that was between two transactions for the whole restart has carried on.
  writer.process.kill('SIGKILL');
  const status = await writer.ended;
  assert.ok(status === 'SIGKILL' || writer.reports.at(-1)?.error?.code === 'STORE_FAILED', `It ended with ${status}.`);
  assert.ok(!JSON.stringify(writer.reports).includes(new URL(server.url).password));
  return await recover(server.url, writer, earlier, bystander);
}
