// The tables of an index in PostgreSQL, and how they come to be there.
import { GroundwireError, messageOf } from '../../core/errors.ts';
import { fingerprint } from '../../core/hash.ts';
import { checkFormat } from '../check-format.ts';
import { INDEX_FORMAT } from '../store.ts';
import type { PostgresConnection, Sql } from './connection.ts';

/** Advisory locks are named by two numbers. The first is "GrWi"; the second is a collection's id, or 0 for set-up. */
export const LOCK_SPACE = 0x47725769;

const SHARED_TABLES = `
  CREATE TABLE groundwire.index_format (version integer NOT NULL);
  INSERT INTO groundwire.index_format VALUES (${INDEX_FORMAT});
  CREATE TABLE groundwire.settings (collection text, key text, value text NOT NULL, PRIMARY KEY (collection, key));
  CREATE TABLE groundwire.collections (
    id integer PRIMARY KEY GENERATED ALWAYS AS IDENTITY, name text NOT NULL UNIQUE, revision bigint NOT NULL DEFAULT 0,
    last_passage bigint NOT NULL DEFAULT 0, passages bigint NOT NULL DEFAULT 0, words bigint NOT NULL DEFAULT 0)`;

export interface Collection {
  readonly id: number;
  /** The last id given to a passage. */
  readonly lastPassage: number;
  readonly passages: number;
  /** How many terms its passages hold in all. */
  readonly words: number;
}

export const COLLECTION_COLUMNS = 'id, last_passage AS "lastPassage", passages, words';

/**
 * Each collection has its own tables, so its graph, its word counts and the planner's statistics are its own too.
 * Vectors stay in their rows, where by default they would be moved out and slow every scan. Every keyword search
 * reads the list of entries that wait to be merged into the index, so that list is kept short.
 */
export function collectionTables(id: number): string {
  return `
    CREATE TABLE documents_${id} (
      key text COLLATE "C" PRIMARY KEY, id text NOT NULL, origin text, labels text[] NOT NULL, content text NOT NULL);
    CREATE INDEX ON documents_${id} USING gin (labels) WITH (gin_pending_list_limit = 256);
    CREATE TABLE passages_${id} (
      id bigint PRIMARY KEY, document text COLLATE "C" NOT NULL, start integer NOT NULL, "end" integer NOT NULL,
      magnitude float8 NOT NULL, embedding vector NOT NULL, search_text text NOT NULL) WITH (toast_tuple_target = 8160);
    CREATE INDEX ON passages_${id} (document, id);
    CREATE TABLE keywords_${id} (
      id bigint PRIMARY KEY, document text COLLATE "C" NOT NULL, words integer NOT NULL, terms tsvector NOT NULL);
    CREATE INDEX ON keywords_${id} USING gin (terms) WITH (gin_pending_list_limit = 256);
    CREATE TABLE terms_${id} (term text COLLATE "C" PRIMARY KEY, passages bigint NOT NULL) WITH (fillfactor = 70)`;
}

/** Ids and labels are indexed by a hash, because an index entry has room for under 3 kB. */
export function keyOf(...parts: readonly string[]): string {
  return fingerprint(parts);
}

/** Finds the index in the schema "groundwire", or makes it. Anything else there is refused untouched. */
export async function prepareSchema(connection: PostgresConnection): Promise<void> {
  const { name } = connection;
  // Looking needs no lock and no right to write, so a standby or a role that only reads gets no further than this.
  const vectorSchema =
    (await connection.read(async (sql) => (await hasIndex(sql, name)) && findPgvector(sql, name))) ||
    (await connection.write(async (sql) => {
      await sql('SELECT pg_advisory_xact_lock($1, 0)', [LOCK_SPACE]);
      if (!(await hasIndex(sql, name))) await createIndex(sql, name);
      return findPgvector(sql, name);
    }));
  connection.useSchemas('groundwire', vectorSchema);
}

async function hasIndex(sql: Sql, name: string): Promise<boolean> {
  const relations = await sql<{ relname: string }>(
    `SELECT relname FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace WHERE nspname = 'groundwire'
     ORDER BY relname <> 'index_format' LIMIT 1`,
  );
  if (relations.length === 0) return false;
  const isMarked = relations[0]!.relname === 'index_format';
  const [format] = isMarked ? await sql<{ version?: number }>('SELECT * FROM groundwire.index_format') : [];
  checkFormat(`The schema "groundwire" of ${name}`, format?.version);
  return true;
}

async function createIndex(sql: Sql, name: string): Promise<void> {
  await sql('CREATE EXTENSION IF NOT EXISTS vector').catch((error: unknown) => {
    const message = `${name} needs pgvector: ${messageOf(error)}. Install it on the server, and have an administrator run CREATE EXTENSION vector.`;
    throw new GroundwireError('STORE_FAILED', message);
  });
  // IF NOT EXISTS would demand the right to make schemas even of a role that was given this one.
  const existing = await sql(`SELECT FROM pg_namespace WHERE nspname = 'groundwire'`);
  if (existing.length === 0) await sql('CREATE SCHEMA groundwire');
  await sql(SHARED_TABLES);
}

/** The schema that pgvector is in, which hosts differ on. */
async function findPgvector(sql: Sql, name: string): Promise<string> {
  const [found] = await sql<{ schema: string; version: string }>(
    `SELECT nspname AS schema, extversion AS version FROM pg_extension e JOIN pg_namespace n ON n.oid = e.extnamespace
     WHERE extname = 'vector'`,
  );
  if (found && !/^0\.[0-7]\./.test(found.version)) return found.schema;
  const message = `${name} needs pgvector 0.8 or later, and has ${found?.version ?? 'none'}. Install it on the server, and run ${found ? 'ALTER EXTENSION vector UPDATE' : 'CREATE EXTENSION vector'}.`;
  throw new GroundwireError('STORE_FAILED', message);
}
