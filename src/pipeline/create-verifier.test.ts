import { describe, expect, test } from 'vitest';
import { seededRandom } from '../math/random.ts';
import { createVerifier } from './create-verifier.ts';

const context =
  'The library opens at 9 am on weekdays. Members may borrow twelve books. The booking fee is not refundable.';
const lexical = createVerifier({ method: 'lexical' });
const entailerOf = (judge) => ({ id: 'planted', entail: async (pairs) => pairs.map(judge) });
const sure = (entailment) => ({ entailment, neutral: 1 - entailment, contradiction: 0 });
const unusable = entailerOf(() => {
  throw new Error('out of order');
});

describe('the lexical method', () => {
  test.each([
    ['Members may borrow 12 books.', 'supported', []],
    ['Members may borrow 20 books.', 'contradicted', ['20']],
    ['The library opens at 9 pm on weekdays.', 'contradicted', ['9 pm']],
    ['The booking fee is refundable.', 'contradicted', ['refundable']],
    ['The library has a heated rooftop swimming pool.', 'unsupported', ['heated rooftop swimming pool']],
  ])('%j is %s', async (answer, verdict, offending) => {
    const [claim] = (await lexical.verify({ answer, context })).claims;
    expect(claim.verdict).toBe(verdict);
    expect(claim.offending.map(({ start, end }) => answer.slice(start, end))).toEqual(offending);
  });

  test('true sentences neither dilute a false one nor add up to a doubt', async () => {
    const padding = 'On weekdays the library opens at 9 am. '.repeat(60);
    const risk = async (answer) => (await lexical.verify({ answer, context })).risk;
    expect(await risk(`${padding}Members may borrow 20 books.`)).toBe(await risk('Members may borrow 20 books.'));
    expect((await lexical.verify({ answer: padding, context })).verdict).toBe('grounded');
  });

  test("evidence names the passage, by index and by the caller's id", async () => {
    const passages = ['Rain is common.', { id: 'rules', text: '😀 Hello. Members may borrow twelve books.' }];
    const [{ evidence }] = (await lexical.verify({ answer: 'Members can borrow 12 books.', context: passages })).claims;
    expect(evidence).toEqual([{ passage: 1, id: 'rules', start: 10, end: 42 }]);
  });

  test('warns of another language, and names a model', async () => {
    const { warnings } = await lexical.verify({ answer: 'Die Bibliothek ist am Sonntag nicht offen.', context });
    expect(warnings).toEqual([expect.stringContaining('--entailer')]);
  });
});

describe('the entailer', () => {
  test('is not needed for a quotation, a refusal or an empty context', async () => {
    const verifier = createVerifier({ entailer: unusable });
    expect(await verifier.verify({ answer: 'Members may borrow twelve books.', context })).toMatchObject({
      verdict: 'grounded',
      risk: 0,
    });
    expect(await verifier.verify({ answer: "I don't know.", context })).toMatchObject({
      verdict: 'no-claims',
      risk: 0,
    });
    expect(await verifier.verify({ answer: 'It is open.', context: [] })).toMatchObject({
      verdict: 'ungrounded',
      risk: 1,
    });
  });

  test.each([
    ['Fees are refunded.', 'It is false that Fees are refunded.'],
    ['Fees are refunded', 'Fees are refunded only in May.'],
    ['The fee is 4', 'The fee is 4.5 euros.'],
    ['Ana runs it. She is from Leeds.', 'Ana runs it. Eva is the porter. She is from Leeds.'],
  ])('is needed for %j, which is no quotation of %j', async (answer, source) => {
    await expect(createVerifier({ entailer: unusable }).verify({ answer, context: source })).rejects.toMatchObject({
      code: 'MODEL_FAILED',
    });
  });

  test.each([
    ['gives NaN', entailerOf(() => sure(Number.NaN))],
    ['gives too few results', { id: 'short', entail: async () => [] }],
  ])('that %s is an error, never a pass', async (_, entailer) => {
    await expect(createVerifier({ entailer }).verify({ answer: 'It lends books.', context })).rejects.toMatchObject({
      code: 'MODEL_FAILED',
    });
  });

  test('reads a pair again with less evidence rather than have it cut', async () => {
    const entailer = entailerOf(({ premise }) =>
      premise.length > 250 ? { ...sure(0.001), truncated: true } : sure(0.999),
    );
    const long = Array.from({ length: 40 }, (_, i) => `Shelf ${i} holds books.`).join(' ');
    expect(
      (await createVerifier({ entailer }).verify({ answer: 'Shelf 7 holds some books.', context: long })).verdict,
    ).toBe('grounded');
  });
});

