import type { Database, Statement } from 'better-sqlite3';
import { sample, seededRandom } from '../math/random.ts';
import { searchTerms } from '../text/words.ts';
import { exactSearch, loadVectors, type VectorTable } from './exact-search.ts';
import { openDatabase, storeError } from './sqlite-file.ts';
import {
  type Census,
  labelsOf,
  type Neighbour,
  type NewDocument,
  type Query,
  type Settings,
  type Store,
  type StoredDocument,
  type StoredPassage,
  type Where,
} from './store.ts';

type PassageRow = Omit<StoredPassage, 'vector'> & { vector: Buffer };

const PASSAGES = `SELECT p.id, d.id AS documentId, start, end, search_text AS searchText, vector
  FROM passages p CROSS JOIN documents d ON d.key = p.document`;
const IN_LIST = 'IN (SELECT value FROM json_each(?))';
/** No collection has an empty name, so the index's own settings are kept under it. */
const WHOLE_INDEX = '';

/** Without a path, the index is in memory. */
export async function openSqliteStore(path: string | undefined, collection: string): Promise<Store> {
  return new SqliteStore(await openDatabase(path), path, collection);
}

class SqliteStore implements Store {
  readonly settings: Settings;
  readonly shared: Settings;
  readonly #database: Database;
  readonly #path: string | undefined;
  readonly #name: string;
  readonly #statements = new Map<string, Statement>();
  #vectors: { readonly key: string; readonly table: VectorTable } | undefined;

  constructor(database: Database, path: string | undefined, name: string) {
    this.#database = database;
    this.#path = path;
    this.#name = name;
    this.settings = this.#settingsOf(name);
    this.shared = this.#settingsOf(WHOLE_INDEX);
  }

  revision(): Promise<number> {
    return this.#read(() => this.#revision());
  }

