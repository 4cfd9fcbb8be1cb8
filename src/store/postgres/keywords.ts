// Full-text search in PostgreSQL. Its own ranking ignores how rare a term is, so this works out BM25 as FTS5 does.
import { searchTerms } from '../../text/words.ts';
import { questionTerms } from '../rows.ts';
import type { Query } from '../store.ts';
import type { Sql } from './connection.ts';
import { filterOf } from './filter.ts';
import type { Collection } from './schema.ts';

interface Term {
  readonly term: string;
  /** How many passages hold it. */
  readonly passages: number;
}

/** BM25's k1 and b. */
const SATURATION = 1.2;
const LENGTH_WEIGHT = 0.75;
/** A question's rarest terms nominate about this many passages, which are then scored on all of its terms. */
const NOMINEES = 3000;
// A tsvector holds up to 1 MB, and 256 positions a term.
const MOST_BYTES = 1e6;
const MOST_POSITIONS = 255;

/** A tsvector, written out so that PostgreSQL doesn't parse the words anew. Its positions only count a term. */
export function tsvectorOf(searchText: string): { readonly words: number; readonly terms: string } {
  const all = searchTerms(searchText).filter(Boolean);
  const counts = new Map<string, number>();
  for (const term of all) counts.set(term, Math.min(MOST_POSITIONS, (counts.get(term) ?? 0) + 1));
  const entries: string[] = [];
  let bytes = 0;
  for (const [term, count] of counts) {
    bytes += Buffer.byteLength(term) + 2 * count + 8;
    if (bytes > MOST_BYTES) break;
    entries.push(`${quoted(term)}:${Array.from({ length: count }, (_, index) => index + 1).join()}`);
  }
  return { words: all.length, terms: entries.join(' ') };
}

export async function matchingPassages(
  sql: Sql,
  collection: Collection,
  texts: readonly string[],
  query: Query,
): Promise<number[][]> {
  const asked = texts.map(questionTerms);
  const select = `SELECT term, passages FROM terms_${collection.id} WHERE term = ANY($1)`;
  const known = new Map((await sql<Term>(select, [[...new Set(asked.flat())]])).map((row) => [row.term, row]));
  const found: number[][] = [];
  for (const words of asked) {
    const terms = words.flatMap((word) => known.get(word) ?? []).sort((a, b) => a.passages - b.passages);
    found.push(terms.length > 0 ? await bestPassages(sql, collection, terms, query) : []);
  }
  return found;
}

/** `terms` are ordered from the rarest. */
async function bestPassages(sql: Sql, collection: Collection, terms: readonly Term[], query: Query): Promise<number[]> {
  let nominated = 0;
  const rare = terms.filter(({ passages }, index) => {
    nominated += passages;
    return index === 0 || nominated <= NOMINEES;
  });
  const common = terms.slice(rare.length);
  if (common.length > 0) {
    // Common terms can outweigh a rare one together, so a passage with the rarest of them and another counts too.
    const pairs = common.length > 1 ? ` | (${anyOf(common.slice(0, 1))} & (${anyOf(common.slice(1))}))` : '';
    const best = await ranked(sql, collection, terms, anyOf(rare) + pairs, query);
    if (best.length === query.count) return best;
  }
  return ranked(sql, collection, terms, anyOf(terms), query);
}

async function ranked(
  sql: Sql,
  { id, passages, words }: Collection,
  terms: readonly Term[],
  nominees: string,
  { count, where }: Query,
): Promise<number[]> {
  const weights = terms.map((term) =>
    Math.max(1e-6, Math.log((passages - term.passages + 0.5) / (term.passages + 0.5))),
  );
  // Marking the question's terms and dropping the rest spares unpacking every term of every passage.
  const rows = await sql<{ id: number }>(
    `SELECT id FROM keywords_${id} WHERE terms @@ $1::tsquery AND ${filterOf(id, where)}
     ORDER BY (
       SELECT sum(($3::float8[])[array_position($2::text[], lexeme)] * cardinality(positions)
         / (cardinality(positions) + $4::float8 + $5::float8 * words))
       FROM unnest(ts_filter(setweight(terms, 'A', $2::text[]), '{a}'))
     ) DESC, id LIMIT $6`,
    [
      nominees,
      terms.map(({ term }) => term),
      weights,
      SATURATION * (1 - LENGTH_WEIGHT),
      (SATURATION * LENGTH_WEIGHT * passages) / words,
      count,
    ],
  );
  return rows.map((row) => row.id);
}

function anyOf(terms: readonly Term[]): string {
  return terms.map(({ term }) => quoted(term)).join(' | ');
}

function quoted(term: string): string {
  return `'${term.replace(/['\\]/g, '$&$&')}'`;
}
