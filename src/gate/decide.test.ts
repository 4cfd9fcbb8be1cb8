import { expect, test } from 'vitest';
import { randomNormal, seededRandom } from '../math/random.ts';
import { judge } from './decide.ts';
import { fitCalibration, validateGateQuestions } from './fit.ts';

/** Noise in which the reranker's logit has nothing to do with the similarity: the worst case for reranking only a few. */
function world(seed) {
  const random = seededRandom(seed);
  const trial = () => ({
    question: 'q',
    hits: Array.from({ length: 8 }, () => ({
      similarity: 0.2 + 0.05 * randomNormal(random),
      text: String(-8 + 3 * randomNormal(random)),
    })),
  });
  const reranker = {
    id: 'planted',
    calls: 0,
    rerank: async (pairs) => pairs.map(({ passage }) => ++reranker.calls && Number(passage)),
  };
  return { reranker, trials: (count) => Array.from({ length: count }, trial) };
}

test('fresh noise passes at the promised rate or a little under, though few pairs are reranked', async () => {
  const zScores = [];
  // One calibration has a sampling error of its own, so several are pooled.
  for (let seed = 0; seed < 10; seed++) {
    const { reranker, trials } = world(seed);
    const calibration = await fitCalibration(trials(1000), { reranker, source: 'bank' });
    expect(reranker.calls).toBeLessThan(300);
    for (const trial of trials(1500)) zScores.push((await judge(calibration, trial, { reranker, sigma: 9 })).zScore);
  }
  const passed = (sigma) => zScores.filter((z) => z >= sigma).length / zScores.length;
  expect(passed(0)).toBeCloseTo(0.5, 1);
  expect(passed(1)).toBeCloseTo(0.159, 1);
  expect(passed(2)).toBeLessThan(0.0228);
  expect(passed(2)).toBeGreaterThan(0.012);
  // An exponential tail is heavier than this Gaussian one, so the gate errs on the strict side here.
  expect(passed(3)).toBeLessThan(0.00135);
  expect(passed(3)).toBeGreaterThan(0);
});

test('the reranker refuses what is close but irrelevant, and a p-value beyond the sample says so', async () => {
  const { reranker, trials } = world(2);
  const calibration = await fitCalibration(trials(1000), { reranker, source: 'bank' });
  const decide = (text) =>
    judge(calibration, { question: 'q', hits: [{ similarity: 0.35, text }] }, { reranker, sigma: 2 });
  expect(await decide('-11')).toMatchObject({ passed: [], extrapolated: false });
  const strong = await decide('9');
  expect(strong).toMatchObject({ passed: [{ text: '9' }], extrapolated: true });
  expect(strong.zScore).toBeGreaterThan(3);
});

test('own questions give the conformal p-value', async () => {
  const trials = Array.from({ length: 99 }, (_, rank) => ({ hits: [{ similarity: rank }] }));
  const calibration = await fitCalibration(trials, { source: 'own' });
  expect((await judge(calibration, { hits: [{ similarity: 96.5 }] }, { sigma: 2 })).pValue).toBeCloseTo(3 / 100);
  expect(() => validateGateQuestions({ offTopic: trials.slice(0, 20) })).toThrow(/too few.*43/);
});

test('a demoted hit stays behind, whatever the reranker says', async () => {
  const { reranker, trials } = world(3);
  const calibration = await fitCalibration(trials(1000), { reranker, source: 'bank' });
  const hits = [
    { similarity: 0.9, text: '10', demoted: true },
    { similarity: 0.5, text: '5' },
  ];
  expect(
    (await judge(calibration, { question: 'q', hits }, { reranker, sigma: 2 })).passed.map(({ text }) => text),
  ).toEqual(['5', '10']);
});
