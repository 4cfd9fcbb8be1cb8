// A program that writes versions of writer-corpus.ts into an index, and reports each commit. writer-process.ts runs it.
import { writeSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { GroundwireError } from '../../src/core/errors.ts';
import { DOCUMENTS, documentsOf, openWriterIndex, PASSAGES_EACH } from './writer-corpus.ts';

export interface Job {
  readonly location: string;
  readonly first: number;
  /** Without it, the writer goes on until it is stopped. */
  readonly last?: number;
  readonly prefix?: string;
  /** Asked before writing, and again for each further line of input. */
  readonly question?: string;
  /** Gives up root, to whom file permissions don't apply. */
  readonly unprivileged?: boolean;
}

export interface Report {
  readonly ready?: true;
  /** The first `documents` documents have been committed at `version`. */
  readonly committed?: { readonly version: number; readonly documents: number };
  readonly evidence?: string | null;
  readonly error?: { readonly code: string; readonly message: string };
}

const NOBODY = 65534;
const job: Job = JSON.parse(process.argv[2]!);
// Written at once, so that no report is lost to a kill.
const report = (message: Report): void => void writeSync(1, `${JSON.stringify(message)}\n`);

// Loads the native module now: then writers can start together, and another user needn't be able to read it.
await (await openWriterIndex(undefined)).close();
if (job.unprivileged && process.getuid?.() === 0) process.setuid!(NOBODY);
const input = createInterface(process.stdin)[Symbol.asyncIterator]();
report({ ready: true });
await input.next();

try {
  // Never closed: an unused handle must not keep the process alive.
  const index = await openWriterIndex(job.location);
  if (job.question) {
    do report({ evidence: (await index.search(job.question)).evidence[0]?.text ?? null });
    while (!(await input.next()).done);
  }
  process.stdin.destroy();
  for (let version = job.first; version <= (job.last ?? Number.POSITIVE_INFINITY); version++) {
    await index.add(documentsOf(version, job.prefix), {
      onProgress: ({ done, total }) =>
        report({ committed: { version, documents: DOCUMENTS - (total - done) / PASSAGES_EACH } }),
    });
  }
} catch (error) {
  if (!(error instanceof GroundwireError)) throw error;
  report({ error: { code: error.code, message: error.message } });
  process.exit(2);
}