  census(where?: Where, newerThan = 0): Promise<Census> {
    return this.#read((collection) => {
      const [filter, values] = filterOf(where);
      const counts = `count(DISTINCT document) AS documents, count(*) AS passages, coalesce(max(id), 0) AS newest,
        count(*) FILTER (WHERE id > ?) AS newer`;
      return this.#sql(`SELECT ${counts} FROM passages p WHERE collection = ? ${filter}`).get(
        newerThan,
        collection,
        ...values,
      ) as Census;
    });
  }

  put(documents: readonly NewDocument[]): Promise<void> {
    return this.#write((collection) => {
      for (const { passages, id, origin, ...content } of documents) {
        this.#delete(collection, id);
        const insert = this.#sql('INSERT INTO documents (collection, id, origin, content) VALUES (?, ?, ?, ?)');
        const key = insert.run(collection, id, origin, JSON.stringify(content)).lastInsertRowid;
        for (const label of labelsOf(content.metadata))
          this.#sql('INSERT INTO labels VALUES (?, ?, ?)').run(key, ...label);
        for (const { start, end, searchText, vector } of passages) {
          const bytes = Buffer.from(vector.buffer, vector.byteOffset, vector.byteLength);
          const row = this.#sql('INSERT INTO passages VALUES (NULL, ?, ?, ?, ?, ?, ?)').run(
            collection,
            key,
            start,
            end,
            bytes,
            searchText,
          );
          this.#sql(`INSERT INTO keywords_${collection} (rowid, terms) VALUES (?, ?)`).run(
            row.lastInsertRowid,
            searchTerms(searchText).join(' '),
          );
        }
      }
    });
  }

  remove(ids: readonly string[]): Promise<number> {
    return this.#write((collection) => ids.filter((id) => this.#delete(collection, id)).length);
  }

  catalog(): Promise<{ id: string; origin: string | null }[]> {
    const select = 'SELECT id, origin FROM documents WHERE collection = ? ORDER BY id';
    return this.#read((collection) => this.#sql(select).all(collection) as { id: string; origin: string | null }[]);
  }

  documents(ids: readonly string[]): Promise<StoredDocument[]> {
    return this.#read((collection) => {
      const select = this.#sql(`SELECT id, origin, content FROM documents WHERE collection = ? AND id ${IN_LIST}`);
      const rows = select.all(collection, JSON.stringify(ids)) as {
        id: string;
        origin: string | null;
        content: string;
      }[];
      return rows.map(({ id, origin, content }) => ({ id, origin, ...JSON.parse(content) }));
    });
  }

  passagesOf(documentId: string): Promise<StoredPassage[]> {
    const condition = 'p.document = (SELECT key FROM documents WHERE collection = ? AND id = ?) ORDER BY p.id';
    return this.#read((collection) => this.#passages(condition, collection, documentId));
  }

  passages(ids: readonly number[]): Promise<StoredPassage[]> {
    return this.#read((collection) =>
      this.#passages(`+p.collection = ? AND p.id ${IN_LIST}`, collection, JSON.stringify(ids)),
    );
  }

  async sample({ count, where }: Query): Promise<StoredPassage[]> {
    const ids = await this.#read((collection) => this.#ids(collection, where));
    return this.passages(sample(ids, count, seededRandom(0)));
  }

  async nearest(vectors: readonly Float32Array[], query: Parameters<Store['nearest']>[1]): Promise<Neighbour[][]> {
    const { count, where, without = [] } = query;
    const [table, allowed] = await this.#read((collection) => {
      const table = this.#vectorTable(collection, without);
      if (!where) return [table, undefined] as const;
      // Both lists of ids are in order.
      const ids = this.#ids(collection, where);
      let next = 0;
      return [table, Uint8Array.from(table.ids, (id) => Number(id === ids[next] && ++next > 0))] as const;
    });
    return exactSearch(table, vectors, count, allowed);
  }

  matching(texts: readonly string[], { count, where }: Query): Promise<number[][]> {
    return this.#read((collection) => {
      const [filter, values] = filterOf(where);
      const table = `keywords_${collection}`;
      const join = where ? `CROSS JOIN passages p ON p.id = ${table}.rowid` : '';
      return texts.map((text) => {
        // Terms hold only letters and digits, so quotes make each a plain word to FTS5.
        const terms = [...new Set(searchTerms(text))].slice(0, 64).map((term) => `"${term}"`);
        if (collection === 0 || terms.length === 0) return [];
        const select = `SELECT ${table}.rowid FROM ${table} ${join} WHERE ${table} MATCH ? ${filter} ORDER BY bm25(${table}) LIMIT ?`;
        return this.#sql(select)
          .pluck()
          .all(terms.join(' OR '), ...values, count) as number[];
      });
    });
  }

  async close(): Promise<void> {
    this.#vectors = undefined;
    this.#database.close();
  }

  #vectorTable(collection: number, without: readonly (readonly number[])[]): VectorTable {
    const key = JSON.stringify([this.#revision(), without]);
    if (this.#vectors?.key !== key) {
      this.#vectors = undefined;
      const count = this.#sql('SELECT count(*) FROM passages WHERE collection = ?').pluck().get(collection) as number;
      const rows = this.#sql('SELECT id, vector FROM passages WHERE collection = ? ORDER BY id').raw();
      this.#vectors = {
        key,
        table: loadVectors(rows.iterate(collection) as Iterable<[number, Buffer]>, count, without),
      };
    }
    return this.#vectors.table;
  }

  #revision(): number {
    return (this.#sql('SELECT revision FROM collections WHERE name = ?').pluck().get(this.#name) as number) ?? 0;
  }

  #ids(collection: number, where: Where | undefined): number[] {
    const [filter, values] = filterOf(where);
    return this.#sql(`SELECT id FROM passages p WHERE collection = ? ${filter} ORDER BY id`)
      .pluck()
      .all(collection, ...values) as number[];
  }

  #passages(condition: string, ...values: unknown[]): StoredPassage[] {
    const rows = this.#sql(`${PASSAGES} WHERE ${condition}`).all(...values) as PassageRow[];
    return rows.map((row) => ({ ...row, vector: new Float32Array(new Uint8Array(row.vector).buffer) }));
  }

  #delete(collection: number, id: string): boolean {
    const key = this.#sql('SELECT key FROM documents WHERE collection = ? AND id = ?').pluck().get(collection, id);
    if (key === undefined) return false;
    this.#sql(`DELETE FROM keywords_${collection} WHERE rowid IN (SELECT id FROM passages WHERE document = ?)`).run(
      key,
    );
    this.#sql('DELETE FROM documents WHERE key = ?').run(key);
    return true;
  }

  #settingsOf(owner: string): Settings {
    const get = <T>(key: string): T | undefined => {
      const json = this.#sql('SELECT value FROM settings WHERE collection = ? AND key = ?').pluck().get(owner, key);
      return json === undefined ? undefined : JSON.parse(json as string);
    };
    return {
      get: (key) => this.#guarded(() => get(key)),
      set: (key, value) =>
        this.#guarded(() => {
          if (value === undefined) this.#sql('DELETE FROM settings WHERE collection = ? AND key = ?').run(owner, key);
          else this.#sql('INSERT OR REPLACE INTO settings VALUES (?, ?, ?)').run(owner, key, JSON.stringify(value));
        }),
      establish: <T>(key: string, value: T) =>
        this.#guarded(() => {
          if (get(key) === undefined)
            this.#sql('INSERT OR IGNORE INTO settings VALUES (?, ?, ?)').run(owner, key, JSON.stringify(value));
          return get<T>(key)!;
        }),
    };
  }

  /** Runs on one snapshot of the file. A collection that doesn't exist yet has the id 0, and no rows. */
  #read<T>(work: (collection: number) => T): Promise<T> {
    return this.#guarded(() => this.#database.transaction(() => work(this.#collectionId()))());
  }

  #write<T>(work: (collection: number) => T): Promise<T> {
    const transaction = (): T => {
      this.#sql(
        'INSERT INTO collections (name, revision) VALUES (?, 1) ON CONFLICT DO UPDATE SET revision = revision + 1',
      ).run(this.#name);
      const collection = this.#collectionId();
      // A table each, so that one tenant's words never weigh in another's ranking.
      this.#database.exec(`CREATE VIRTUAL TABLE IF NOT EXISTS keywords_${collection}
        USING fts5(terms, content = '', contentless_delete = 1, tokenize = 'ascii')`);
      return work(collection);
    };
    return this.#guarded(() => this.#database.transaction(transaction).immediate());
  }

  #collectionId(): number {
    return (this.#sql('SELECT id FROM collections WHERE name = ?').pluck().get(this.#name) as number) ?? 0;
  }

  #sql(source: string): Statement {
    if (!this.#statements.has(source)) this.#statements.set(source, this.#database.prepare(source));
    return this.#statements.get(source)!;
  }

  async #guarded<T>(work: () => T): Promise<T> {
    try {
      return work();
    } catch (error) {
      throw storeError(this.#path, error);
    }
  }
}

function filterOf(where: Where = {}): [sql: string, values: string[]] {
  const entries = Object.entries(where);
  return [
    entries.map(() => `AND +p.document IN (SELECT document FROM labels WHERE key = ? AND value ${IN_LIST})`).join(' '),
    entries.flatMap(([key, value]) => [key, JSON.stringify([value].flat().map(String))]),
  ];
}
