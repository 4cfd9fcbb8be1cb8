// The gate with the answerability model's veto and without it, which is how the release db98897 decides.
//   answerability.ts [CORPUS…] [--questions 100] [--off-topic 300] [--distractors 150] [--documents N] [--time]
import { parseArgs } from 'node:util';
import { type Index, openIndex } from '../src/collection/open-index.ts';
import { fingerprint } from '../src/core/hash.ts';
import { SURE } from '../src/gate/answerability.ts';
import { answers, DEFAULT_THRESHOLD, STRICT_THRESHOLD } from '../src/gate/veto.ts';
import { auc, bootstrap, type Estimate, estimateShare } from '../src/math/metrics.ts';
import { seededRandom } from '../src/math/random.ts';
import { cachePath } from '../src/models/cache.ts';
import { readShared, sharedPath } from './support/data.ts';
import { SUPPORT_SITES } from './support/held-out.ts';
import {
  type CorpusRow,
  corpusRows,
  indexOf,
  offTopicQuestions,
  type QueryRow,
  queryRows,
  some,
} from './support/retrieval.ts';
import { printTable } from './support/table.ts';

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    /** Of each kind, for each public corpus. */
    questions: { type: 'string', default: '100' },
    'off-topic': { type: 'string', default: '300' },
    /** How many pages of aws-docs are indexed beside those that its questions need. "Infinity" is all. */
    distractors: { type: 'string', default: '150' },
    /** The same for clapnq, for a quick trial. */
    documents: { type: 'string', default: 'Infinity' },
    time: { type: 'boolean', default: false },
  },
});
const THRESHOLDS = [0, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, SURE];
const QUESTIONS_TIMED = 40;

interface Corpus {
  /** Documents, or a folder. */
  readonly source: readonly CorpusRow[] | string;
  readonly answerable: readonly QueryRow[];
  /** On the subject. */
  readonly unanswerable: readonly QueryRow[];
  readonly note?: string;
}

const atMost = <T>(items: readonly T[], count: string | number): T[] =>
  some(items, Math.min(items.length, Number(count)));
const isAnswerable = ({ relevant }: QueryRow): boolean => relevant.length > 0;

function supportSite(site: string): Corpus {
  const rows = readShared<QueryRow>(`data/support/${site}/questions.jsonl`);
  const unanswerable = rows.filter((row) => !isAnswerable(row));
  return { source: sharedPath(`data/support/${site}/docs`), answerable: rows.filter(isAnswerable), unanswerable };
}

function sampled(name: string, distractors: string): Corpus {
  const rows = queryRows(name) as (QueryRow & { near?: string })[];
  const answerable = atMost(rows.filter(isAnswerable), options.questions);
  const unanswerable = atMost(
    rows.filter((row) => !isAnswerable(row)),
    options.questions,
  );
  const needed = new Set(
    [...answerable, ...unanswerable].flatMap(({ relevant, near = [] }) => [relevant, near].flat()),
  );
  const all = corpusRows(name);
  const others = new Set(
    atMost(
      all.filter(({ id }) => !needed.has(id)),
      distractors,
    ),
  );
  const source = all.filter((row) => needed.has(row.id) || others.has(row));
  const note = `a subset: the questions' own documents and ${others.size} seeded others, of ${all.length}`;
  return { source, answerable, unanswerable, note: source.length < all.length ? note : undefined };
}

/** Each conversation's opening question, which stands alone. A "missing" one is about a post that was left out. */
function cooking(): Corpus {
  const all = corpusRows('doqa-cooking');
  const source = some(all, Math.ceil(all.length / 2));
  const kept = new Set(source.map(({ id }) => id));
  const openers = queryRows('doqa-cooking').filter((row) => isAnswerable(row) && !('messages' in row));
  const isPresent = ({ relevant }: QueryRow): boolean => relevant.some((id) => kept.has(id));
  return {
    source,
    answerable: atMost(openers.filter(isPresent), options.questions),
    unanswerable: atMost(
      openers.filter((row) => !isPresent(row)),
      options.questions,
    ),
    note: 'half of the posts; the unanswerable questions ask about the other half',
  };
}

const CORPORA: Record<string, () => Corpus> = {
  ...Object.fromEntries(SUPPORT_SITES.map((site) => [site, () => supportSite(site)])),
  clapnq: () => sampled('clapnq', options.documents),
  'doqa-cooking': cooking,
  'aws-docs': () => sampled('aws-docs', options.distractors),
};

interface Outcome {
  readonly kind: 'answerable' | 'unanswerable' | 'off-topic';
  readonly zScore: number;
  /** Whether its p-value passed. */
  readonly isOpen: boolean;
  readonly probability: number | null;
  /** Whether a relevant document comes first, in the reranker's order and in the model's. */
  readonly isFirst: readonly [off: boolean, on: boolean];
}

/** At a threshold of 0 the model refuses nothing, so one search tells the decision at every threshold up to `SURE`. */
async function outcomeOf(index: Index, kind: Outcome['kind'], { text, relevant = [] }: QueryRow): Promise<Outcome> {
  const { hasEvidence, zScore, answerProbability, evidence } = await index.search(text, { answerability: 0 });
  const reranked = relevant.length > 0 ? (await index.search(text, { answerability: false })).evidence : [];
  const isFirst = [reranked, evidence].map(([first]) => relevant.includes(first?.documentId ?? '')) as [
    boolean,
    boolean,
  ];
  return { kind, zScore: zScore!, isOpen: hasEvidence, probability: answerProbability, isFirst };
}

