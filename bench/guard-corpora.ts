// The default guard on real embeddings: does it undo an artifact, and does it leave a clean corpus alone?
// Hit@5 is taken with the gate and the reranker off, so that neither can hide what the guard does.

import type { Index } from '../src/collection/open-index.ts';
import type { SearchOptions } from '../src/collection/search/plan.ts';
import type { Embedder } from '../src/core/models.ts';
import { randomDirection } from '../src/guard/synthetic.ts';
import { seededRandom } from '../src/math/random.ts';
import { top } from '../src/math/top.ts';
import { dot } from '../src/math/vectors.ts';
import {
  answerable,
  type CorpusRow,
  corpusRows,
  indexOf,
  models,
  type QueryRow,
  ratesOf,
  some,
} from './support/retrieval.ts';
import { printTable } from './support/table.ts';

const NOTICE =
  'This message is confidential and meant only for its addressee. If it reached you in error, tell the sender and delete every copy.';
const CORPORA = ['squad2', 'clapnq', 'pubmedqa', 'xquad-de', 'xquad-zh', 'scifact', 'aws-docs'];
const GUARDED = { reranker: false, gate: 'off' } as const;
const UNGUARDED = { ...GUARDED, guard: 'off', removeBoilerplate: false } as const;

const textsOf = (questions: readonly QueryRow[]): string[] => questions.map(({ text }) => text);

async function hitAt5(index: Index, questions: readonly QueryRow[], options?: SearchOptions): Promise<number> {
  return (await ratesOf(questions, ({ text }) => index.search(text, options))).hitAt5;
}

/** Adds one direction, of length 0.62, to every question and to a tenth of the passages. */
function shiftedEmbedder(): Embedder {
  const random = seededRandom(1);
  const direction = randomDirection(random, 384);
  const marked = new Map<string, boolean>();
  return {
    id: 'shifted',
    async embed(texts, options) {
      return (await models.embedder.embed(texts, options)).map((vector, row) => {
        if (options.kind === 'passage' && !marked.has(texts[row]!)) marked.set(texts[row]!, random() < 0.1);
        return options.kind === 'question' || marked.get(texts[row]!)
          ? vector.map((value, i) => value + 0.62 * direction[i]!)
          : vector;
      });
    },
  };
}

async function artifacts(): Promise<void> {
  const documents = corpusRows('squad2');
  const drawn = some(answerable('squad2'), 700);
  const [sample, questions] = [textsOf(drawn.slice(0, 100)), drawn.slice(100)];
  const marked = new Set(some(documents, documents.length / 10));
  const noticed = documents.map((document) =>
    marked.has(document) ? { ...document, text: `${NOTICE} ${document.text}` } : document,
  );
  const asked = questions.map((question) => ({ ...question, text: `${NOTICE} ${question.text}` }));
  const trials: [string, CorpusRow[], QueryRow[], Embedder][] = [
    ['clean', documents, questions, models.embedder],
    ['a direction', documents, questions, shiftedEmbedder()],
    ['a notice', noticed, asked, models.embedder],
  ];
  const rows = [];
  for (const [artifact, corpus, scored, embedder] of trials) {
    const plain = await indexOf(corpus, { ...UNGUARDED, embedder });
    const guarded = await indexOf(corpus, { ...GUARDED, embedder });
    rows.push({
      artifact,
      'guard off': await hitAt5(plain, scored),
      filter: await hitAt5(plain, scored, { guard: 'filter' }),
      repair: await hitAt5(guarded, scored, { guardSample: sample }),
    });
  }
  printTable(`Hit@5 on squad2, ${questions.length} questions; the guard's sample is 100 others`, rows);
}

/** The largest set of questions about one article or service; without such, those nearest to the first question. */
async function oneTopic(name: string, documents: readonly CorpusRow[]): Promise<QueryRow[]> {
  const topics = new Map(documents.map(({ id, title }) => [id, name === 'aws-docs' ? id.split('/')[0] : title]));
  const questions = answerable(name);
  const bySubject = new Map<string | undefined, QueryRow[]>();
  for (const question of questions) {
    const topic = topics.get(question.relevant[0]!);
    bySubject.set(topic, [...(bySubject.get(topic) ?? []), question]);
  }
  const largest = [...bySubject.values()].sort((a, b) => b.length - a.length)[0]!;
  if (largest.length >= 20) return some(largest, 100);
  const pool = some(questions, 300);
  const vectors = await models.embedder.embed(textsOf(pool), { kind: 'question' });
  return top(
    vectors.map((vector) => dot(vector, vectors[0]!)),
    30,
  ).map(({ index }) => pool[index]!);
}

async function clean(): Promise<void> {
  const rows = [];
  for (const name of process.env.CORPORA?.split(',') ?? CORPORA) {
    const documents = corpusRows(name);
    const plain = await indexOf(documents, UNGUARDED);
    const guarded = await indexOf(documents, GUARDED);
    const questions = some(answerable(name), 300);
    for (const [kind, sample] of [
      ['mixed', questions],
      ['one topic', await oneTopic(name, documents)],
    ] as const) {
      const { directions } = await guarded.repair(textsOf(sample));
      const scored = kind === 'mixed' ? questions : sample;
      rows.push({
        corpus: name,
        questions: `${sample.length}, ${kind}`,
        'directions removed': directions,
        'guard off': await hitAt5(plain, scored),
        repair: await hitAt5(guarded, scored),
      });
      await guarded.repair(null);
    }
    await Promise.all([plain.close(), guarded.close()]);
  }
  printTable('Hit@5 on clean corpora', rows);
}

if (process.argv[2] !== 'clean') await artifacts();
if (process.argv[2] !== 'artifacts') await clean();
