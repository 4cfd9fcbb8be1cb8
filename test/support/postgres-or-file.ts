// Places for a test's index, removed when the test ends.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { createDatabase } from './postgres.ts';

export interface StoreKind {
  readonly name: string;
  /** A path or URL with no index at it yet. */
  freshLocation(): Promise<string>;
}

/** Whether `tests` can run. If not, this says so. */
export function hasPostgres(tests: string, variable = 'GROUNDWIRE_TEST_POSTGRES'): boolean {
  if (process.env[variable]) return true;
  process.stderr.write(
    `LEFT OUT: ${tests}, because ${variable} is not set. \`.ci/postgres npm test\` supplies a server.\n`,
  );
  return false;
}

export function freshFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'groundwire-index-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export async function freshDatabase(): Promise<string> {
  const database = await createDatabase();
  onTestFinished(async () => database[Symbol.asyncDispose]());
  return database.url;
}

export function storeKinds(tests: string): StoreKind[] {
  const sqlite = { name: 'SQLite', freshLocation: async () => join(freshFolder(), 'index.db') };
  const postgres = { name: 'PostgreSQL', freshLocation: freshDatabase };
  return hasPostgres(`${tests} on PostgreSQL`) ? [sqlite, postgres] : [sqlite];
}

/** Closes a store or index when the test ends, before its place is removed. */
export function closing<Handle extends { close(): Promise<void> }>(handle: Handle): Handle {
  onTestFinished(() => handle.close());
  return handle;
}
