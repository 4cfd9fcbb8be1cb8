import { expect, test } from 'vitest';
import { PAIRWISE_PROFILE } from './checkers/checker.ts';
import { verify } from './verify.ts';

const ONE = { question: 'How much leave?', answer: 'Workers have four weeks off.', passages: ['Staff get 28 days.'] };

/** Verifies with a checker that has one signal of its own, and gives every claim the same assessment. */
async function verified(assessment, { one = ONE, language = undefined } = {}) {
  const riskModel = { bias: -3, weights: { unease: 6 }, threshold: 0.5 };
  const plain = {
    supported: 1,
    unsupported: 0,
    contradicted: 0,
    nothingToCheck: 0,
    isRejected: false,
    signals: { unease: 0 },
  };
  const check = async (inquiries) => inquiries.map(() => ({ ...plain, ...assessment }));
  const checker = { riskModel, signals: ['unease'], language, check };
  return (await verify([one], { config: { format: 1, method: 'claims', ...riskModel }, checker }, {}))[0];
}

test("a checker's own signals and weights give the risk", async () => {
  expect((await verified({})).risk).toBeCloseTo(1 / (1 + Math.exp(3)));
  const disputed = await verified({ supported: 0.1, contradicted: 0.9, signals: { unease: 1 } });
  expect(disputed.risk).toBeCloseTo(1 / (1 + Math.exp(-3)));
  expect(disputed.claims[0].verdict).toBe('contradicted');
});

test('a rejection overrules the weights, and a mere doubt does not', async () => {
  expect((await verified({ supported: 0, unsupported: 1, isRejected: true })).verdict).toBe('ungrounded');
  expect((await verified({ supported: 0, unsupported: 1 })).verdict).toBe('grounded');
  expect((await verified({ supported: 0, nothingToCheck: 1 })).verdict).toBe('no-claims');
});

test("a checker's language decides whether it is trusted with another script", async () => {
  const one = { question: '', answer: 'Сотрудники получают премию.', passages: ['Сотрудники получают отпуск.'] };
  expect(await verified({}, { one })).toMatchObject({ verdict: 'grounded', warnings: [] });
  expect(await verified({}, { one, language: 'English' })).toMatchObject({
    verdict: 'ungrounded',
    warnings: [expect.stringContaining("isn't in English")],
  });
});

test('the weights that saved configs rest on stay as released', () => {
  expect(PAIRWISE_PROFILE.riskModel).toEqual({
    bias: -1.849,
    weights: {
      missingShare: 0.5879,
      missingNames: 0.7664,
      missingQuantities: 1.0346,
      conflictingQuantity: 0.2024,
      flippedWords: 0.8376,
      opposedWords: 0,
      scatteredShare: 0.304,
      scatteredNames: 0.1544,
      newPairs: 0.425,
      newContentPairs: 0.8362,
      structured: 0.5357,
      aboutSources: -0.0664,
      doubt: 0.3364,
      worstDoubt: 0.2264,
      contradiction: 0.5989,
    },
    threshold: 0.5,
  });
});