describe('CGS', () => {
  /** Plants s2 = 0.8 and s3 = 0.6. */
  const models = {
    method: 'cgs',
    mode: 'lite',
    entailer: entailerOf(({ hypothesis }) => sure(hypothesis === "The answer to 'Q?' is: A." ? 0.8 : 0)),
    embedder: {
      id: 'planted',
      embed: async (texts) => texts.map((text) => Float32Array.from(text === 'A' ? [1, 0] : [0.6, 0.8])),
    },
  };
  const input = { question: 'Q?', answer: 'A', context: 'C' };
  const verify = (options, more) => createVerifier({ ...models, ...options }).verify({ ...input, ...more });

  test('follows the published formula, in both directions', async () => {
    const result = await verify();
    expect(result.risk).toBeCloseTo(0.15 * 0.2 + 0.85 * 0.4);
    expect(result).toMatchObject({ verdict: 'grounded', threshold: 0.4, cgs: { mode: 'lite', s1: null } });
    expect(result.claims[0].reason).toMatch(/0\.40.*s2 0\.800.*s3 0\.600.*grounding/);
    expect((await verify({ direction: 'risk' })).risk).toBeCloseTo(0.15 * 0.2 + 0.85 * 0.6);
  });

  test('uses token confidence where there is some, and no constant where there is none', async () => {
    const weights = { alpha: 0.5, beta: 0.25, gamma: 0.25 };
    const full = await verify({ weights, mode: 'auto' }, { logprobs: [-1, -3] });
    expect(full.cgs.mode).toBe('full');
    expect(full.risk).toBeCloseTo(0.5 * (1 - Math.exp(-2)) + 0.25 * 0.2 + 0.25 * 0.4);
    expect((await verify({ weights })).risk).toBeCloseTo(0.5 * 0.2 + 0.5 * 0.4);
  });

  test('loads a config saved by cgs-rag', () => {
    const saved = {
      mode: 'lite',
      weights: { alpha: 0, beta: 0.3, gamma: 0.7 },
      threshold: 0.55,
      direction: 'cosine_as_risk',
      calibrated: true,
    };
    expect(createVerifier({ config: saved }).config).toMatchObject({
      method: 'cgs',
      mode: 'lite',
      direction: 'risk',
      threshold: 0.55,
      weights: saved.weights,
    });
  });

  test('calibration finds a reversed direction and the signal that separates', async () => {
    const random = seededRandom(1);
    const embedder = { id: 'planted', embed: async (texts) => texts.map((text) => Float32Array.of(1, Number(text))) };
    const rows = Array.from({ length: 80 }, (_, i) => ({
      answer: String((i % 2 ? 0 : 1) + 0.9 * random()),
      context: '0',
      label: i % 2,
    }));
    const { config, before, after } = await createVerifier({
      method: 'cgs',
      mode: 'lite',
      embedder,
      entailer: entailerOf(() => sure(random())),
    }).calibrate(rows);
    expect(config.direction).toBe('risk');
    expect(config.weights.gamma).toBeGreaterThan(0.9);
    expect(before.auc.value).toBeLessThan(0.2);
    expect(after.auc.value).toBeGreaterThan(0.98);
  });
});

