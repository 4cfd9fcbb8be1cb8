// What a log's questions say that the documents lack.
import type { CallOptions } from '../core/call.ts';
import type { Embedder } from '../core/models.ts';
import { clusters } from '../math/clusters.ts';
import { meanVector } from '../math/products.ts';
import { dot, normalise } from '../math/vectors.ts';
import type { LogRow } from '../pipeline/watch/log-row.ts';
import { oneLine } from '../text/markup.ts';

/** Questions that mean much the same, and that got no backed answer. */
export interface Gap {
  /** The wording that was asked most, or else the most typical. */
  readonly question: string;
  readonly count: number;
  /** By the gate or by the LLM. */
  readonly refused: number;
  /** Answered, with a claim that the evidence doesn't back. */
  readonly unbacked: number;
  /** Other wordings. */
  readonly examples: readonly string[];
  /** The document that came nearest most often. Null if the log names none. */
  readonly nearest: string | null;
}

/** For the default embedder. In bench/gaps.ts, questions on many subjects want less, and those on one want more. */
export const SIMILARITY = 0.5;
const EXAMPLES = 3;

/** Most asked first. Questions share a gap while their mean cosine is at least `similarity`. */
export async function findGaps(
  log: readonly LogRow[],
  embedder: Embedder,
  { similarity = SIMILARITY, ...call }: CallOptions & { readonly similarity?: number } = {},
): Promise<Gap[]> {
  const failed = log.filter((row) => row.question.trim() !== '' && (isRefused(row) || isUnbacked(row)));
  const wordings = groupsBySize(failed, ({ question }) => spellingOf(question));
  const texts = wordings.map(([first]) => oneLine(first!.question));
  const vectors = (await embedder.embed(texts, { kind: 'question', ...call })).map(normalise);

  const gaps = clusters(vectors, similarity).map((members): Gap => {
    const centre = meanVector(members.map((member) => vectors[member]!));
    const [question, ...others] = members
      .map((member) => ({ member, count: wordings[member]!.length, typicality: dot(centre, vectors[member]!) }))
      .sort((a, b) => b.count - a.count || b.typicality - a.typicality)
      .map(({ member }) => texts[member]!);
    const rows = members.flatMap((member) => wordings[member]!);
    const refused = rows.filter(isRefused).length;
    const documents = rows.flatMap((row) => nearestOf(row) ?? []);
    return {
      question: question!,
      count: rows.length,
      refused,
      unbacked: rows.length - refused,
      examples: others.slice(0, EXAMPLES),
      nearest: groupsBySize(documents, (id) => id)[0]?.[0] ?? null,
    };
  });
  return gaps.sort((a, b) => b.count - a.count);
}

/** A search that found evidence has no answer either, and is no gap. */
function isRefused({ status, gate }: LogRow): boolean {
  return status === 'no-evidence' || status === 'declined' || gate?.hasEvidence === false;
}

function isUnbacked({ verification }: LogRow): boolean {
  return verification?.verdict === 'ungrounded';
}

function spellingOf(question: string): string {
  return oneLine(question.normalize('NFKC').toLowerCase());
}

/** The gate's best document, or else that of an unbacked claim's evidence, or else the first of the context. */
function nearestOf({ gate, verification, context }: LogRow): string | undefined {
  const claim = verification?.claims.find(({ verdict }) => verdict !== 'supported');
  const passage = [context].flat()[claim?.evidence[0]?.passage ?? 0];
  return gate?.nearest ?? (typeof passage === 'object' ? passage.id : undefined);
}

function groupsBySize<Item>(items: readonly Item[], keyOf: (item: Item) => string): Item[][] {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return [...groups.values()].sort((a, b) => b.length - a.length);
}
