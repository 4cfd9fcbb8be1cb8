import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { plantedModel } from '../../test/support/answerability.ts';
import { folderWith } from '../../test/support/command.ts';
import { openIndexWith } from '../collection/open-index.ts';
import { mean } from '../math/statistics.ts';
import { createHashingEmbedder } from '../models/hashing-embedder.ts';
import { keywordsOf } from '../text/words.ts';
import demo from './demo-corpus.json' with { type: 'json' };
import { evaluateGate } from './evaluate-gate.ts';

afterEach(() => vi.unstubAllEnvs());

const model = plantedModel((question, passage) => ((7 * question.length + passage.length) % 20) / 25);

async function indexOf(documents, options) {
  const index = await openIndexWith({ embedder: 'hashing', reranker: false, ...options }, model);
  onTestFinished(() => index.close());
  await index.add(documents);
  return index;
}

const HANDBOOK = [
  { id: 'leave', text: 'Staff get 28 days of annual leave.' },
  { id: 'cafe', text: 'The canteen opens at 9 am on weekdays.' },
  { id: 'bridge', text: 'The river bridge was designed by Ana Ruiz.' },
];
const QUESTIONS = [
  { text: 'How many days of annual leave do staff get?', relevant: ['leave', 'bridge'] },
  { text: 'Zebras?', relevant: ['cafe'] },
  { text: 'Who won the cup final?' },
  { text: 'Who designed the river bridge?', relevant: [] },
];

test('counts what is passed, refused and recalled, beside top-k', async () => {
  const result = await evaluateGate({ index: await indexOf(HANDBOOK, { sigma: 2.2 }), questions: QUESTIONS });
  const rates = (...values) =>
    Object.fromEntries(
      ['answerablePassed', 'falseAlarms', 'recall', 'hitRate'].map((name, i) => [name, { value: values[i] }]),
    );
  expect(result).toMatchObject({
    sigma: 2.2,
    counts: { questions: 4, answerable: 2, unanswerable: 2 },
    gated: rates(0.5, 0.5, 0.25, 0.5),
    topK: { ...rates(1, 1, 1, 1), passages: 3 },
    rows: [{ retrieved: ['leave'] }, { hasEvidence: false }, { hasEvidence: false }, { hasEvidence: true }],
    warnings: [],
  });
  expect(result.bySigma.find(({ sigma }) => sigma === 2.2)).toMatchObject(result.gated);
  expect(JSON.parse(JSON.stringify(result))).toEqual(result);
});

const shared = ({ question, passage }) => keywordsOf(question).filter((stem) => passage.includes(stem)).length;
const reranker = { id: 'words', rerank: async (pairs) => pairs.map((pair) => 2 * shared(pair) - 4) };
const reader = {
  id: 'odd',
  read: async (pairs) => pairs.map(({ passage }) => ({ start: 0, end: 3, margin: passage.length % 2 ? 20 : -20 })),
};

test.each([
  ['the calibrated gate', {}],
  ['a reranker', { reranker, maxResults: 3 }],
  ['the noise floor', { gate: 'noise-floor' }],
  ['minResults', { gate: 'noise-floor', minResults: 2 }],
  ['a reader', { reader, requireAnswer: true }],
  ['the answerability model', { reranker, answerability: 0.5, maxResults: 2 }],
  ['that behind the noise floor', { gate: 'noise-floor', answerability: 0.5 }],
])('each sigma gets what a search at that sigma does: %s', async (_, options) => {
  const index = await indexOf(demo.documents, options);
  const { bySigma } = await evaluateGate({ index, questions: demo.questions });
  for (const { sigma, passages, hitRate } of bySigma) {
    const [counts, hits] = [[], []];
    for (const { text, relevant = [] } of demo.questions) {
      const { evidence } = await index.search(text, { sigma });
      counts.push(evidence.length);
      if (relevant.length > 0) hits.push(Number(evidence.some(({ documentId }) => relevant.includes(documentId))));
    }
    expect([passages, hitRate.value]).toEqual([mean(counts), mean(hits)]);
  }
  expect(bySigma[0].passages).toBeGreaterThan(bySigma.at(-1).passages);
});

test('each answerability threshold gets what a search with it does', async () => {
  const index = await indexOf(demo.documents, { reranker, answerability: 0.55 });
  const { answerThreshold, byAnswerThreshold, gated } = await evaluateGate({ index, questions: demo.questions });
  expect(gated).toMatchObject({ answerablePassed: byAnswerThreshold[6].answerablePassed });
  expect([answerThreshold, byAnswerThreshold[6].answerThreshold]).toEqual([0.55, 0.55]);
  const answerable = demo.questions.filter(({ relevant }) => relevant.length > 0);
  for (const { answerThreshold: answerability, answerablePassed } of byAnswerThreshold) {
    const results = await Promise.all(answerable.map(({ text }) => index.search(text, { answerability })));
    expect(answerablePassed.value).toBe(mean(results.map(({ hasEvidence }) => Number(hasEvidence))));
  }
  expect(byAnswerThreshold[0].answerablePassed.value).toBeGreaterThan(byAnswerThreshold.at(-1).answerablePassed.value);
});

test('a question is embedded once, whatever the number of sigmas', async () => {
  const hashing = createHashingEmbedder();
  const embed = vi.fn(hashing.embed);
  await evaluateGate({ index: await indexOf(HANDBOOK, { embedder: { id: 'counted', embed } }), questions: QUESTIONS });
  expect(embed.mock.calls.filter(([texts]) => texts[0] === 'Zebras?')).toHaveLength(1);
});

test('names ids that the corpus lacks and rows that are bad; the gate off has no sigma', async () => {
  const questions = [{ text: 'Leave?', relevant: ['leave.md'] }, { text: ' ' }, { text: 'Leave?', relevant: 'leave' }];
  expect(await evaluateGate({ index: await indexOf(HANDBOOK), questions, gate: 'off' })).toMatchObject({
    sigma: null,
    bySigma: [],
    gated: { falseAlarms: null, recall: { value: 0 } },
    errors: [{ id: '2' }, { id: '3' }],
    warnings: [expect.stringMatching(/lacks 1 .*"leave\.md".* look like "bridge"/)],
  });
});

test('a kept result serves only the same documents, settings and calibration', async () => {
  vi.stubEnv('GROUNDWIRE_CACHE', folderWith());
  const index = await indexOf(HANDBOOK);
  const run = (options) => evaluateGate({ index, questions: QUESTIONS, resume: true, ...options });
  const first = await run();
  expect(await run()).toEqual({ ...first, resumed: 4 });
  const rebuilt = await indexOf(HANDBOOK.with(0, { id: 'leave', text: 'Pay is monthly.' }));
  const changes = [
    { index: rebuilt },
    { maxResults: 1 },
    { answerability: 0.5 },
    { gate: 'noise-floor' },
    { guard: 'off' },
    { where: { a: 1 } },
  ];
  for (const options of changes) expect((await run(options)).resumed).toBe(0);
  await index.calibrate({ offTopic: Array.from({ length: 50 }, (_, number) => `Is leave ${number} days?`) });
  expect((await run()).resumed).toBe(0);
  await index.remove(['cafe']);
  expect((await run()).resumed).toBe(0);
});
