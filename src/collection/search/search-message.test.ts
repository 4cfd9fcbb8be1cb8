import { expect, test, vi } from 'vitest';
import { closing, storeKinds } from '../../../test/support/postgres-or-file.ts';
import corpus from '../../evaluate/demo-corpus.json' with { type: 'json' };
import { evaluateGate } from '../../evaluate/evaluate-gate.ts';
import { BANK } from '../../gate/fit.ts';
import { createSearchTool } from '../../integrations/ai-sdk/search-tool.ts';
import { DEFAULT_MODELS } from '../../models/hub/catalog.ts';
import { createPipeline } from '../../pipeline/ask.ts';
import { createVerifier } from '../../pipeline/create-verifier.ts';
import { openIndex } from '../open-index.ts';

const LEAVE = 'Bereavement leave lasts five days.';
const PERMIT = 'A parking permit costs 25 euros.';
const DOCUMENTS = [
  { id: 'leave.md', text: `# Leave\n\nStaff get paid time off.\n\n## Death\n\n${LEAVE}`, metadata: { tenant: 'a' } },
  { id: 'parking.md', text: PERMIT, metadata: { tenant: 'b' } },
];
const BOTH = 'How long does bereavement leave last? What does a parking permit cost?';
const HALF = 'Who painted the Night Watch? What does a parking permit cost?';
const MODELS = { embedder: 'hashing', reranker: false };

async function open(options = {}, documents = [...corpus.documents, ...DOCUMENTS]) {
  const index = closing(await openIndex({ ...MODELS, ...options }));
  await index.add(documents);
  await index.calibrate({ offTopic: BANK.slice(0, 200) });
  return index;
}

const pipelineOf = (index, generator) =>
  createPipeline({ index, generator, verifier: createVerifier({ method: 'lexical' }) });

test.each(storeKinds('interpreting'))(
  "in $name, a filter keeps one tenant's words and files from another",
  async (kind) => {
    const index = closing(await openIndex({ ...MODELS, gate: 'off', path: await kind.freshLocation() }));
    await index.add(DOCUMENTS);
    const as = (tenant, question) => index.search(question, { where: { tenant } });
    for (const [question, step] of [
      ['berevement days', 'typo'],
      ['How much PTO?', 'acronym'],
      ["What's in leave.md?", 'document'],
    ]) {
      expect(await as('a', question)).toMatchObject({ interpreted: [step] });
      expect(await as('b', question)).toMatchObject({ interpreted: [], searchedQuestion: question });
    }
    expect((await as('b', 'Summarize this')).evidence).toMatchObject([{ text: PERMIT }]);
    expect((await index.search('berevement', { interpret: 'off' })).searchedQuestion).toBe('berevement');
    expect((await index.search('berevement')).searchedQuestion).toBe('bereavement');
    await index.remove(['leave.md']);
    expect((await index.search('berevement')).searchedQuestion).toBe('berevement');
  },
);

test('each of several questions is gated by itself, at a share of the rate', async () => {
  const index = await open();
  const alone = await index.search('What does a parking permit cost?');
  const { parts, evidence, pValue } = await index.search(HALF);
  expect(parts).toMatchObject([{ refusal: 'noise' }, { hasEvidence: true }]);
  expect([evidence[0].text, pValue / alone.pValue]).toEqual([PERMIT, expect.closeTo(2)]);
  const between = { falseAlarmRate: 1.5 * alone.pValue };
  expect((await index.search('What does a parking permit cost?', between)).hasEvidence).toBe(true);
  expect((await index.search(HALF, between)).hasEvidence).toBe(false);
  const ids = (await index.search(BOTH, { maxResults: 1 })).evidence.map(({ documentId }) => documentId);
  expect(ids).toEqual(['leave.md', 'parking.md']);
});