describe('calibration', () => {
  const extra = 'quietly happily proudly boldly calmly gladly swiftly warmly'.split(' ');
  /** A domain that tolerates paraphrase: the more words are added, the likelier the label 1. */
  function rows(count, seed) {
    const random = seededRandom(seed);
    return Array.from({ length: count }, (_, i) => {
      const added = Math.floor(random() * 9);
      const answer = `Shelf ${i} ${extra.slice(0, added).join(' ')} holds the${' old'.repeat(i % 3)} books`;
      return { answer, context: `Shelf ${i} holds old books and maps.`, label: added + 4 * random() > 7.5 };
    });
  }
  const shareFlagged = async (config, some) => {
    const results = await createVerifier({ config: JSON.parse(JSON.stringify(config)) }).verifyMany(some);
    return results.filter(({ verdict }) => verdict === 'ungrounded').length / some.length;
  };

  test('adapts to the labels, and reports intervals', async () => {
    const { before, after } = await lexical.calibrate(rows(120, 1));
    expect(after.balancedAccuracy.value).toBeGreaterThan(before.balancedAccuracy.value);
    expect(after.calibrationError.value).toBeLessThan(before.calibrationError.value);
    expect(after.auc.low).toBeLessThan(after.auc.value);
  });

  test('a conformal bound holds on fresh rows', async () => {
    const fresh = rows(1000, 3);
    const lenient = await lexical.calibrate(rows(400, 2), { maxFalseFlags: 0.05 });
    expect(
      await shareFlagged(
        lenient.config,
        fresh.filter(({ label }) => !label),
      ),
    ).toBeLessThan(0.08);
    const strict = await lexical.calibrate(rows(400, 2), { maxMissRate: 0.1 });
    expect(
      await shareFlagged(
        strict.config,
        fresh.filter(({ label }) => label),
      ),
    ).toBeGreaterThan(0.85);
  });

  test('warns of reversed labels', async () => {
    const { warnings } = await lexical.calibrate(rows(80, 1).map((row) => ({ ...row, label: !row.label })));
    expect(warnings).toEqual([expect.stringContaining('reversed')]);
  });

  test.each([
    [rows(30, 1), {}, /30 labelled rows are too few/],
    [rows(60, 1).map((row) => ({ ...row, label: 0 })), {}, /Every row is labelled 0/],
    [rows(60, 1).with(6, { answer: 'a', context: 'b', label: 'maybe' }), {}, /label of row 7.*"maybe"/],
    [rows(60, 1), { maxMissRate: 0.01 }, /too few to guarantee.*99/],
  ])('names what is wrong with the rows (%#)', async (bad, bound, message) => {
    await expect(lexical.calibrate(bad, bound)).rejects.toThrow(message);
  });
});

test.each([
  [{ context }, /`answer` must be a string/],
  [{ answer: 'a' }, /`context` must be/],
  [{ answer: 'a', context: [3] }, /Passage 0/],
  [{ answer: 'a', context, logprobs: [0.9] }, /`logprobs`/],
  [{ answer: 'a'.repeat(200_001), context }, /--max-answer-length/],
])('bad input is named (%#)', async (input, message) => {
  await expect(lexical.verify(input)).rejects.toThrow(message);
});

test('bad settings are named', () => {
  expect(() => createVerifier({ threshold: 7 })).toThrow(/threshold/);
  expect(() => createVerifier({ config: { format: 2 } })).toThrow(/upgrade/);
  expect(() => createVerifier({ method: 'cgs', config: lexical.config })).toThrow(/must be "lexical"/);
});

test('a config with a misspelt signal is refused', () => {
  const { config } = createVerifier({ method: 'lexical' });
  expect(() => createVerifier({ config: { ...config, weights: { missingNmaes: 1 } } })).toThrow(/"missingNmaes"/);
});

test.each([
  ['The fee is 9 pounds.', ['The fee is 5 pounds.', 'The shop opens at nine.'], 'contradicted'],
  [
    'The Basic plan costs $20 a month.',
    'The Basic plan costs $10 a month. The Pro plan costs $20 a month.',
    'contradicted',
  ],
  ['The Pro plan costs $20 a month.', 'Our Basic plan costs $10 a month. Our Pro plan costs $20 a month.', 'supported'],
  ['The fee is 9 pounds.', 'Until May the fee is 5 pounds. From June the fee is 9 pounds.', 'supported'],
])('a figure counts only where it is said of the same thing: %s', async (answer, context, verdict) => {
  const { claims } = await createVerifier({ method: 'lexical' }).verify({ answer, context });
  expect(claims).toMatchObject([{ verdict }]);
});
