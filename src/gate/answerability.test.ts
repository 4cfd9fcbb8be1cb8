import { expect, test } from 'vitest';
import { plantedModel } from '../../test/support/answerability.ts';
import { seededRandom } from '../math/random.ts';
import { conclude, PASSAGES_JUDGED } from './answerability.ts';
import { fitThresholds } from './fit.ts';
import { readPassage } from './read-passage.ts';
import { DEFAULT_THRESHOLD, resolveVeto } from './veto.ts';

const QUESTION = 'How long is the sabbatical?';
const passageOf = (text, more) => ({ text, body: text, context: '', zScore: 3, ...more });
const rated = (probability, more) => passageOf(`It is rated ${probability}.`, more);

async function concluded(passed, { question = QUESTION, maxResults, ...asked } = {}) {
  const model = plantedModel((_, passage) => Number(/rated ([\d.]+)\./.exec(passage)?.[1] ?? 0));
  const veto = resolveVeto(model, asked, 0.5);
  return { ...(await conclude({ question, passed, missed: [] }, veto, { maxResults })), read: model.read.length };
}

test('evidence that reaches the threshold passes, and the rest is refused and offered as the nearest', async () => {
  expect(await concluded([rated(0.5)])).toMatchObject({ refusal: null, answerProbability: 0.5, answerThreshold: 0.5 });
  const passed = [rated(0.1), rated(0.49)];
  expect(await concluded(passed)).toMatchObject({
    refusal: 'no-answer',
    answerProbability: 0.49,
    evidence: [],
    misses: passed,
  });
});

test('the likeliest answer comes first, however few results are asked for, but a demoted one stays behind', async () => {
  const [low, high] = [rated(0.2), rated(0.8)];
  expect((await concluded([low, high])).evidence).toEqual([high, low]);
  expect((await concluded([low, high], { maxResults: 1 })).evidence).toEqual([high]);
  expect((await concluded([low, rated(0.8, { demoted: true })])).refusal).toBe('no-answer');
});

test('a passage passes one that the reranker preferred only if it is much likelier, or alone in answering', async () => {
  const [short, fair] = [rated(0.45, { rankScore: 9 }), rated(0.6, { rankScore: 1 })];
  const [better, sure] = [rated(0.7, { rankScore: 0 }), rated(0.89, { rankScore: 0 })];
  expect(await concluded([fair, better])).toMatchObject({ evidence: [fair, better], answerProbability: 0.7 });
  expect((await concluded([fair, sure])).evidence).toEqual([sure, fair]);
  expect((await concluded([short, fair])).evidence).toEqual([fair, short]);
});

test('a question that asks where is told which words are a link', async () => {
  const text = 'They last a year. [Buy a voucher](https://example.com/v). ![A card](card.png)';
  const passage = { text, body: 'They last a year. Buy a voucher. A card', context: '' };
  const model = plantedModel(() => 1, 'voucher');
  const { sentences } = await readPassage(model, 'Where do I buy one?', passage, {});
  await readPassage(model, 'Who can buy one?', passage, {});
  expect(model.read.map(([, shown]) => shown)).toEqual([
    'They last a year. Buy a voucher (link). A card',
    passage.body,
  ]);
  expect(sentences.map(({ logit }) => logit > 0)).toEqual([false, true, false]);
});

test('it reads only the best few, none after a sure one, and none that only a lenient sigma passes', async () => {
  const many = (first) => [rated(first), ...Array.from({ length: 9 }, () => rated(0.1))];
  expect((await concluded([])).read).toBe(0);
  expect((await concluded(many(0.6))).read).toBe(PASSAGES_JUDGED);
  expect((await concluded(many(0.95))).read).toBe(1);
  expect((await concluded([rated(0.95), rated(0.99)], { answerability: 0.98 })).answerProbability).toBe(0.99);
  expect((await concluded([rated(0.1), rated(0.8, { zScore: 0.5 })])).answerProbability).toBe(0.1);
});

