import type { Where } from '../store.ts';
import { keyOf } from './schema.ts';

/** A condition on a table with a `document` column. Labels are hashes, so no text of the user's gets into it. */
export function filterOf(collection: number, where: Where = {}): string {
  const conditions = Object.entries(where).map(([key, values]) => {
    const labels = [values].flat().map((value) => keyOf(key, String(value)));
    return `labels && '{${labels.join()}}'`;
  });
  if (conditions.length === 0) return 'true';
  return `document IN (SELECT key FROM documents_${collection} WHERE ${conditions.join(' AND ')})`;
}
