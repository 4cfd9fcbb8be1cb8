import { escapeText } from '../escape.ts';
import type { Settings } from '../store.ts';
import type { PostgresConnection } from './connection.ts';

const SELECT = 'SELECT value FROM groundwire.settings WHERE collection = $1 AND key = $2';
const DELETE = 'DELETE FROM settings WHERE collection = $1 AND key = $2';
const INSERT = 'INSERT INTO settings VALUES ($1, $2, $3) ON CONFLICT (collection, key)';

/** Values are kept as text, since jsonb refuses NUL and reorders keys. */
export function postgresSettings(connection: PostgresConnection, collection: string): Settings {
  const place = (key: string): string[] => [escapeText(collection), escapeText(key)];
  const get = async <T>(key: string): Promise<T | undefined> => {
    const [row] = await connection.select<{ value: string }>(SELECT, place(key));
    return row && JSON.parse(row.value);
  };
  return {
    get,
    async set(key, value) {
      await connection.write((sql) =>
        value === undefined
          ? sql(DELETE, place(key))
          : sql(`${INSERT} DO UPDATE SET value = excluded.value`, [...place(key), JSON.stringify(value)]),
      );
    },
    establish: async <T>(key: string, value: T) =>
      (await get<T>(key)) ??
      connection.write(async (sql) => {
        const keepFirst = `${INSERT} DO UPDATE SET value = settings.value RETURNING value`;
        const [row] = await sql<{ value: string }>(keepFirst, [...place(key), JSON.stringify(value)]);
        return JSON.parse(row!.value) as T;
      }),
  };
}
