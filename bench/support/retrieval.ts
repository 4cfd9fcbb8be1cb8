import { embedderForIndex } from '../../src/collection/collection.ts';
import { type Index, type IndexOptions, openIndexWith } from '../../src/collection/open-index.ts';
import type { SearchResult } from '../../src/collection/search/result.ts';
import { sample, seededRandom } from '../../src/math/random.ts';
import { createReranker } from '../../src/models/reranker.ts';
import { createAnswerability } from '../../src/models/resolve.ts';
import { cachedEmbedder, cachedMarker, cachedReranker } from './cached-models.ts';
import { readShared } from './data.ts';

export interface CorpusRow {
  readonly id: string;
  readonly title: string;
  readonly text: string;
}

export interface QueryRow {
  readonly id: string;
  readonly text: string;
  readonly relevant: readonly string[];
}

const QUESTION_FILES = ['nq-open', 'webquestions', 'clinc-tasks', 'clinc-smalltalk', 'clinc-oos', 'banking77'];

export const models = {
  embedder: cachedEmbedder(embedderForIndex()),
  reranker: cachedReranker(createReranker()),
};
const answerability = cachedMarker(createAnswerability());

export function corpusRows(name: string): CorpusRow[] {
  return readShared<CorpusRow>(`data/retrieval/${name}/corpus.jsonl`);
}

export function queryRows(name: string): QueryRow[] {
  return readShared<QueryRow>(`data/retrieval/${name}/queries.jsonl`);
}

export function answerable(name: string): QueryRow[] {
  return queryRows(name).filter(({ relevant }) => relevant.length > 0);
}

export function some<T>(items: readonly T[], count: number, seed = 1): T[] {
  return sample(items, count, seededRandom(seed));
}

/** Real questions with no tie to any corpus, in equal parts from each file. */
export function offTopicQuestions(perFile: number, seed = 1): QueryRow[] {
  return QUESTION_FILES.flatMap((file) => some(readShared<QueryRow>(`data/questions/${file}.jsonl`), perFile, seed));
}

/** An index in memory, whose models' outputs are cached on disk. */
export async function indexOf(documents: Parameters<Index['add']>[0], options: IndexOptions = {}): Promise<Index> {
  const index = await openIndexWith({ ...models, ...options }, answerability);
  await index.add(documents);
  return index;
}

export interface Rates {
  readonly passed: number;
  readonly hitAt1: number;
  readonly hitAt5: number;
}

export async function ratesOf<Row extends Pick<QueryRow, 'relevant'>>(
  questions: readonly Row[],
  search: (question: Row) => Promise<SearchResult>,
): Promise<Rates> {
  const counts = { passed: 0, hitAt1: 0, hitAt5: 0 };
  for (const question of questions) {
    const { hasEvidence, evidence } = await search(question);
    const place = evidence.findIndex(({ documentId }) => question.relevant?.includes(documentId));
    counts.passed += Number(hasEvidence);
    counts.hitAt1 += Number(place === 0);
    counts.hitAt5 += Number(place >= 0 && place < 5);
  }
  const { length } = questions;
  return { passed: counts.passed / length, hitAt1: counts.hitAt1 / length, hitAt5: counts.hitAt5 / length };
}
