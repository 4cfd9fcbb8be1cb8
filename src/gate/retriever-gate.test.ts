import { expect, test } from 'vitest';
import { plantedModel } from '../../test/support/answerability.ts';
import { BANK } from './fit.ts';
import { fitRetrieverGate, openGate } from './retriever-gate.ts';
import { parseSavedGate } from './saved-gate.ts';

/** The second hit answers a question with the probability that it names. */
const answerability = plantedModel((question, passage) =>
  passage === 'Staff get 28 days.' ? parseFloat(question) / 100 : 0.001,
);
const models = { reranker: undefined, answerability };
const retrieve = (question) => {
  const score = /leave/i.test(question) ? 900 : question.length;
  return [
    { id: 'near', score, text: 'Leave is booked online.' },
    { id: 'answer', score: score - 1, text: 'Staff get **28 days**.' },
  ];
};
const asked = (percent) => `${percent}% How much leave is there?`;
const check = (gate, question, options) => gate.check(question, retrieve(question), options);
const fit = (options) =>
  fitRetrieverGate({ retrieve, scores: 'similarity', offTopic: BANK.slice(0, 60), ...options }, () => ({
    ...models,
    isVetoUsual: true,
  }));
const reopened = (gate, change) => openGate(parseSavedGate({ ...JSON.parse(JSON.stringify(gate)), ...change }), models);

test("the veto orders and refuses any retriever's hits, and is saved with the gate", async () => {
  const gate = reopened(await fit({ answerability: 0.5 }));
  expect(await check(gate, asked(60))).toMatchObject({
    evidence: [{ id: 'answer' }, { id: 'near' }],
    answerProbability: 0.6,
  });
  expect(await check(gate, asked(40))).toMatchObject({
    hasEvidence: false,
    evidence: [],
    refusal: 'no-answer',
    nearestMiss: { id: 'near' },
  });
  expect((await check(gate, asked(40), { answerability: false })).hasEvidence).toBe(true);
  expect((await check(gate, 'Why so?')).refusal).toBe('noise');
  expect(() => reopened(gate, { answerability: { model: 'other', threshold: 0.5 } })).toThrow('answerability model');
});

test('a gate that was saved without the veto has none, until it is asked for', async () => {
  const gate = reopened(await fit(), { answerability: undefined });
  expect(await check(gate, asked(1))).toMatchObject({ hasEvidence: true, answerProbability: null });
  expect((await check(gate, asked(1), { requireAnswer: true })).refusal).toBe('no-answer');
});

test('its threshold is fitted to answerable questions, and the bound counts its refusals', async () => {
  const answerable = Array.from({ length: 19 }, (_, row) => asked(5 * row + 1));
  const gate = await fit({ answerable, maxFalseRefusals: 0.2 });
  const decisions = await Promise.all(answerable.map((question) => check(reopened(gate), question)));
  expect(decisions.filter(({ refusal }) => refusal === 'no-answer')).toHaveLength(3);
  expect(gate.falseRefusalRate).toBe(0.2);
  expect((await fit({ answerable, answerability: 0.5 })).falseRefusalRate).toBe(11 / 20);
});

test('hits without text have nothing to be read', async () => {
  const bare = (question) => [{ score: question.length }];
  await expect(fit({ retrieve: bare, answerability: true })).rejects.toThrow('without `text`');
});