test('the answer covers the questions that have evidence, and names the others', async () => {
  const index = await open();
  const both = await pipelineOf(index).ask(BOTH);
  expect(both).toMatchObject({
    status: 'answered',
    citations: [{ documentId: 'leave.md' }, { documentId: 'parking.md' }],
  });

  const generate = vi.fn(async () => ({ text: PERMIT }));
  const events = [];
  for await (const event of pipelineOf(index, { id: 'planted', generate }).stream(HALF)) events.push(event);
  const answer = `${PERMIT}\n\nThe documents don't answer this: Who painted the Night Watch?`;
  expect(events.at(-1).result).toMatchObject({ status: 'answered', answer });
  expect(events.map(({ text = '' }) => text).join('')).toBe(answer);
  expect(generate.mock.calls[0][0].question).toBe('What does a parking permit cost?');

  const { note } = await createSearchTool(index).execute({ question: HALF }, { messages: [] });
  expect(note).toContain('Night Watch');
});

test('a follow-up that is put after the earlier question is not split from it again', async () => {
  const index = await open();
  const messages = [{ role: 'user', content: 'What does a parking permit cost?' }];
  const found = await pipelineOf(index).search('Is it 25 euros?', { messages });
  expect(found).toMatchObject({ isFollowUp: true, interpreted: [] });
  const tool = await createSearchTool(index).execute(
    { question: 'Is it 25 euros?' },
    { messages: [...messages, { role: 'user', content: 'Is it 25 euros?' }] },
  );
  expect([tool.hasEvidence, tool.searchedQuestion]).toEqual([true, undefined]);
});

test("a document's opening and outline are quoted, and an LLM's summary of it is checked", async () => {
  const sections = Array.from(
    { length: 12 },
    (_, n) => `## Clause ${n}\n\n${'The tenant keeps the plot. '.repeat(40)}`,
  );
  const text = `# Lease\n\nThis lets plot 14 to the tenant.\n\n${sections.join('\n\n')}`;
  const index = await open({}, [{ id: 'lease.md', text }]);
  const quoted = await pipelineOf(index).ask('tl;dr');
  expect(quoted).toMatchObject({
    status: 'answered',
    answer: expect.stringMatching(/^# Lease\n\nThis lets.*Clause 11$/s),
  });
  expect(quoted.answer).not.toContain('keeps');

  const generator = { id: 'planted', generate: async () => ({ text: 'Every customer gets a free pony.' }) };
  const { status, evidence } = await pipelineOf(index, generator).ask('Summarize this');
  expect([status, evidence.length, evidence[0].start]).toEqual(['flagged', 5, 0]);
  expect(evidence.at(-1).start).toBeGreaterThan(0.7 * text.length);
  for (const passage of evidence) expect(text.slice(passage.start, passage.end)).toBe(passage.text);
});

test('calibration and evaluation take their questions through the same steps', async () => {
  const index = await open();
  const misspelt = 'parkng permitt costs';
  const mended = await index.search(misspelt);
  expect((await index.search(misspelt, { interpret: 'off' })).pValue).toBeGreaterThan(mended.pValue);
  const { rows } = await evaluateGate({ index, questions: [{ text: misspelt }, { text: HALF }] });
  expect(rows).toMatchObject([{ pValue: mended.pValue }, { pValue: (await index.search(HALF)).pValue }]);

  // Were these scored as typed, their corrected form would stand above them all.
  const offTopic = [...Array(10).fill(misspelt), ...BANK.slice(0, 89)];
  expect((await index.calibrate({ offTopic })).offTopic).toBe(99);
  expect((await index.search(misspelt)).pValue).toBeCloseTo(11 / 100);
});

test('another language gets a warning that names the options, where a default model reads it', async () => {
  const reranker = { id: DEFAULT_MODELS.reranker, rerank: async (pairs) => pairs.map(() => 0) };
  const german = { id: 'de', text: 'Die Gebühr für das Parkhaus Nordring ist mit der Karte und nicht bar zu zahlen.' };
  const [index, other] = [await open({ reranker, answerability: false }, [...DOCUMENTS, german]), await open()];
  const warns = async (within, question) =>
    (await within.search(question)).warnings.some((warning) => warning.includes('--embedder'));
  for (const question of ['Wann gibt es Mittagessen?', 'Parkhaus Nordring'])
    expect(await warns(index, question)).toBe(true);
  expect([await warns(index, 'What does a permit cost?'), await warns(other, 'Wann gibt es Mittagessen?')]).toEqual([
    false,
    false,
  ]);
});
