// Changes to a collection's documents. Each runs inside the caller's transaction.
import { searchTerms } from '../../text/words.ts';
import { escapeText } from '../escape.ts';
import { documentRow } from '../rows.ts';
import { labelsOf, type NewDocument } from '../store.ts';
import type { SqliteConnection } from './connection.ts';

/** Makes the collection if need be, raises its revision, and gives its id. */
export function beginChange(connection: SqliteConnection, name: string): number {
  const upsert = `INSERT INTO collections (name, revision) VALUES (?, 1)
    ON CONFLICT DO UPDATE SET revision = revision + 1 RETURNING id`;
  const collection = connection.sql(upsert).pluck().get(escapeText(name)) as number;
  // A table each, so that one tenant's words never weigh in another's ranking.
  const create = `CREATE VIRTUAL TABLE IF NOT EXISTS keywords_${collection}
    USING fts5(terms, content = '', contentless_delete = 1, tokenize = 'ascii')`;
  connection.sql(create).run();
  return collection;
}

export function insertDocument(connection: SqliteConnection, collection: number, document: NewDocument): void {
  const { id, origin, content } = documentRow(document);
  const key = connection
    .sql('INSERT INTO documents (collection, id, origin, content) VALUES (?, ?, ?, ?)')
    .run(collection, id, origin, content).lastInsertRowid;
  for (const label of labelsOf(document.metadata))
    connection.sql('INSERT INTO labels VALUES (?, ?, ?)').run(key, label.map(escapeText));
  for (const { start, end, searchText, vector } of document.passages) {
    const bytes = Buffer.from(vector.buffer, vector.byteOffset, vector.byteLength);
    const passage = connection
      .sql('INSERT INTO passages VALUES (NULL, ?, ?, ?, ?, ?, ?)')
      .run(collection, key, start, end, bytes, escapeText(searchText)).lastInsertRowid;
    connection
      .sql(`INSERT INTO keywords_${collection} (rowid, terms) VALUES (?, ?)`)
      .run(passage, searchTerms(searchText).join(' '));
  }
}

/** False when there was no such document. */
export function deleteDocument(connection: SqliteConnection, collection: number, id: string): boolean {
  const select = connection.sql('SELECT key FROM documents WHERE collection = ? AND id = ?');
  const key = select.pluck().get(collection, escapeText(id));
  if (key === undefined) return false;
  connection
    .sql(`DELETE FROM keywords_${collection} WHERE rowid IN (SELECT id FROM passages WHERE document = ?)`)
    .run(key);
  connection.sql('DELETE FROM documents WHERE key = ?').run(key);
  return true;
}