test.each([
  ['a language other than English', 'Wie lange ist das Sabbatical und wer genehmigt es?', 'It is rated 0.'],
  ['a language other than English', QUESTION, 'Der Urlaub ist nicht mit dem Sabbatical zu verrechnen.'],
  ['one word or code', 'E4012', 'It is rated 0.'],
  ['over 300 characters', 'The client stopped again. '.repeat(12), 'It is rated 0.'],
  ['a bare vector', '', 'It is rated 0.'],
  ['passages without text', QUESTION, ''],
])('it stays off, with a warning, for %s', async (kind, question, text) => {
  const warning = expect.stringContaining(kind);
  const unjudged = { refusal: null, answerProbability: null, answerThreshold: null, warning, read: 0 };
  expect(await concluded([passageOf(text)], { question })).toMatchObject(unjudged);
  const required = concluded([passageOf(text)], { question, requireAnswer: true });
  if (question) expect(await required).toMatchObject({ refusal: 'no-answer', warning });
  else await expect(required).rejects.toThrow('needs text');
});

test('requireAnswer is stricter than the default, and never loosens a threshold', () => {
  const thresholdOf = (asked, standing = true) => resolveVeto({}, asked, standing)?.threshold;
  expect(thresholdOf({})).toBe(DEFAULT_THRESHOLD);
  expect(thresholdOf({ answerability: false })).toBeUndefined();
  expect(thresholdOf({ answerability: true }, 0.123)).toBe(0.123);
  expect(thresholdOf({ requireAnswer: true }, false)).toBeGreaterThan(DEFAULT_THRESHOLD);
  expect(thresholdOf({ requireAnswer: true, answerability: 0.999 })).toBe(0.999);
});

test("sentences are scored in the passage's own words, past its headings, markup and boilerplate", async () => {
  const answering = 'A **sabbatical** lasts [six\nweeks](https://example.com/a).';
  const text = `## Leave\n\nAll rights reserved. Leave is paid 😀. ${answering} Leave is paid 😀.`;
  const body = 'Leave is paid 😀. A sabbatical lasts six\nweeks. Leave is paid 😀.';
  const model = plantedModel(() => 1, 'sabbatical');
  const { sentences } = await readPassage(model, QUESTION, { text, body, context: 'A sabbatical > Leave\n\n' }, {});
  expect(model.read).toEqual([[QUESTION, `A sabbatical > Leave\n\n${body}`]]);
  expect(sentences.map(({ start, end, logit }) => [text.slice(start, end), logit > 0])).toEqual([
    ['Leave is paid 😀.', false],
    [answering, true],
    ['Leave is paid 😀.', false],
  ]);
});

test('an answer far into a long passage is found, in a few windows', async () => {
  const answering = 'The sabbatical lasts six weeks.';
  const text = `${Array.from({ length: 900 }, (_, n) => `Desk ${n} is by the window. `).join('')}${answering}`;
  const model = plantedModel((_, passage) => Number(passage.includes(answering)), 'sabbatical');
  const { probability, sentences } = await readPassage(model, QUESTION, passageOf(text), {});
  const { start, end } = sentences.find(({ logit }) => logit > 0);
  expect([probability, text.slice(start, end)]).toEqual([1, answering]);
  expect(model.read.map(([, passage]) => passage).join('').length).toBeLessThanOrEqual(3000);
});

test('with both thresholds fitted, fresh questions are refused at the rate asked for', () => {
  const random = seededRandom(1);
  const draw = () => ({ zScore: 1 + 5 * random(), answerProbability: random() ** 0.4 });
  let refused = 0;
  for (let run = 0; run < 4000; run++) {
    const fitted = fitThresholds(Array.from({ length: 19 }, draw), { maxFalseRefusals: 0.2 }, { answerThreshold: 0.5 });
    expect(fitted.falseRefusalRate).toBe(0.2);
    const { zScore, answerProbability } = draw();
    refused += Number(zScore < fitted.sigma || answerProbability < fitted.answerThreshold);
  }
  expect(Math.abs(refused / 4000 - 0.2)).toBeLessThan(0.02);
});
