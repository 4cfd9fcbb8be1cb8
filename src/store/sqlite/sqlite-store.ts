import { mapPaced } from '../../core/paced.ts';
import { sample, seededRandom } from '../../math/random.ts';
import { escapeText } from '../escape.ts';
import {
  type CatalogRow,
  catalogFrom,
  type DocumentRow,
  documentFrom,
  type PassageRow,
  passageFrom,
  questionTerms,
  WHOLE_INDEX,
} from '../rows.ts';
import type {
  Census,
  NearestQuery,
  Neighbour,
  NewDocument,
  Query,
  Settings,
  Store,
  StoredDocument,
  StoredPassage,
  Where,
} from '../store.ts';
import { SqliteConnection } from './connection.ts';
import { loadDriver } from './driver.ts';
import { exactSearch, loadVectors, type VectorTable } from './exact-search.ts';
import { sqliteSettings } from './settings.ts';
import { beginChange, deleteDocument, insertDocument } from './write.ts';

const IN_LIST = 'IN (SELECT value FROM json_each(?))';

/** Without a path, the index is in memory. */
export async function openSqliteStore(path: string | undefined, collection: string): Promise<Store> {
  return new SqliteStore(new SqliteConnection(await loadDriver(), path), collection);
}

class SqliteStore implements Store {
  readonly settings: Settings;
  readonly shared: Settings;
  readonly #connection: SqliteConnection;
  readonly #name: string;
  #vectors: { readonly key: string; readonly table: VectorTable } | undefined;

  constructor(connection: SqliteConnection, name: string) {
    this.#connection = connection;
    this.#name = name;
    this.settings = sqliteSettings(connection, name);
    this.shared = sqliteSettings(connection, WHOLE_INDEX);
  }

  revision(): Promise<number> {
    return this.#connection.read(() => this.#collection().revision);
  }

  census(where?: Where, newerThan = 0): Promise<Census> {
    const [filter, values] = filterOf(where);
    const select = `SELECT count(DISTINCT document) AS documents, count(*) AS passages, coalesce(max(id), 0) AS newest,
      count(*) FILTER (WHERE id > ?) AS newer FROM passages p WHERE collection = ? ${filter}`;
    return this.#read((collection) => this.#connection.sql(select).get(newerThan, collection, values) as Census);
  }

  put(documents: readonly NewDocument[]): Promise<void> {
    return this.#write((collection) => {
      for (const document of documents) {
        deleteDocument(this.#connection, collection, document.id);
        insertDocument(this.#connection, collection, document);
      }
    });
  }

  remove(ids: readonly string[]): Promise<number> {
    return this.#write((collection) => ids.filter((id) => deleteDocument(this.#connection, collection, id)).length);
  }

  catalog(): Promise<CatalogRow[]> {
    const select = 'SELECT id, origin FROM documents WHERE collection = ?';
    return this.#read((collection) => catalogFrom(this.#all<CatalogRow>(select, collection)));
  }

  documents(ids: readonly string[]): Promise<StoredDocument[]> {
    const select = `SELECT id, origin, content FROM documents WHERE collection = ? AND id ${IN_LIST}`;
    return this.#read((collection) => this.#all<DocumentRow>(select, collection, listOf(ids)).map(documentFrom));
  }

  passagesOf(documentId: string): Promise<StoredPassage[]> {
    const condition = 'p.document = (SELECT key FROM documents WHERE collection = ? AND id = ?)';
    return this.#passages(condition, escapeText(documentId));
  }

  passages(ids: readonly number[]): Promise<StoredPassage[]> {
    // The plus keeps SQLite from walking the whole collection by its index.
    return this.#passages(`+p.collection = ? AND p.id ${IN_LIST}`, JSON.stringify(ids));
  }

  async sample({ count, where }: Query): Promise<StoredPassage[]> {
    const ids = await this.#read((collection) => this.#ids(collection, where));
    return this.passages(sample(ids, count, seededRandom(0)));
  }

  async nearest(
    vectors: readonly Float32Array[],
    { count, where, without = [] }: NearestQuery,
  ): Promise<Neighbour[][]> {
    const [table, allowed] = await this.#read((collection) => {
      const table = this.#vectorTable(collection, without);
      return [table, where && marked(table.ids, this.#ids(collection, where))] as const;
    });
    return exactSearch(table, vectors, count, allowed);
  }

