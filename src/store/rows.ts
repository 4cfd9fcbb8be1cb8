// What both stores keep in their rows, and how it is read back.
import { searchTerms } from '../text/words.ts';
import { escapeText, unescapeText } from './escape.ts';
import type { NewDocument, StoredDocument, StoredPassage } from './store.ts';

export interface CatalogRow {
  readonly id: string;
  readonly origin: string | null;
}

export interface DocumentRow extends CatalogRow {
  /** The other fields as JSON, which has escapes of its own. */
  readonly content: string;
}

export type PassageRow = Omit<StoredPassage, 'vector'> & { readonly vector: Buffer };

/** No collection has an empty name, so the index's own settings are kept under it. */
export const WHOLE_INDEX = '';

const MOST_QUESTION_TERMS = 64;

export function documentRow({ id, origin, passages: _, ...content }: NewDocument): DocumentRow {
  return { id: escapeText(id), origin: origin && escapeText(origin), content: JSON.stringify(content) };
}

export function documentFrom(row: DocumentRow): StoredDocument {
  return { ...entryFrom(row), ...JSON.parse(row.content) };
}

/** Sorted here, because each database has its own idea of the order of text. */
export function catalogFrom(rows: readonly CatalogRow[]): CatalogRow[] {
  return rows.map(entryFrom).sort((a, b) => (a.id < b.id ? -1 : 1));
}

function entryFrom({ id, origin }: CatalogRow): CatalogRow {
  return { id: unescapeText(id), origin: origin && unescapeText(origin) };
}

export function passageFrom(row: PassageRow): StoredPassage {
  return {
    ...row,
    documentId: unescapeText(row.documentId),
    searchText: unescapeText(row.searchText),
    vector: new Float32Array(new Uint8Array(row.vector).buffer),
  };
}

export function questionTerms(text: string): string[] {
  return [...new Set(searchTerms(text))].slice(0, MOST_QUESTION_TERMS);
}
