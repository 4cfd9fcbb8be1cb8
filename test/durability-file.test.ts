// What can befall an index file: a full disk, a read-only folder, being mistaken for another file.
import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, copyFileSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import Database from 'better-sqlite3';
import { describe, expect, onTestFinished, test } from 'vitest';
import { openIndex } from '../src/collection/open-index.ts';
import { isSqliteFile } from '../src/store/sqlite/file.ts';
import { closing, freshFolder } from './support/postgres-or-file.ts';
import { DOCUMENTS, documentsOf, openWriterIndex, versionsIn } from './support/writer-corpus.ts';
import { recover, startWriter } from './support/writer-process.ts';

async function writeIndex(folder: string, version = 1): Promise<string> {
  const path = join(folder, 'index.db');
  await using index = await openWriterIndex(path);
  await index.add(documentsOf(version));
  return path;
}

function alter(path: string, statements: string): void {
  new Database(path).exec(statements).close();
}

describe('refused, and left byte for byte as it was', () => {
  const contentsOf = (folder: string): string[][] =>
    readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), 'base64')]);
  const cases: [string, RegExp, (path: string) => unknown][] = [
    ['a text file', /not a groundwire index/, (path) => writeFileSync(path, 'Dear diary')],
    ["another program's database", /not a groundwire index/, (path) => alter(path, 'CREATE TABLE documents (id)')],
    ['an empty database', /not a groundwire index/, (path) => alter(path, 'PRAGMA journal_mode = WAL')],
    [
      'a newer format',
      /format 2.*upgrade/,
      async (path) => alter(await writeIndex(dirname(path)), 'PRAGMA user_version = 2'),
    ],
    ["another embedder's index", /embedder hashing:96, not hashing:64/, (path) => writeIndex(dirname(path))],
  ];

  test.each(cases)('%s', async (_, reason, make) => {
    const folder = freshFolder();
    const path = join(folder, 'index.db');
    await make(path);
    const before = contentsOf(folder);
    const refusal = { code: 'INDEX_INCOMPATIBLE', message: expect.stringMatching(reason) };
    await expect(openIndex({ path, embedder: 'hashing:64' })).rejects.toMatchObject(refusal);
    expect(contentsOf(folder)).toEqual(before);
  });

  test('a database whose program crashed, with changes still in its log', async () => {
    const [live, path] = [join(freshFolder(), 'live.db'), join(freshFolder(), 'crashed.db')];
    const program = new Database(live).exec('PRAGMA journal_mode = WAL; CREATE TABLE notes (text)');
    for (const suffix of ['', '-wal']) copyFileSync(live + suffix, path + suffix);
    program.close();
    const read = (): string[] => ['', '-wal'].map((suffix) => readFileSync(path + suffix, 'base64'));
    const before = read();
    await expect(openIndex({ path })).rejects.toMatchObject({ code: 'INDEX_INCOMPATIBLE' });
    expect(read()).toEqual(before);
  });
});

test('on a full disk an update stops, the index still opens, and with room the update carries on', async () => {
  const folder = freshFolder();
  // Mounting needs root. For anyone else, a limit on the size of files stands in.
  const isMounted = spawnSync('mount', ['-t', 'tmpfs', '-o', 'size=32m', 'tmpfs', folder]).status === 0;
  if (isMounted) onTestFinished(() => void execFileSync('umount', ['--lazy', folder]));
  const location = await writeIndex(folder);
  const fillDisk = (name: string): void =>
    expect(() => writeFileSync(join(folder, name), Buffer.alloc(32 * 2 ** 20))).toThrow('ENOSPC');
  const room = statSync(location).size;
  if (isMounted) {
    writeFileSync(join(folder, 'room'), Buffer.alloc(room));
    fillDisk('ballast');
    // With no room at all, not even for the files that SQLite makes in order to read.
    expect(await versionsIn(location)).toEqual(Array(DOCUMENTS).fill(1));
    rmSync(join(folder, 'room'));
  }

  const limit = isMounted ? [] : ['bash', '-c', `ulimit -f ${Math.ceil(room / 1024)}; exec "$@"`, 'bash'];
  const writer = await startWriter({ location, first: 2, last: 50 }, limit);
  expect(await writer.proceed()).toHaveProperty('committed');
  expect(await writer.ended).toBe(2);
  expect(writer.reports.at(-1)!.error).toEqual({ code: 'WRITE_FAILED', message: expect.stringContaining('no room') });
  if (isMounted) {
    fillDisk('more ballast');
    expect(await versionsIn(location)).not.toContain(0);
    rmSync(join(folder, 'ballast'));
  }
  await recover(location, writer, 1);
});

test('a read-only index in a read-only folder answers, follows its file, and refuses changes', async () => {
  const folder = freshFolder();
  const location = await writeIndex(folder);
  const protect = (isProtected: boolean): void => {
    chmodSync(folder, isProtected ? 0o555 : 0o755);
    chmodSync(location, isProtected ? 0o444 : 0o644);
  };
  onTestFinished(() => protect(false));
  const question = documentsOf(1)[7]!.text.split('\n\n')[1]!;
  protect(true);
  const reader = await startWriter({ location, question, first: 3, last: 3, unprivileged: true });
  expect(await reader.proceed()).toEqual({ evidence: expect.stringContaining(question) });
  expect(readdirSync(folder)).toEqual(['index.db']);

  protect(false);
  await writeIndex(folder, 2);
  protect(true);
  expect(await reader.proceed()).toSatisfy(({ evidence }) => evidence === null || !evidence.includes(question));
  reader.process.stdin!.end();
  expect(await reader.ended).toBe(2);
  expect(reader.reports.at(-1)!.error!.code).toBe('WRITE_FAILED');
});

test("looking at an open index's file doesn't drop its locks", async () => {
  const folder = freshFolder();
  const location = join(folder, 'index [1].db');
  writeFileSync(join(folder, 'note.md'), 'The index lies in the folder that it mirrors.');
  const index = closing(await openWriterIndex(location));
  await index.sync(folder);
  expect(isSqliteFile(location)).toBe(true);
  await (await openWriterIndex(location)).close();

  // A process that finds no lock takes itself for the last, and deletes the log as it exits.
  const other = await startWriter({ location, first: 1, last: 1 });
  await other.proceed();
  expect(await other.ended).toBe(0);
  expect(readdirSync(folder)).toContain('index [1].db-wal');
  expect((await index.count()).documents).toBe(DOCUMENTS + 1);
});
