// Changes to a collection's documents. Each runs inside the caller's transaction.
import { dot } from '../../math/vectors.ts';
import { escapeText } from '../escape.ts';
import { documentRow } from '../rows.ts';
import { labelsOf, type NewDocument } from '../store.ts';
import type { Sql } from './connection.ts';
import { tsvectorOf } from './keywords.ts';
import { COLLECTION_COLUMNS, type Collection, collectionTables, keyOf } from './schema.ts';
import { encodeVector } from './vectors.ts';

const ROWS_AT_ONCE = 500;

/** Makes the collection if need be, and raises its revision. The lock on its row makes other writers wait. */
export async function beginChange(sql: Sql, name: string): Promise<Collection> {
  const raise = `UPDATE collections SET revision = revision + 1 WHERE name = $1 RETURNING ${COLLECTION_COLUMNS}`;
  const [collection] = await sql<Collection>(raise, [escapeText(name)]);
  if (collection) return collection;
  const insert = 'INSERT INTO collections (name) VALUES ($1) ON CONFLICT DO NOTHING RETURNING id';
  const [made] = await sql<{ id: number }>(insert, [escapeText(name)]);
  if (made) await sql(collectionTables(made.id));
  return beginChange(sql, name);
}

/** Gives how many of the documents there were. */
export async function deleteDocuments(sql: Sql, { id }: Collection, ids: readonly string[]): Promise<number> {
  const gone = await sql<{ key: string }>(`DELETE FROM documents_${id} WHERE key = ANY($1) RETURNING key`, [
    ids.map((documentId) => keyOf(documentId)),
  ]);
  if (gone.length === 0) return 0;
  const unused = await sql<{ term: string }>(
    `WITH passages AS (DELETE FROM passages_${id} WHERE document = ANY($1) RETURNING id),
       changed AS (DELETE FROM keywords_${id} WHERE id = ANY(ARRAY(SELECT id FROM passages)) RETURNING words, terms),
       ${recount(id, -1)}
     SELECT term FROM counted WHERE passages = 0`,
    [gone.map(({ key }) => key)],
  );
  await sql(`DELETE FROM terms_${id} WHERE term = ANY($1)`, [unused.map(({ term }) => term)]);
  return gone.length;
}

/** The documents' ids must be distinct, and not in use. */
export async function insertDocuments(
  sql: Sql,
  { id, lastPassage }: Collection,
  documents: readonly NewDocument[],
): Promise<void> {
  await insertRows(sql, `documents_${id}`, documents, (document) => {
    const row = documentRow(document);
    const labels = labelsOf(document.metadata).map((label) => keyOf(...label));
    return [keyOf(document.id), row.id, row.origin, labels, row.content];
  });
  const passages = documents
    .flatMap((document) => {
      const key = keyOf(document.id);
      return document.passages.map((passage) => ({ ...passage, key }));
    })
    .map((passage, index) => ({ ...passage, id: lastPassage + 1 + index }));
  await insertRows(sql, `passages_${id}`, passages, ({ id, key, start, end, vector, searchText }) => {
    return [id, key, start, end, Math.sqrt(dot(vector, vector)) || 1, encodeVector(vector), escapeText(searchText)];
  });
  await insertRows(sql, `keywords_${id}`, passages, ({ id, key, searchText }) => {
    const { words, terms } = tsvectorOf(searchText);
    return [id, key, words, terms];
  });

  const newest = lastPassage + passages.length;
  const added = `SELECT words, terms FROM keywords_${id} WHERE id > $1 AND id <= $2`;
  await sql(`WITH changed AS (${added}), ${recount(id, 1)} SELECT`, [lastPassage, newest]);
  await sql('UPDATE collections SET last_passage = $1 WHERE id = $2', [newest, id]);
  // The server renews its statistics only now and then, and plans badly for tables that have since doubled.
  if (newest >= ROWS_AT_ONCE && Math.floor(Math.log2(newest)) > Math.log2(lastPassage))
    await sql(`ANALYZE documents_${id} (key, labels), passages_${id} (id, document), keywords_${id}, terms_${id}`);
}

/** Parts of a WITH clause that add the keyword rows in `changed` to BM25's counts, or take them away. */
function recount(id: number, sign: 1 | -1): string {
  return `
    totals AS (
      UPDATE collections SET passages = passages + ${sign} * (SELECT count(*) FROM changed),
        words = words + ${sign} * (SELECT coalesce(sum(words), 0) FROM changed) WHERE id = ${id}),
    counted AS (
      INSERT INTO terms_${id} AS known
      SELECT term, ${sign} * count(*) FROM changed, unnest(tsvector_to_array(terms)) AS term GROUP BY term
      ON CONFLICT (term) DO UPDATE SET passages = known.passages + excluded.passages RETURNING term, passages)`;
}

async function insertRows<Item>(
  sql: Sql,
  table: string,
  items: readonly Item[],
  rowOf: (item: Item) => unknown[],
): Promise<void> {
  for (let start = 0; start < items.length; start += ROWS_AT_ONCE) {
    const rows = items.slice(start, start + ROWS_AT_ONCE).map(rowOf);
    const places = rows.map((row, index) => `(${row.map((_, column) => `$${index * row.length + column + 1}`)})`);
    await sql(`INSERT INTO ${table} VALUES ${places.join()}`, rows.flat());
  }
}
