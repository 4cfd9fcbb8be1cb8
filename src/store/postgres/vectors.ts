// Nearest passages in PostgreSQL: by a scan where that is quick or necessary, else by an HNSW graph.
import { systemCodeOf } from '../../core/errors.ts';
import { clamp } from '../../math/statistics.ts';
import type { NearestQuery, Neighbour } from '../store.ts';
import type { PostgresConnection, Sql } from './connection.ts';
import { filterOf } from './filter.ts';
import { type Collection, LOCK_SPACE } from './schema.ts';

/** Fewer passages than this are scanned about as quickly as a graph is searched. */
export const GRAPH_FROM = 5000;
/** pgvector's limit for a graph of half-precision vectors. */
const GRAPH_DIMENSIONS = 4000;
/**
 * An off-topic question is far from every passage, and a graph with pgvector's defaults misses many of its nearest.
 * So this one has more links, and a search keeps more candidates, up to the 1,000 allowed. bench/store.ts checks it.
 */
const GRAPH_OPTIONS = 'm = 24, ef_construction = 200';
const breadthFor = (passages: number): number => clamp(Math.round(passages / 40), 400, 1000);
/** Fetched beyond the count, since the graph ranks in half precision and may yield passages out of order. */
const SPARES = 10;
const MOST_BUILD_MEGABYTES = 2048;
/** Long enough for autovacuum to give way. Other writers queue behind the wait. */
const LOCK_WAIT = '2s';
const LOCK_NOT_AVAILABLE = '55P03';

/** pgvector's binary form: the length, two unused bytes, then big-endian floats. */
export function encodeVector(vector: ArrayLike<number>): Buffer {
  const bytes = Buffer.alloc(4 + 4 * vector.length);
  bytes.writeUInt16BE(vector.length);
  bytes.set(Buffer.from(Float32Array.from(vector).buffer).swap32(), 4);
  return bytes;
}

export function floatBytesOf(encoded: Buffer): Buffer {
  return encoded.subarray(4).swap32();
}

export async function lacksGraph(sql: Sql, collection: Collection, dimensions: number): Promise<boolean> {
  return collection.passages >= GRAPH_FROM && dimensions <= GRAPH_DIMENSIONS && !(await hasGraph(sql, collection));
}

/**
 * Building a graph over loaded passages is many times quicker than loading them into one, so it waits for the first
 * search. It does nothing while another connection builds the graph, or keeps writing.
 */
export async function buildGraph(
  connection: PostgresConnection,
  { id, passages }: Collection,
  dimensions: number,
): Promise<void> {
  // A build slows sharply once the graph outgrows this memory.
  const megabytes = Math.min(MOST_BUILD_MEGABYTES, 64 + Math.ceil((passages * (2 * dimensions + 1500)) / 2 ** 20));
  const build = (settings: string): Promise<void> =>
    connection.write(async (sql) => {
      const [lock] = await sql<{ held: boolean }>('SELECT pg_try_advisory_xact_lock($1, $2) AS held', [LOCK_SPACE, id]);
      if (!lock!.held) return;
      await sql(`SET LOCAL statement_timeout = 0; SET LOCAL lock_timeout = '${LOCK_WAIT}';
        SET LOCAL maintenance_work_mem = '${megabytes}MB'; ${settings}`);
      await sql(`CREATE INDEX IF NOT EXISTS graph_${id} ON passages_${id}
        USING hnsw ((${halfUnit('embedding', dimensions)}) halfvec_ip_ops) WITH (${GRAPH_OPTIONS})`);
    });
  const unlessLocked = (error: Error): void => {
    if (systemCodeOf(error.cause) !== LOCK_NOT_AVAILABLE) throw error;
  };
  await build('')
    .catch(unlessLocked)
    // A parallel build needs that much shared memory, which a container often lacks.
    .catch(() => build('SET LOCAL max_parallel_maintenance_workers = 0'))
    .catch(unlessLocked);
}

export async function nearestPassages(
  sql: Sql,
  collection: Collection,
  vectors: readonly Float32Array[],
  query: NearestQuery,
): Promise<Neighbour[][]> {
  const found: Neighbour[][] = vectors.map(() => []);
  if (await suitsGraph(sql, collection, query)) {
    // With sorting off, the graph is the planner's only way to order the passages.
    await sql(`SET LOCAL enable_sort = off; SET LOCAL hnsw.ef_search = ${breadthFor(collection.passages)};
      SET LOCAL hnsw.iterative_scan = relaxed_order`);
    for (const [index, vector] of vectors.entries()) found[index] = await walk(sql, collection, vector, query);
    await sql('SET LOCAL enable_sort = on');
  }
  // A walk gives up when too few of the passages near the question pass the filter.
  for (const [index, vector] of vectors.entries())
    if (found[index]!.length < query.count) found[index] = await scan(sql, collection, vector, query);
  return found;
}

async function suitsGraph(sql: Sql, collection: Collection, { where, without = [] }: NearestQuery): Promise<boolean> {
  // The graph links the vectors as they were stored. A repair moves most the very ones that matter.
  if (without.length > 0 || collection.passages < GRAPH_FROM || !(await hasGraph(sql, collection))) return false;
  if (!where) return true;
  const allowed = `SELECT FROM passages_${collection.id} WHERE ${filterOf(collection.id, where)}`;
  return (await sql(`${allowed} OFFSET ${GRAPH_FROM} LIMIT 1`)).length > 0;
}

async function hasGraph(sql: Sql, { id }: Collection): Promise<boolean> {
  return (await sql(`SELECT WHERE to_regclass('groundwire.graph_${id}') IS NOT NULL`)).length > 0;
}

async function walk(sql: Sql, { id }: Collection, vector: Float32Array, query: NearestQuery): Promise<Neighbour[]> {
  const found = await sql<Neighbour>(
    `SELECT id, -(embedding <#> $1::vector) / magnitude AS similarity FROM passages_${id}
     WHERE ${filterOf(id, query.where)}
     ORDER BY ${halfUnit('embedding', vector.length)} <#> ${halfUnit('$1::vector', vector.length)} LIMIT $2`,
    [encodeVector(vector), query.count + SPARES],
  );
  return found.sort((a, b) => b.similarity - a.similarity || a.id - b.id).slice(0, query.count);
}

/**
 * The question is orthogonal to the directions d, so removing them from a passage p leaves the product as it was,
 * and shortens p to √(|p|² − Σ (p·d)²). The floor is for a passage of which only rounding errors are left.
 */
function scan(sql: Sql, { id }: Collection, vector: Float32Array, query: NearestQuery): Promise<Neighbour[]> {
  const { count, where, without = [] } = query;
  const removed = without.map((_, index) => ` - (embedding <#> $${index + 3}::vector) ^ 2`).join('');
  const length = removed ? `sqrt(greatest(magnitude ^ 2${removed}, 1e-6 * magnitude ^ 2))` : 'magnitude';
  return sql<Neighbour>(
    `SELECT id, -(embedding <#> $1::vector) / ${length} AS similarity FROM passages_${id}
     WHERE ${filterOf(id, where)} ORDER BY similarity DESC, id LIMIT $2`,
    [encodeVector(vector), count, ...without.map(encodeVector)],
  );
}

function halfUnit(vector: string, dimensions: number): string {
  return `l2_normalize(${vector})::halfvec(${dimensions})`;
}
