import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { plantedModel } from '../../../test/support/answerability.ts';
import { folderWith } from '../../../test/support/command.ts';
import { BANK } from '../../gate/fit.ts';
import { DEFAULT_THRESHOLD } from '../../gate/veto.ts';
import { createSearchTool } from '../../integrations/ai-sdk/search-tool.ts';
import { DEFAULT_MODELS } from '../../models/hub/catalog.ts';
import { keywordsOf } from '../../text/words.ts';
import { collectionOf, openIndexWith, openSibling } from '../open-index.ts';
import { judgementOf } from './result.ts';

const ANSWERING = 'Employees get **28 days** of annual leave.';
const DOCUMENTS = [
  { id: 'leave', title: 'Leave', text: `# Annual leave\n\nBook annual leave early. ${ANSWERING}` },
  { id: 'kettle', text: 'Descale kettles weekly with citric acid.' },
];
const ANSWERED = 'How many days of annual leave do employees get?';
const UNANSWERED = 'Who approves the annual leave days that employees get?';
const OFF_TOPIC = BANK.slice(0, 60);
/** Each says how likely the model is to find it answered. */
const ANSWERABLE = Array.from({ length: 19 }, (_, row) => `${ANSWERED} (${5 * row + 1}%)`);

const rerank = async (pairs) =>
  pairs.map(
    ({ question, passage }) => keywordsOf(question).filter((stem) => keywordsOf(passage).includes(stem)).length,
  );

async function open(options = {}) {
  const percentOf = (question) => /(\d+)%/.exec(question)?.[1] ?? (question === ANSWERED ? 99 : 1);
  const model = plantedModel((question) => percentOf(question) / 100, '28');
  const reranker = { id: DEFAULT_MODELS.reranker, rerank };
  const index = await openIndexWith({ embedder: 'hashing', reranker, ...options }, model);
  onTestFinished(() => index.close());
  await index.add(DOCUMENTS);
  return { index, model };
}

async function countRefused(index) {
  const results = await Promise.all(ANSWERABLE.map((question) => index.search(question)));
  return results.filter(({ hasEvidence }) => !hasEvidence).length;
}

test('by default, a question on the subject that the evidence does not answer is refused as such', async () => {
  const { index, model } = await open();
  expect((await index.search('Who painted the Night Watch?')).refusal).toBe('noise');
  expect(model.read).toEqual([]);
  const answered = await index.search(ANSWERED);
  expect(answered).toMatchObject({ hasEvidence: true, answerProbability: 0.99, shortAnswer: null });
  expect(judgementOf(answered.evidence[0]).sentences).toHaveLength(2);
  const body = 'Book annual leave early. Employees get 28 days of annual leave.';
  expect(model.read).toEqual([[ANSWERED, `Leave > Annual leave\n\n${body}`]]);
  expect(await index.search(UNANSWERED)).toMatchObject({
    hasEvidence: false,
    refusal: 'no-answer',
    answerProbability: 0.01,
    nearestMisses: [{ documentId: 'leave', answerProbability: 0.01 }],
  });
  const { text, start, end } = (await index.search(ANSWERED, { requireAnswer: true })).shortAnswer;
  expect([text, DOCUMENTS[0].text.slice(start, end)]).toEqual([ANSWERING, ANSWERING]);
  await expect(index.search(ANSWERED, { answerability: 30 })).rejects.toThrow('probability from 0 to 1');
  const foreign = 'Wie viele days of annual leave sind für die employees und ist das mit dem get?';
  expect(await index.search(foreign)).toMatchObject({
    hasEvidence: true,
    warnings: [expect.stringMatching(/stays off/)],
  });
});

test.each([
  { answerability: false },
  { reranker: { id: 'own', rerank } },
  { reranker: false },
  { reader: { id: 'own', read: () => [] } },
  { gate: 'noise-floor' },
  { gate: 'off' },
])('with %j the model stays off, until it is asked for', async (options) => {
  const { index, model } = await open(options);
  expect(await index.search(UNANSWERED)).toMatchObject({ hasEvidence: true, answerThreshold: null });
  expect(model.read).toEqual([]);
  expect((await index.search(UNANSWERED, { answerability: true })).refusal).toBe('no-answer');
});

test.each([{ sigma: 2 }, { offTopic: OFF_TOPIC }])('a gate fitted before the veto keeps it off (%#)', async (fit) => {
  const { index } = await open();
  await index.calibrate(fit);
  expect((await index.search(UNANSWERED)).refusal).toBe('no-answer');
  await collectionOf(index).settings.set('answerability', undefined);
  await index.calibrate(fit);
  expect((await index.search(UNANSWERED)).refusal).toBeNull();
  await index.calibrate({ answerability: true });
  expect((await index.search(UNANSWERED)).refusal).toBe('no-answer');
});

test("the false-refusal bound counts the model's refusals, and its threshold is fitted and stored", async () => {
  const path = join(folderWith(), 'index.db');
  const { index } = await open({ path });
  const given = await index.calibrate({ answerable: ANSWERABLE, answerability: 0.5 });
  expect([given.falseRefusalRate, await countRefused(index)]).toEqual([11 / 20, 10]);
  const impossible = index.calibrate({ answerable: ANSWERABLE, answerability: 0.5, maxFalseRefusals: 0.2 });
  await expect(impossible).rejects.toThrow('answerability alone refuses 10 of the 19');

  const fitted = await index.calibrate({ answerable: ANSWERABLE, maxFalseRefusals: 0.2 });
  expect(fitted).toMatchObject({ answerThreshold: expect.closeTo(0.16, 9), falseRefusalRate: 0.2 });
  await index.calibrate({ answerability: true });
  expect(await countRefused((await open({ path })).index)).toBe(3);

  const sibling = await openSibling(index, 'other');
  onTestFinished(() => sibling.close());
  await sibling.add(DOCUMENTS);
  expect((await sibling.search(ANSWERABLE[3])).answerThreshold).toBe(DEFAULT_THRESHOLD);
});

test("the bound counts the model's refusals, though a reranker's last digits depend on its batch", async () => {
  const uneven = async (pairs) => (await rerank(pairs)).map((logit) => logit + 1e-7 * pairs.length);
  const { index } = await open({ reranker: { id: DEFAULT_MODELS.reranker, rerank: uneven } });
  expect((await index.calibrate({ answerable: ANSWERABLE, answerability: 0.5 })).falseRefusalRate).toBe(11 / 20);
});

test('a sigma that was fitted with the model off keeps its bound', async () => {
  const { index } = await open();
  const { falseRefusalRate } = await index.calibrate({
    answerable: ANSWERABLE,
    answerability: false,
    maxFalseRefusals: 0.2,
  });
  expect((1 + (await countRefused(index))) / 20).toBe(falseRefusalRate);
});

test('the search tool tells the model which kind of refusal it is, and names the nearest pages', async () => {
  const tool = createSearchTool((await open()).index);
  const noteOn = async (question) => (await tool.execute({ question }, { messages: [] })).note;
  expect(await noteOn(UNANSWERED)).toMatch(/don't answer this.*\["leave"\]/);
  expect(await noteOn('Who painted the Night Watch?')).toMatch(/hold nothing on this/);
  expect(await noteOn(ANSWERED)).toBeUndefined();
});
