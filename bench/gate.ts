// Both gates, without the veto that answerability.ts measures, and plain top-k.
// Name sections to run only those: corpora, one-field, conditions, reader, calibration.

import { embedderForIndex } from '../src/collection/collection.ts';
import { collectionOf, type Index, type IndexOptions, openIndex } from '../src/collection/open-index.ts';
import type { SearchOptions } from '../src/collection/search/plan.ts';
import { plainTopK } from '../src/collection/search/search.ts';
import { createEmbedder } from '../src/models/embedder.ts';
import { createReader } from '../src/models/reader.ts';
import { cachedEmbedder, cachedReader } from './support/cached-models.ts';
import {
  answerable,
  type CorpusRow,
  corpusRows,
  indexOf,
  models,
  offTopicQuestions,
  type QueryRow,
  queryRows,
  type Rates,
  ratesOf,
  some,
} from './support/retrieval.ts';
import { printTable } from './support/table.ts';

const QUESTIONS = 300;
const offTopic = offTopicQuestions(100);

const gated = (index: Index, questions: readonly QueryRow[], options?: SearchOptions): Promise<Rates> =>
  ratesOf(questions, ({ text }) => index.search(text, { answerability: false, ...options }));

/** Keeps half of the titles. The other half's questions are "missing": on a subject that the corpus lacks. */
function halve(name: string): { documents: CorpusRow[]; present: QueryRow[]; missing: QueryRow[] } {
  const all = corpusRows(name);
  const titles = [...new Set(all.map(({ title }) => title))];
  const kept = new Set(some(titles, Math.ceil(titles.length / 2)));
  return split(
    name,
    all.filter(({ title }) => kept.has(title)),
  );
}

function split(name: string, documents: CorpusRow[]): ReturnType<typeof halve> {
  const ids = new Set(documents.map(({ id }) => id));
  const isPresent = ({ relevant }: QueryRow): boolean => relevant.some((id) => ids.has(id));
  const questions = answerable(name);
  return {
    documents,
    present: some(questions.filter(isPresent), QUESTIONS),
    missing: some(
      questions.filter((question) => !isPresent(question)),
      QUESTIONS,
    ),
  };
}

async function compareGates(name: string, { documents, present, missing }: ReturnType<typeof halve>): Promise<void> {
  const index = await indexOf(documents);
  const methods: Record<string, (questions: readonly QueryRow[]) => Promise<Rates>> = {
    'top-5': (questions) => ratesOf(questions, ({ text }) => plainTopK(collectionOf(index), text, 5, {})),
    'noise floor': (questions) => gated(index, questions, { gate: 'noise-floor' }),
    calibrated: (questions) => gated(index, questions),
  };
  const rows = [];
  for (const [method, run] of Object.entries(methods)) {
    const { passed, hitAt5 } = await run(present);
    rows.push({
      method,
      answerable: passed,
      'relevant in 5': hitAt5,
      'off-topic': (await run(offTopic)).passed,
      missing: missing.length > 0 ? (await run(missing)).passed : null,
    });
  }
  rows.push({
    method: 'gate off, reranked',
    answerable: 1,
    'relevant in 5': (await gated(index, present, { gate: 'off' })).hitAt5,
    'off-topic': null,
    missing: null,
  });
  const sizes = `${(await index.count()).passages} passages; ${present.length} answerable, ${missing.length} missing, ${offTopic.length} off-topic`;
  printTable(`Share passed on ${name} (${sizes})`, rows);
  await index.close();
}

/** Whole documents, until they make `count` passages or the next would overshoot. */
async function indexOfSize(name: string, count: number): Promise<Index> {
  const index = await indexOf([]);
  for (const document of some(corpusRows(name), 500)) {
    await index.add([document]);
    const { passages } = await index.count();
    if (passages > count) await index.remove([document.id]);
    if (passages === count) break;
  }
  return index;
}

const sections: Record<string, () => Promise<void>> = {
  async corpora() {
    const chosen = process.env.CORPORA?.split(',') ?? ['squad2', 'clapnq', 'scifact', 'aws-docs'];
    for (const name of chosen)
      await compareGates(name, name === 'squad2' || name === 'clapnq' ? halve(name) : split(name, corpusRows(name)));
  },

  async 'one-field'() {
    const removed = new Set(some(queryRows('aws-docs'), 50).flatMap(({ relevant }) => relevant));
    await compareGates(
      'aws-docs without the pages that half its questions need',
      split(
        'aws-docs',
        corpusRows('aws-docs').filter(({ id }) => !removed.has(id)),
      ),
    );
  },

  async conditions() {
    const other = (model: string, prefixes = {}): IndexOptions => ({
      embedder: cachedEmbedder(createEmbedder({ model, ...prefixes })),
    });
    const e5 = other('intfloat/e5-small-v2', { queryPrefix: 'query: ', passagePrefix: 'passage: ' });
    const multilingual = {
      ...other('sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2'),
      reranker: false,
    } as const;
    const squad = halve('squad2');
    const conditions: [string, () => Promise<Index>, readonly QueryRow[]][] = [
      ['squad2, 3 passages', () => indexOfSize('squad2', 3), []],
      ['squad2, 100 passages', () => indexOfSize('squad2', 100), []],
      ['half of squad2, e5-small-v2', () => indexOf(squad.documents, e5), squad.present.slice(0, 100)],
      [
        'xquad-de, multilingual, no reranker',
        () => indexOf(corpusRows('xquad-de'), multilingual),
        some(answerable('xquad-de'), QUESTIONS),
      ],
    ];
    const rows = [];
    for (const [condition, open, questions] of conditions) {
      const index = await open();
      const passed = questions.length > 0 ? (await gated(index, questions, { maxResults: 1 })).passed : null;
      rows.push({
        condition,
        passages: (await index.count()).passages,
        'off-topic': (await gated(index, offTopic)).passed,
        answerable: passed,
      });
      await index.close();
    }
    printTable('Share passed by the calibrated gate', rows);
  },

  async reader() {
    const index = await indexOf(corpusRows('squad2'), { reader: cachedReader(createReader()) });
    const unanswerable = queryRows('squad2').filter(({ relevant }) => relevant.length === 0);
    const passed = async (questions: readonly QueryRow[]): Promise<number> =>
      (await gated(index, some(questions, 200), { requireAnswer: true })).passed;
    printTable('Share passed with requireAnswer and a reader, on all of squad2 (200 questions each)', [
      { answerable: await passed(answerable('squad2')), unanswerable: await passed(unanswerable) },
    ]);
    await index.close();
  },

  /** With the real models: only the passages' vectors come from the cache. */
  async calibration() {
    const live = embedderForIndex();
    const embed: typeof live.embed = (texts, options) =>
      (options.kind === 'passage' ? models.embedder : live).embed(texts, options);
    const rows = [];
    for (const name of ['squad2', 'aws-docs']) {
      const index = await openIndex({ embedder: { id: live.id, embed } });
      const documents = corpusRows(name);
      const timed = async (): Promise<number> => {
        const started = performance.now();
        await index.calibrate();
        return (performance.now() - started) / 1000;
      };
      await index.add(documents);
      const { passages } = await index.count();
      const first = await timed();
      await index.remove(some(documents, documents.length / 10).map(({ id }) => id));
      rows.push({ corpus: name, passages, 'first, s': first, 'after a tenth is removed, s': await timed() });
      await index.close();
    }
    printTable('Time to calibrate', rows);
  },
};

for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(sections)) await sections[name]!();
