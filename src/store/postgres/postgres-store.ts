import type { GroundwireError } from '../../core/errors.ts';
import { escapeText } from '../escape.ts';
import {
  type CatalogRow,
  catalogFrom,
  type DocumentRow,
  documentFrom,
  type PassageRow,
  passageFrom,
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
import { PostgresConnection, type Sql } from './connection.ts';
import { filterOf } from './filter.ts';
import { matchingPassages } from './keywords.ts';
import { COLLECTION_COLUMNS, type Collection, keyOf, prepareSchema } from './schema.ts';
import { postgresSettings } from './settings.ts';
import { buildGraph, floatBytesOf, lacksGraph, nearestPassages } from './vectors.ts';
import { beginChange, deleteDocuments, insertDocuments } from './write.ts';

const NOTHING: Census = { documents: 0, passages: 0, newest: 0, newer: 0 };
const PAUSE_AFTER_FAILURE_MS = 600_000;

export async function openPostgresStore(url: string, collection: string): Promise<Store> {
  const connection = new PostgresConnection(url);
  try {
    await prepareSchema(connection);
  } catch (error) {
    await connection.close();
    throw error;
  }
  return new PostgresStore(connection, collection);
}

class PostgresStore implements Store {
  readonly settings: Settings;
  readonly shared: Settings;
  readonly #connection: PostgresConnection;
  readonly #name: string;
  #building: Promise<void> | undefined;
  #nextBuild = 0;

  constructor(connection: PostgresConnection, name: string) {
    this.#connection = connection;
    this.#name = name;
    this.settings = postgresSettings(connection, name);
    this.shared = postgresSettings(connection, WHOLE_INDEX);
  }

  async revision(): Promise<number> {
    const select = 'SELECT revision FROM groundwire.collections WHERE name = $1';
    const [row] = await this.#connection.select<{ revision: number }>(select, [escapeText(this.#name)]);
    return row?.revision ?? 0;
  }

  census(where?: Where, newerThan = 0): Promise<Census> {
    return this.#read(NOTHING, async (sql, { id }) => {
      const select = `SELECT count(DISTINCT document) AS documents, count(*) AS passages, coalesce(max(id), 0) AS newest,
        count(*) FILTER (WHERE id > $1) AS newer FROM passages_${id} WHERE ${filterOf(id, where)}`;
      return (await sql<Census>(select, [newerThan]))[0]!;
    });
  }

  put(documents: readonly NewDocument[]): Promise<void> {
    const latest = new Map(documents.map((document) => [document.id, document]));
    return this.#connection.write(async (sql) => {
      const collection = await beginChange(sql, this.#name);
      await deleteDocuments(sql, collection, [...latest.keys()]);
      await insertDocuments(sql, collection, [...latest.values()]);
    });
  }

  remove(ids: readonly string[]): Promise<number> {
    return this.#connection.write(async (sql) => deleteDocuments(sql, await beginChange(sql, this.#name), ids));
  }

  catalog(): Promise<CatalogRow[]> {
    return this.#read([], async (sql, { id }) =>
      catalogFrom(await sql<CatalogRow>(`SELECT id, origin FROM documents_${id}`)),
    );
  }

  documents(ids: readonly string[]): Promise<StoredDocument[]> {
    const keys = ids.map((id) => keyOf(id));
    return this.#read([], async (sql, { id }) => {
      const select = `SELECT id, origin, content FROM documents_${id} WHERE key = ANY($1)`;
      return (await sql<DocumentRow>(select, [keys])).map(documentFrom);
    });
  }

  passagesOf(documentId: string): Promise<StoredPassage[]> {
    return this.#read([], (sql, { id }) => selectPassages(sql, id, 'document = $1', keyOf(documentId)));
  }

  passages(ids: readonly number[]): Promise<StoredPassage[]> {
    return this.#read([], (sql, { id }) => selectPassages(sql, id, 'p.id = ANY($1)', ids));
  }

  sample({ count, where }: Query): Promise<StoredPassage[]> {
    return this.#read([], (sql, { id }) => {
      const chosen = `SELECT id FROM passages_${id} WHERE ${filterOf(id, where)} ORDER BY md5(id::text) LIMIT $1`;
      return selectPassages(sql, id, `p.id = ANY(ARRAY(${chosen}))`, count);
    });
  }

  async nearest(vectors: readonly Float32Array[], query: NearestQuery): Promise<Neighbour[][]> {
    if (vectors.length === 0) return [];
    const dimensions = vectors[0]!.length;
    return this.#read(noneFor(vectors), async (sql, collection) => {
      if (this.#mayBuildGraph() && (await lacksGraph(sql, collection, dimensions)))
        this.#startGraph(collection, dimensions);
      return nearestPassages(sql, collection, vectors, query);
    });
  }

  matching(texts: readonly string[], query: Query): Promise<number[][]> {
    return this.#read(noneFor(texts), (sql, collection) => matchingPassages(sql, collection, texts, query));
  }

  /** Waits for a graph, which a short-lived process would otherwise begin at every run and never finish. */
  async close(): Promise<void> {
    this.#nextBuild = Number.POSITIVE_INFINITY;
    if (this.#building) await this.#building;
    return this.#connection.close();
  }

  #mayBuildGraph(): boolean {
    return !this.#building && Date.now() >= this.#nextBuild;
  }

  /** Searches scan meanwhile, so they neither wait for the graph nor fail with it. */
  #startGraph(collection: Collection, dimensions: number): void {
    if (!this.#mayBuildGraph()) return;
    this.#building = buildGraph(this.#connection, collection, dimensions)
      .catch((error: GroundwireError) => {
        this.#nextBuild = Math.max(this.#nextBuild, Date.now() + PAUSE_AFTER_FAILURE_MS);
        // A role that only reads is no fault.
        if (error.code === 'WRITE_FAILED') return;
        process.emitWarning(`Searches will scan, since no graph could be built. ${error.message}`, 'GroundwireWarning');
      })
      .finally(() => {
        this.#building = undefined;
      });
  }

  /** Gives `absent` for a collection that has no tables yet. */
  #read<T>(absent: NoInfer<T>, work: (sql: Sql, collection: Collection) => Promise<T>): Promise<T> {
    return this.#connection.read(async (sql) => {
      const select = `SELECT ${COLLECTION_COLUMNS} FROM collections WHERE name = $1`;
      const [collection] = await sql<Collection>(select, [escapeText(this.#name)]);
      return collection ? work(sql, collection) : absent;
    });
  }
}

function noneFor(questions: readonly unknown[]): never[][] {
  return questions.map(() => []);
}

async function selectPassages(sql: Sql, id: number, condition: string, value: unknown): Promise<StoredPassage[]> {
  const rows = await sql<PassageRow>(
    `SELECT p.id, d.id AS "documentId", start, "end", search_text AS "searchText", vector_send(embedding) AS vector
     FROM passages_${id} p JOIN documents_${id} d ON d.key = p.document WHERE ${condition} ORDER BY p.id`,
    [value],
  );
  return rows.map((row) => passageFrom({ ...row, vector: floatBytesOf(row.vector) }));
}
