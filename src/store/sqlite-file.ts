import { closeSync, existsSync, mkdirSync, openSync, readSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Database } from 'better-sqlite3';
import { GroundwireError, messageOf, systemCodeOf } from '../core/errors.ts';
import { INDEX_FORMAT } from './store.ts';

/** "GrWi", in the header field that SQLite keeps for telling applications' files apart. */
const APPLICATION_ID = 0x47725769;

const SCHEMA = `
  CREATE TABLE settings (collection TEXT NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (collection, key));
  CREATE TABLE collections (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, revision INTEGER NOT NULL DEFAULT 0);
  CREATE TABLE documents (
    key INTEGER PRIMARY KEY, collection INTEGER NOT NULL, id TEXT NOT NULL, origin TEXT, content TEXT NOT NULL,
    UNIQUE (collection, id));
  CREATE TABLE labels (
    document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE, key TEXT NOT NULL, value TEXT NOT NULL,
    PRIMARY KEY (key, value, document)) WITHOUT ROWID;
  CREATE INDEX labels_by_document ON labels (document);
  CREATE TABLE passages (
    id INTEGER PRIMARY KEY AUTOINCREMENT, collection INTEGER NOT NULL,
    document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    start INTEGER NOT NULL, end INTEGER NOT NULL, vector BLOB NOT NULL, search_text TEXT NOT NULL);
  CREATE INDEX passages_by_collection ON passages (collection, id, document);
  CREATE INDEX passages_by_document ON passages (document);
  PRAGMA application_id = ${APPLICATION_ID};
  PRAGMA user_version = ${INDEX_FORMAT};`;

function headerOf(path: string): Buffer | undefined {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return undefined;
  const file = openSync(path, 'r');
  const header = Buffer.alloc(100);
  readSync(file, header);
  closeSync(file);
  return header.toString('latin1', 0, 16) === 'SQLite format 3\0' ? header : undefined;
}

export function isSqliteFile(path: string): boolean {
  try {
    return headerOf(path) !== undefined;
  } catch {
    return false;
  }
}

/** Opens an index file, or makes one. Any other file is refused before anything is written to it. */
export async function openDatabase(path: string | undefined): Promise<Database> {
  const { default: Sqlite } = await import('better-sqlite3');
  const refuse = (why: string): never => {
    throw new GroundwireError('INDEX_INCOMPATIBLE', `${path} ${why}. It was left untouched.`);
  };
  const checkFormat = (application: number, format: number): void => {
    if (application !== APPLICATION_ID) refuse('is not a groundwire index');
    if (format > INDEX_FORMAT)
      refuse(`has format ${format}, and this version reads up to ${INDEX_FORMAT}: upgrade groundwire`);
  };
  let database: Database | undefined;
  try {
    if (path && existsSync(path) && statSync(path).size > 0 && !headerOf(path)) refuse('is not a groundwire index');
    if (path) mkdirSync(dirname(path), { recursive: true });
    const opened = new Sqlite(path ?? ':memory:', { timeout: 60_000 });
    database = opened;
    const read = (pragma: string): number => opened.pragma(pragma, { simple: true }) as number;
    if (read('schema_version') === 0) {
      // Several vectors fit in a page of this size, where two would waste a quarter of the usual one.
      opened.pragma('page_size = 16384');
      opened.transaction(() => read('schema_version') === 0 && opened.exec(SCHEMA)).immediate();
    }
    checkFormat(read('application_id'), read('user_version'));
    await useWriteAheadLog(opened);
    opened.pragma('synchronous = FULL');
    opened.pragma('foreign_keys = ON');
    return opened;
  } catch (error) {
    database?.close();
    throw storeError(path, error);
  }
}

/** The log lets readers work during an update. The switch doesn't wait for locks as other statements do. */
async function useWriteAheadLog(database: Database): Promise<void> {
  for (let attempt = 0; ; attempt++) {
    try {
      database.pragma('journal_mode = WAL');
      return;
    } catch (error) {
      if (isReadOnly(error)) return;
      if (systemCodeOf(error) !== 'SQLITE_BUSY' || attempt === 200) throw error;
      await new Promise((resolve) => setTimeout(resolve, 25));
    }
  }
}

function isReadOnly(error: unknown): boolean {
  return /^SQLITE_(?:READONLY|CANTOPEN)/.test(systemCodeOf(error) ?? '');
}

export function storeError(path: string | undefined, cause: unknown): GroundwireError {
  if (cause instanceof GroundwireError) return cause;
  const code = systemCodeOf(cause) ?? '';
  const index = `the index ${path ?? 'in memory'}`;
  if (/^SQLITE_(?:FULL|IOERR_WRITE|IOERR_SHMSIZE)|^ENOSPC/.test(code)) {
    const message = `There is no room to write ${index}. What it held is intact; free some space and run again.`;
    return new GroundwireError('WRITE_FAILED', message, { cause });
  }
  if (isReadOnly(cause))
    return new GroundwireError('WRITE_FAILED', `Can't open ${index} for writing: ${messageOf(cause)}`, { cause });
  return new GroundwireError('STORE_FAILED', `Can't use ${index}: ${messageOf(cause)}`, { cause });
}
