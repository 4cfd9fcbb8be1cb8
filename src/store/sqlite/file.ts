// Recognises, makes and opens an index file.
import { closeSync, existsSync, mkdirSync, openSync, readFileSync, readSync, realpathSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import type BetterSqlite from 'better-sqlite3';
import { systemCodeOf } from '../../core/errors.ts';
import { checkFormat } from '../check-format.ts';
import { INDEX_FORMAT } from '../store.ts';

type Driver = typeof BetterSqlite;
type Database = BetterSqlite.Database;

/** "GrWi", in the header field that SQLite keeps for telling applications' files apart. */
const APPLICATION_ID = 0x47725769;
/** Offsets from https://sqlite.org/fileformat.html#the_database_header. */
const HEADER = { size: 100, journalVersions: 18, userVersion: 60, applicationId: 68 } as const;
const LOCK_TIMEOUT_MS = 60_000;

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

export function isSqliteFile(path: string): boolean {
  try {
    return statSync(path).isFile() && (mayBeInUse(path) || headerOf(path) !== undefined);
  } catch {
    return false;
  }
}

/** Opens an index file, or makes one. Any other file is refused before anything is written to it. */
export function openDatabase(Sqlite: Driver, path: string | undefined): Database {
  if (path) {
    checkFile(Sqlite, path);
    mkdirSync(dirname(path), { recursive: true });
  }
  const database = new Sqlite(path ?? ':memory:', { timeout: LOCK_TIMEOUT_MS });
  try {
    const isEmpty = (): boolean => database.pragma('schema_version', { simple: true }) === 0;
    if (isEmpty()) {
      // Several vectors fit in a page of this size, where two would waste a quarter of the usual one.
      database.pragma('page_size = 16384');
      database.transaction(() => isEmpty() && database.exec(SCHEMA)).immediate();
    }
    if (path) checkFormat(path, formatOf(database));
    useWriteAheadLog(database);
    database.pragma('synchronous = FULL');
    database.pragma('foreign_keys = ON');
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}

/**
 * Even to read, SQLite makes files beside the index. Where it can't, a copy in memory serves.
 * Undefined when there is nothing to copy, or when the log holds changes that a copy would lack.
 */
export function openCopy(Sqlite: Driver, path: string): Database | undefined {
  if (!sizeOf(path) || sizeOf(logOf(path))) return undefined;
  // A database in memory can't have a log, so the header is made to say that it has none.
  const bytes = readFileSync(path).fill(1, HEADER.journalVersions, HEADER.journalVersions + 2);
  const copy = new Sqlite(bytes, { readonly: true });
  checkFormat(path, formatOf(copy));
  return copy;
}

/** Changes whenever the index file or its log does. */
export function stampOf(path: string): string {
  const { mtimeMs, size } = statSync(path);
  return [mtimeMs, size, sizeOf(logOf(path))].join();
}

function checkFile(Sqlite: Driver, path: string): void {
  if (!existsSync(path)) return;
  if (!statSync(path).isFile()) checkFormat(path, undefined);
  if (sizeOf(path) === 0) return;
  if (!mayBeInUse(path)) {
    const header = headerOf(path);
    const isOurs = header?.readUInt32BE(HEADER.applicationId) === APPLICATION_ID;
    checkFormat(path, isOurs ? header.readUInt32BE(HEADER.userVersion) : undefined);
    return;
  }
  // A connection that could write would, on closing, move another program's log into its file.
  const reader = new Sqlite(path, { readonly: true, timeout: LOCK_TIMEOUT_MS });
  try {
    checkFormat(path, formatOf(reader));
  } finally {
    reader.close();
  }
}

/**
 * Closing any descriptor of a file drops all of the process's locks on it, SQLite's too, and another process would
 * then delete the log from under this one. So a file that has a log is only ever read through SQLite.
 */
function mayBeInUse(path: string): boolean {
  return existsSync(logOf(path));
}

function headerOf(path: string): Buffer | undefined {
  const header = Buffer.alloc(HEADER.size);
  const file = openSync(path, 'r');
  try {
    readSync(file, header);
  } finally {
    closeSync(file);
  }
  return header.toString('latin1', 0, 16) === 'SQLite format 3\0' ? header : undefined;
}

function formatOf(database: Database): number | undefined {
  const isOurs = database.pragma('application_id', { simple: true }) === APPLICATION_ID;
  return isOurs ? (database.pragma('user_version', { simple: true }) as number) : undefined;
}

function logOf(path: string): string {
  return `${realpathSync(path)}-wal`;
}

function sizeOf(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.size ?? 0;
}

/** The log lets readers work during an update. The switch doesn't wait for locks as other statements do. */
function useWriteAheadLog(database: Database): void {
  for (const deadline = Date.now() + LOCK_TIMEOUT_MS; ; ) {
    try {
      database.pragma('journal_mode = WAL');
      return;
    } catch (error) {
      const code = systemCodeOf(error) ?? '';
      if (code.startsWith('SQLITE_READONLY')) return;
      if (!code.startsWith('SQLITE_BUSY') || Date.now() > deadline) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
    }
  }
}
