import type BetterSqlite from 'better-sqlite3';
import { GroundwireError } from '../../core/errors.ts';

export async function loadDriver(): Promise<typeof BetterSqlite> {
  try {
    const { default: Database } = await import('better-sqlite3');
    // The native binding is loaded by the first database.
    new Database(':memory:').close();
    return Database;
  } catch (cause) {
    const message =
      "SQLite's binding is missing, or was built for another version of Node. Allow better-sqlite3's install script, and run: npm rebuild better-sqlite3";
    throw new GroundwireError('STORE_FAILED', message, { cause });
  }
}
