import type BetterSqlite from 'better-sqlite3';
import { GroundwireError, systemCodeOf } from '../../core/errors.ts';

export async function loadDriver(): Promise<typeof BetterSqlite> {
  try {
    const { default: Database } = await import('better-sqlite3');
    // The native binding is loaded by the first database.
    new Database(':memory:').close();
    return Database;
  } catch (cause) {
    const message =
      systemCodeOf(cause) === 'ERR_MODULE_NOT_FOUND'
        ? 'An index needs the optional package better-sqlite3, which is not installed. Run `npm install better-sqlite3@12`, which needs GitHub or a C++ compiler, or keep the index in PostgreSQL. Verifying needs neither.'
        : "SQLite's binding is missing, or was built for another version of Node. Allow better-sqlite3's install script, and run: npm rebuild better-sqlite3";
    throw new GroundwireError('STORE_FAILED', message, { cause });
  }
}