/** With the real models, each question with the veto and without, in turn. */
async function timeRatio(path: string, { answerable, unanswerable }: Corpus): Promise<Record<string, number>> {
  await using index = await openIndex({ path });
  const questions = atMost([...answerable, ...unanswerable], QUESTIONS_TIMED);
  for (const { text } of answerable.slice(0, 5)) await index.search(text);
  const spent = { off: 0, on: 0 };
  for (const [row, { text }] of questions.entries()) {
    for (const answerability of row % 2 ? [true, false] : [false, true]) {
      const started = performance.now();
      await index.search(text, { answerability });
      spent[answerability ? 'on' : 'off'] += (performance.now() - started) / questions.length;
    }
  }
  return {
    questions: questions.length,
    'off, ms': Math.round(spent.off),
    'on, ms': Math.round(spent.on),
    ratio: spent.on / spent.off,
  };
}

const show = (estimate: Estimate | null): string =>
  estimate ? `${estimate.value.toFixed(3)} (${estimate.low.toFixed(2)}–${estimate.high.toFixed(2)})` : '';

function passedAt(outcomes: readonly Outcome[], kind: Outcome['kind'], threshold: number): Estimate | null {
  const own = outcomes.filter((outcome) => outcome.kind === kind);
  return estimateShare(own.map(({ isOpen, probability }) => Number(isOpen && answers(probability ?? 1, threshold))));
}

/** Of answerable against unanswerable. With the veto, a question whose p-value failed ranks below all that passed. */
function aucsOf(outcomes: readonly Outcome[]): Record<'off' | 'on', Estimate> {
  const aucBy = (rows: readonly Outcome[], scoreOf: (outcome: Outcome) => number): number =>
    auc(rows.map((row) => ({ label: row.kind === 'answerable' ? 1 : 0, risk: scoreOf(row) })));
  return bootstrap(
    outcomes.flatMap((outcome) => (outcome.kind === 'off-topic' ? [] : [[outcome]])),
    (rows) => ({
      off: aucBy(rows, ({ zScore }) => zScore),
      on: aucBy(rows, ({ isOpen, probability, zScore }) => (isOpen ? (probability ?? 1) : zScore - 1000)),
    }),
    seededRandom(1),
  );
}

const results = new Map<string, Outcome[]>();
const [sizes, timings] = [[], []] as [Parameters<typeof printTable>[1][number][], Record<string, number | string>[]];
const offTopic = offTopicQuestions(Math.ceil(Number(options['off-topic']) / 6));
for (const name of positionals.length > 0 ? positionals : Object.keys(CORPORA)) {
  if (!CORPORA[name]) throw new Error(`There is no corpus ${name}. Choose from ${Object.keys(CORPORA).join(', ')}.`);
  const corpus = CORPORA[name]();
  const { source, answerable, unanswerable, note = '' } = corpus;
  const path = cachePath('benchmark-indexes', `${name}-${fingerprint(source)}.db`);
  await using index = await indexOf(typeof source === 'string' ? [] : source, { path });
  if (typeof source === 'string') await index.sync(source);
  const outcomes: Outcome[] = [];
  for (const [kind, rows] of Object.entries({ answerable, unanswerable, 'off-topic': offTopic }))
    for (const row of rows) outcomes.push(await outcomeOf(index, kind as Outcome['kind'], row));
  results.set(name, outcomes);
  const unjudged = outcomes.filter(({ isOpen, probability }) => isOpen && probability === null).length;
  sizes.push({ corpus: name, ...(await index.count()), 'passed unjudged': unjudged, note });
  if (options.time) timings.push({ corpus: name, ...(await timeRatio(path, corpus)) });
  console.error(`${name} is done.`);
}
if (SUPPORT_SITES.every((site) => results.has(site)))
  results.set(
    'both sites',
    SUPPORT_SITES.flatMap((site) => results.get(site)!),
  );

const all = [...results];
printTable('Corpora', sizes);
printTable(
  `Share passed at 2σ, with 95% intervals. The threshold is ${DEFAULT_THRESHOLD}, and ${STRICT_THRESHOLD} for requireAnswer`,
  all.flatMap(([corpus, outcomes]) =>
    [...new Set(outcomes.map(({ kind }) => kind))].map((kind) => ({
      corpus,
      questions: kind,
      count: outcomes.filter((outcome) => outcome.kind === kind).length,
      'veto off': show(passedAt(outcomes, kind, 0)),
      default: show(passedAt(outcomes, kind, DEFAULT_THRESHOLD)),
      requireAnswer: STRICT_THRESHOLD > SURE ? 'not measured' : show(passedAt(outcomes, kind, STRICT_THRESHOLD)),
    })),
  ),
);
printTable(
  'Answerable / unanswerable passed, by threshold',
  THRESHOLDS.map((threshold) => {
    const cellOf = (outcomes: readonly Outcome[]): string =>
      (['answerable', 'unanswerable'] as const)
        .flatMap((kind) => passedAt(outcomes, kind, threshold)?.value.toFixed(2) ?? [])
        .join(' / ');
    return {
      threshold: String(threshold),
      ...Object.fromEntries(all.map(([name, outcomes]) => [name, cellOf(outcomes)])),
    };
  }),
);
printTable(
  'AUC, and the share of answerable questions that pass 2σ whose first passage is from a relevant document',
  all.map(([corpus, outcomes]) => {
    const aucs = outcomes.some(({ kind }) => kind === 'unanswerable') ? aucsOf(outcomes) : { off: null, on: null };
    const open = outcomes.filter(({ kind, isOpen }) => kind === 'answerable' && isOpen);
    const first = (side: 0 | 1): string => show(estimateShare(open.map(({ isFirst }) => Number(isFirst[side]))));
    return {
      corpus,
      'AUC, off': show(aucs.off),
      'AUC, on': show(aucs.on),
      'first, off': first(0),
      'first, on': first(1),
    };
  }),
);
if (options.time) printTable('Mean time of a search, over answerable and unanswerable questions', timings);
