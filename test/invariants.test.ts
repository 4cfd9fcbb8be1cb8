// What holds for any input, on the hashing embedder and the lexical method.
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import demo from '../src/evaluate/demo-corpus.json' with { type: 'json' };
import { calibrateGate, createPipeline, createVerifier, loadGate, openIndex } from '../src/index.ts';
import { seededRandom } from '../src/math/random.ts';
import { folderWith } from './support/command.ts';
import { JSON_PIECES, MARKUP, PROSE } from './support/parsers.ts';

const NO_MODELS = { embedder: 'hashing', reranker: false };
const lexical = createVerifier({ method: 'lexical' });
const seeded = (numRuns) => ({ seed: 1, numRuns: numRuns * Number(process.env.FUZZ_TIMES ?? 1) });
const reloaded = (value) => JSON.parse(JSON.stringify(value));

const FACTS = [
  'Staff get 28 days of leave. ',
  'The café 😀 opens at 9 am. ',
  'It shuts at 5 pm.\n',
  'Staff get 30 days.',
];
const joined = (pieces, maxLength) => fc.array(pieces, { maxLength, size: 'max' }).map((parts) => parts.join(''));
const wellFormed = [...PROSE, ...MARKUP].filter((piece) => piece.isWellFormed());
const text = joined(fc.oneof(fc.constantFrom(...FACTS), fc.constantFrom(...wellFormed)), 16);
const structured = fc.oneof(
  fc.dictionary(fc.constantFrom('name', 'leave', 'opens'), fc.oneof(text, fc.jsonValue())).map(JSON.stringify),
  joined(fc.constantFrom(...JSON_PIECES), 10),
  fc.constant('| Staff | Leave |\n|---|---|\n| All 😀 | 28 days |'),
);

function expectWithin(whole, { start, end }) {
  expect(Number.isInteger(start) && start >= 0 && start < end && end <= whole.length).toBe(true);
  expect(whole.slice(start, end).isWellFormed()).toBe(true);
}

test('claims slice the answer exactly, and their evidence lies in its passage', async () => {
  const context = fc.array(fc.oneof(text, structured), { maxLength: 3 });
  const question = fc.constantFrom('', 'Is it blue?', 'When does the café open?');
  const holds = fc.asyncProperty(question, text, context, async (question, answer, context) => {
    const result = await lexical.verify({ question, answer, context });
    for (const claim of result.claims) {
      expectWithin(answer, claim);
      expect(answer.slice(claim.start, claim.end)).toBe(claim.text);
      for (const span of claim.evidence) expectWithin(context[span.passage], span);
      for (const span of claim.offending) expect(span.start >= claim.start && span.end <= claim.end).toBe(true);
    }
    expect(result.verdict === 'ungrounded').toBe(result.claims.some(({ verdict }) => verdict !== 'supported'));
    expect(reloaded(result)).toEqual(result);
  });
  await fc.assert(holds, seeded(300));
});

test("evidence slices its document exactly, and a quotation's citations hold its words", async () => {
  const holds = fc.asyncProperty(fc.array(text, { minLength: 1, maxLength: 3 }), async (texts) => {
    const documents = Object.fromEntries(texts.map((text, id) => [id, `${text} ${FACTS[id]}`]));
    const index = await openIndex({ ...NO_MODELS, gate: 'off', passageSize: 96, overlap: 24 });
    await index.add(Object.entries(documents).map(([id, text]) => ({ id, text })));
    const result = await createPipeline({ index, verifier: lexical }).ask('How many days of leave do staff get?');
    await index.close();
    expect(result.evidence.length).toBeGreaterThan(0);
    for (const { documentId, start, end, text } of result.evidence)
      expect(documents[documentId].slice(start, end)).toBe(text);
    for (const citation of result.citations) {
      const cited = documents[citation.documentId];
      expectWithin(cited, citation);
      expect(cited.slice(citation.start, citation.end)).toBe(result.verification.claims[citation.claim].text);
    }
  });
  await fc.assert(holds, seeded(60));
});

const question = joined(
  fc.constantFrom(...demo.documents.slice(0, 6).flatMap(({ text }) => text.match(/\w+ /g))),
  8,
).map((words) => `${words}why?`);
const sigma = fc.integer({ min: -10, max: 50 }).map((tenths) => tenths / 10);

