import type BetterSqlite from 'better-sqlite3';
import { GroundwireError, messageOf, systemCodeOf } from '../../core/errors.ts';
import { openCopy, openDatabase, stampOf } from './file.ts';

const NO_ROOM = /^SQLITE_(?:FULL|IOERR_(?:WRITE|SHMSIZE|SHMOPEN))|^ENOSPC|^EDQUOT/;
const NOT_WRITABLE = /^SQLITE_(?:READONLY|CANTOPEN)/;

/** Transactions on an index file, or on one in memory, which fail only with a GroundwireError. */
export class SqliteConnection {
  readonly #driver: typeof BetterSqlite;
  readonly #path: string | undefined;
  readonly #statements = new Map<string, BetterSqlite.Statement>();
  #database: BetterSqlite.Database;
  /** Set while a copy stands in for the file: why it has to, and the state of the file that it shows. */
  #copy: { readonly reason: unknown; readonly stamp: string } | undefined;

  constructor(driver: typeof BetterSqlite, path: string | undefined) {
    this.#driver = driver;
    this.#path = path;
    try {
      this.#database = this.#open();
    } catch (error) {
      throw this.#explain(error);
    }
  }

  /** Runs on one snapshot of the file. */
  async read<T>(work: () => T): Promise<T> {
    try {
      if (this.#copy && this.#copy.stamp !== stampOf(this.#path!)) this.#reopen();
      return this.#database.transaction(work)();
    } catch (error) {
      throw this.#explain(error);
    }
  }

  async write<T>(work: () => T): Promise<T> {
    try {
      if (this.#copy && NO_ROOM.test(systemCodeOf(this.#copy.reason) ?? '')) this.#reopen();
      if (this.#copy) throw this.#copy.reason;
      return this.#database.transaction(work).immediate();
    } catch (error) {
      throw this.#explain(error);
    }
  }

  sql(source: string): BetterSqlite.Statement {
    if (!this.#statements.has(source)) this.#statements.set(source, this.#database.prepare(source));
    return this.#statements.get(source)!;
  }

  close(): void {
    this.#copy = undefined;
    this.#database.close();
  }

  #open(): BetterSqlite.Database {
    try {
      const database = openDatabase(this.#driver, this.#path);
      this.#copy = undefined;
      return database;
    } catch (reason) {
      const code = systemCodeOf(reason) ?? '';
      const copy = this.#path && (NO_ROOM.test(code) || NOT_WRITABLE.test(code)) && openCopy(this.#driver, this.#path);
      if (!copy) throw reason;
      this.#copy = { reason, stamp: stampOf(this.#path!) };
      return copy;
    }
  }

  #reopen(): void {
    const outdated = this.#database;
    this.#database = this.#open();
    this.#statements.clear();
    outdated.close();
  }

  #explain(cause: unknown): GroundwireError {
    if (cause instanceof GroundwireError) return cause;
    const code = systemCodeOf(cause) ?? '';
    const index = `the index ${this.#path ?? 'in memory'}`;
    if (NO_ROOM.test(code)) {
      const message = `There is no room to write ${index}. What it held is intact; free some space and run again.`;
      return new GroundwireError('WRITE_FAILED', message, { cause });
    }
    if (NOT_WRITABLE.test(code))
      return new GroundwireError('WRITE_FAILED', `Can't open ${index} for writing: ${messageOf(cause)}`, { cause });
    return new GroundwireError('STORE_FAILED', `Can't use ${index}: ${messageOf(cause)}`, { cause });
  }
}
