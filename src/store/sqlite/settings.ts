import { escapeText } from '../escape.ts';
import type { Settings } from '../store.ts';
import type { SqliteConnection } from './connection.ts';

export function sqliteSettings(connection: SqliteConnection, collection: string): Settings {
  const place = (key: string): string[] => [escapeText(collection), escapeText(key)];
  const get = <T>(key: string): T | undefined => {
    const json = connection.sql('SELECT value FROM settings WHERE collection = ? AND key = ?').pluck().get(place(key));
    return json === undefined ? undefined : JSON.parse(json as string);
  };
  return {
    get: (key) => connection.read(() => get(key)),
    set: (key, value) =>
      connection.write(() => {
        if (value === undefined)
          connection.sql('DELETE FROM settings WHERE collection = ? AND key = ?').run(place(key));
        else connection.sql('INSERT OR REPLACE INTO settings VALUES (?, ?, ?)').run(place(key), JSON.stringify(value));
      }),
    establish: async <T>(key: string, value: T) =>
      (await connection.read(() => get<T>(key))) ??
      connection.write(() => {
        connection.sql('INSERT OR IGNORE INTO settings VALUES (?, ?, ?)').run(place(key), JSON.stringify(value));
        return get<T>(key)!;
      }),
  };
}