test.each(['calibrated', 'noise-floor'])('a stricter sigma never admits more: %s', async (gate) => {
  const index = await openIndex({ ...NO_MODELS, gate });
  await index.add(demo.documents);
  let narrowed = 0;
  const holds = fc.asyncProperty(question, sigma, sigma, async (question, ...sigmas) => {
    const admitted = async (sigma) =>
      (await index.search(question, { sigma })).evidence.map(({ documentId, start }) => `${documentId} ${start}`);
    const [loose, strict] = [await admitted(Math.min(...sigmas)), await admitted(Math.max(...sigmas))];
    expect(loose).toEqual(expect.arrayContaining(strict));
    narrowed += Number(strict.length < loose.length);
  });
  await fc.assert(holds, seeded(80));
  expect(narrowed).toBeGreaterThan(10);
  await index.close();
});

test('an index gives back the documents that it was given, after closing', async () => {
  const folder = folderWith();
  const anyText = fc.oneof(text, fc.string({ unit: 'binary' }), fc.constant('\0'));
  const document = fc.record({
    id: fc.string({ unit: 'grapheme' }).map((id) => `a${id}z`),
    text: anyText.map((text) => `${text} leave`),
    title: anyText.map((title) => `a${title}z`),
    metadata: fc.dictionary(fc.string(), fc.jsonValue(), { minKeys: 1, maxKeys: 3 }).map(reloaded),
  });
  let count = 0;
  const documents = fc.uniqueArray(document, { selector: ({ id }) => id, minLength: 1, maxLength: 4 });
  const holds = fc.asyncProperty(documents, async (documents) => {
    const options = { ...NO_MODELS, gate: 'off', path: join(folder, `${count++}.db`) };
    const saved = await openIndex(options);
    await saved.add(documents);
    const found = await saved.search('leave');
    await saved.close();
    const loaded = await openIndex(options);
    for (const document of documents) expect(await loaded.get(document.id)).toEqual(document);
    expect(await loaded.search('leave')).toEqual(found);
    await loaded.close();
  });
  await fc.assert(holds, seeded(20));
});

test('a saved gate decides as it did, and never admits more at a stricter sigma', async () => {
  const hits = fc.array(fc.record({ score: fc.double({ min: 0, max: 2, noNaN: true }) }), { maxLength: 4 });
  const scores = fc.constantFrom('similarity', 'distance');
  const holds = fc.asyncProperty(fc.nat(), scores, hits, sigma, async (seed, scores, hits, sigma) => {
    const random = seededRandom(seed);
    const offTopic = Array.from({ length: 50 }, (_, number) => `Question ${number}?`);
    const gate = await calibrateGate({
      retrieve: async () => [{ score: random() }],
      offTopic,
      scores,
      reranker: false,
    });
    const loaded = loadGate(reloaded(gate));
    expect(reloaded(loaded)).toEqual(reloaded(gate));
    const decision = await loaded.check('Why?', hits, { sigma });
    expect(decision).toEqual(await gate.check('Why?', hits, { sigma }));
    const stricter = await loaded.check('Why?', hits, { sigma: sigma + 0.5 });
    expect(stricter.evidence.length).toBeLessThanOrEqual(decision.evidence.length);
  });
  await fc.assert(holds, seeded(60));
});

test('a saved verifier config gives the same verdicts', async () => {
  const weight = fc.integer({ min: -4000, max: 4000 }).map((value) => value / 997);
  const config = fc.record({
    bias: weight,
    threshold: fc.double({ min: 0.01, max: 1, noNaN: true }),
    weights: fc.record(Object.fromEntries(Object.keys(lexical.config.weights).map((name) => [name, weight]))),
  });
  const holds = fc.asyncProperty(config, text, text, async (settings, answer, context) => {
    const verifier = createVerifier({ config: { ...lexical.config, ...settings } });
    const loaded = createVerifier({ config: reloaded(verifier.config) });
    expect(loaded.config).toEqual({ ...lexical.config, ...settings });
    expect(await loaded.verify({ answer, context })).toEqual(await verifier.verify({ answer, context }));
  });
  await fc.assert(holds, seeded(40));
});
