// The section of bench/store.ts that sets PostgreSQL beside SQLite's exact search.
import { join } from 'node:path';
import { collectionOf, openIndex } from '../../src/collection/open-index.ts';
import type { Embedder } from '../../src/core/models.ts';
import { DEFAULT_PASSAGES, searchTextOf, splitPassages } from '../../src/documents/passages.ts';
import { randomIndex, seededRandom } from '../../src/math/random.ts';
import { mean } from '../../src/math/statistics.ts';
import { dot, normalise } from '../../src/math/vectors.ts';
import { createDatabase } from '../../test/support/postgres.ts';
import { answerable, corpusRows, offTopicQuestions, some } from './retrieval.ts';
import { load, mixture, type Passage, timed } from './store-data.ts';
import { printTable } from './table.ts';

const CORPORA = ['squad2', 'clapnq', 'aws-docs', 'scifact'];

interface Run {
  readonly row: Record<string, number>;
  /** For each question, the ids of the ten nearest passages, and of the four best by keywords. */
  readonly nearest: number[][];
  readonly matching: number[][];
  readonly passed: boolean[];
}

/** Real passages, then mixtures of two of their vectors, each with the text of the nearer one. */
async function passagesFor(count: number, embedder: Embedder): Promise<{ passages: Passage[]; real: number }> {
  const texts: string[] = [];
  for (const row of CORPORA.flatMap(corpusRows)) {
    if (texts.length >= count) break;
    for (const { context, start, end } of splitPassages(row, DEFAULT_PASSAGES))
      texts.push(searchTextOf(context, row.text.slice(start, end)));
  }
  const vectors = await embedder.embed(texts.slice(0, count), { kind: 'passage' });
  const passages = vectors.map((vector, position) => ({ text: texts[position]!, vector: normalise(vector) }));
  const random = seededRandom(1);
  const pick = (): Passage => passages[randomIndex(random, vectors.length)]!;
  while (passages.length < count) {
    const { text, vector } = pick();
    passages.push({ text, vector: mixture(vector, pick().vector, random) });
  }
  return { passages, real: vectors.length };
}

async function run(path: string, embedder: Embedder, passages: Passage[], questions: Passage[]): Promise<Run> {
  const loading = await timed(() => load(path, embedder.id, (position) => passages[position]!, [0, passages.length]));
  await using index = await openIndex({ path, embedder, reranker: false });
  const { store } = collectionOf(index);
  const vectors = questions.map(({ vector }) => vector);
  const texts = questions.map(({ text }) => text);
  const first = await timed(async () => {
    // The search starts the graph, and closing waits for it.
    await using starter = await openIndex({ path, embedder, reranker: false });
    await collectionOf(starter).store.nearest(vectors.slice(0, 1), { count: 1 });
  });
  const calibrating = await timed(() => index.calibrate());
  const nearest = await store.nearest(vectors, { count: 10 });
  const matching = await store.matching(texts, { count: 4 });
  const passed: boolean[] = [];
  const searching = await timed(async () => {
    for (const question of questions) passed.push((await index.search(question)).hasEvidence);
  });
  const row = {
    'Load, s': loading.seconds,
    'First search (builds the graph), s': first.seconds,
    'Calibration, s': calibrating.seconds,
    'Search and gate, ms': (1000 * searching.seconds) / questions.length,
  };
  return { row, nearest: nearest.map((list) => list.map(({ id }) => id)), matching, passed };
}

export async function comparePostgres(folder: string, count: number, asked: number, embedder: Embedder): Promise<void> {
  await using database = await createDatabase();
  const { passages, real } = await passagesFor(count, embedder);
  const onTopic = CORPORA.flatMap((name) => some(answerable(name), Math.ceil(asked / 12)));
  const texts = [...onTopic, ...offTopicQuestions(Math.ceil(asked / 9))].map(({ text }) => text);
  const vectors = await embedder.embed(texts, { kind: 'question' });
  const questions = texts.map((text, position) => ({ text, vector: normalise(vectors[position]!) }));
  const exact = await run(join(folder, 'beside-postgres.db'), embedder, passages, questions);
  const postgres = await run(database.url, embedder, passages, questions);

  // Repeated passages tie, so any passage that is as near as the tenth counts as found.
  const recall = postgres.nearest.map((ids, question) => {
    const similarity = (id: number): number => dot(questions[question]!.vector, passages[id - 1]!.vector);
    return ids.filter((id) => similarity(id) >= similarity(exact.nearest[question]!.at(-1)!) - 1e-6).length / 10;
  });
  const agreement = exact.matching.map((ids, question) =>
    ids.length > 0 ? mean(ids.map((id) => Number(postgres.matching[question]!.includes(id)))) : 1,
  );
  const quality = (name: string, start: number, end: number) => ({
    Questions: `${end - start} ${name}`,
    'Recall@10': mean(recall.slice(start, end)),
    'Same keyword hits': mean(agreement.slice(start, end)),
    'Pass rate, SQLite': mean(exact.passed.slice(start, end).map(Number)),
    'Pass rate, PostgreSQL': mean(postgres.passed.slice(start, end).map(Number)),
  });
  printTable(`${count} passages, ${real} of them real, by ${embedder.id}, with no reranker`, [
    { Store: 'SQLite', ...exact.row },
    { Store: 'PostgreSQL', ...postgres.row },
  ]);
  printTable('PostgreSQL against exact search', [
    quality('on topic', 0, onTopic.length),
    quality('off topic', onTopic.length, questions.length),
  ]);
}