  matching(texts: readonly string[], { count, where }: Query): Promise<number[][]> {
    const [filter, values] = filterOf(where);
    return mapPaced(texts, (text) =>
      this.#read((collection) => {
        const table = `keywords_${collection}`;
        const join = where ? `CROSS JOIN passages p ON p.id = ${table}.rowid` : '';
        const select = `SELECT ${table}.rowid FROM ${table} ${join} WHERE ${table} MATCH ? ${filter}
        ORDER BY bm25(${table}), ${table}.rowid LIMIT ?`;
        // Terms hold no quotes, so these make each a plain word to FTS5.
        const terms = questionTerms(text).map((term) => `"${term}"`);
        if (collection === 0 || terms.length === 0) return [];
        return this.#connection.sql(select).pluck().all(terms.join(' OR '), values, count) as number[];
      }),
    );
  }

  async close(): Promise<void> {
    this.#dropVectors();
    this.#connection.close();
  }

  #dropVectors(): void {
    this.#vectors?.table.release();
    this.#vectors = undefined;
  }

  #vectorTable(collection: number, without: readonly (readonly number[])[]): VectorTable {
    const key = JSON.stringify([this.#collection().revision, without]);
    if (this.#vectors?.key !== key || this.#vectors.table.isLost()) {
      this.#dropVectors();
      const count = this.#connection.sql('SELECT count(*) FROM passages WHERE collection = ?').pluck().get(collection);
      const select = this.#connection.sql('SELECT id, vector FROM passages WHERE collection = ? ORDER BY id').raw();
      const rows = select.iterate(collection) as Iterable<[number, Buffer]>;
      this.#vectors = { key, table: loadVectors(rows, count as number, without) };
    }
    return this.#vectors.table;
  }

  #ids(collection: number, where: Where | undefined): number[] {
    const [filter, values] = filterOf(where);
    const select = `SELECT id FROM passages p WHERE collection = ? ${filter} ORDER BY id`;
    return this.#connection.sql(select).pluck().all(collection, values) as number[];
  }

  #passages(condition: string, value: string): Promise<StoredPassage[]> {
    const select = `SELECT p.id, d.id AS documentId, start, end, search_text AS searchText, vector
      FROM passages p CROSS JOIN documents d ON d.key = p.document WHERE ${condition} ORDER BY p.id`;
    return this.#read((collection) => this.#all<PassageRow>(select, collection, value).map(passageFrom));
  }

  /** A collection that doesn't exist yet has the id 0, and no rows. */
  #collection(): { readonly id: number; readonly revision: number } {
    const select = 'SELECT id, revision FROM collections WHERE name = ?';
    return this.#all<{ id: number; revision: number }>(select, escapeText(this.#name))[0] ?? { id: 0, revision: 0 };
  }

  #read<T>(work: (collection: number) => T): Promise<T> {
    return this.#connection.read(() => work(this.#collection().id));
  }

  #write<T>(work: (collection: number) => T): Promise<T> {
    return this.#connection.write(() => work(beginChange(this.#connection, this.#name)));
  }

  #all<Row>(select: string, ...values: unknown[]): Row[] {
    return this.#connection.sql(select).all(values) as Row[];
  }
}

function listOf(texts: readonly string[]): string {
  return JSON.stringify(texts.map(escapeText));
}

function filterOf(where: Where = {}): [sql: string, values: string[]] {
  const entries = Object.entries(where);
  return [
    entries.map(() => `AND +p.document IN (SELECT document FROM labels WHERE key = ? AND value ${IN_LIST})`).join(' '),
    entries.flatMap(([key, value]) => [escapeText(key), listOf([value].flat().map(String))]),
  ];
}

/** 1 for each of `all` that is among `some`. Both are in order. */
function marked(all: Float64Array, some: readonly number[]): Uint8Array {
  const marks = new Uint8Array(all.length);
  for (let row = 0, next = 0; row < all.length; row++) {
    if (all[row] !== some[next]) continue;
    marks[row] = 1;
    next++;
  }
  return marks;
}
