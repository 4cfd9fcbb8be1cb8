import { openSqliteStore } from './sqlite/sqlite-store.ts';
import type { Store } from './store.ts';

export function isPostgresUrl(location: string): boolean {
  return /^postgres(?:ql)?:\/\//i.test(location);
}

/** Opens a collection in an index file or a PostgreSQL database, or in memory when there is no location. */
export async function openStore(location: string | undefined, collection: string): Promise<Store> {
  if (location === undefined || !isPostgresUrl(location)) return openSqliteStore(location, collection);
  const { openPostgresStore } = await import('./postgres/postgres-store.ts');
  return openPostgresStore(location, collection);
}
