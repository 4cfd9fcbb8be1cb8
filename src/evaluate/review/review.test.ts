import { appendFileSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { folderWith } from '../../../test/support/command.ts';
import { isUnsupported, logRow, traffic } from '../../../test/support/traffic.ts';
import { seededRandom } from '../../math/random.ts';
import { createVerifier } from '../../pipeline/create-verifier.ts';
import { conformalThreshold, roomForErrors } from '../../verify/calibration/thresholds.ts';
import { estimateErrorRates } from './error-rates.ts';
import { openLabelFile } from './label-file.ts';
import { createReview } from './review.ts';

const log = await traffic({ backed: 240, missed: 20, caught: 30, wronged: 10 });
const lexical = createVerifier({ method: 'lexical' });

function inMemory() {
  const labels = new Map();
  return {
    labels,
    save: async ({ key, label }) => void (label === null ? labels.delete(key) : labels.set(key, label)),
  };
}

async function labelTruly(review, count) {
  const seen = [];
  while (seen.length < count) {
    const { next } = review.state();
    await review.label(next.key, Number(isUnsupported(next.answer)));
    seen.push(next);
  }
  return seen;
}

describe('error rates', () => {
  test('weigh each stratum by its size in the log', () => {
    const rates = estimateErrorRates({
      flagged: { total: 100, labelled: 50, unsupported: 40 },
      passed: { total: 900, labelled: 50, unsupported: 5 },
    });
    // 80 are caught, 20 wronged, 90 missed and 810 cleared.
    const truth = { unsupportedRate: 0.17, missRate: 90 / 170, falseFlagRate: 20 / 830, precision: 0.8 };
    for (const [name, value] of Object.entries(truth)) expect(rates[name].value).toBeCloseTo(value, 10);
  });

  test('leave room for misses when none was seen, and are unknown without labels of both kinds', () => {
    const flagged = { total: 100, labelled: 30, unsupported: 25 };
    const { missRate } = estimateErrorRates({ flagged, passed: { total: 900, labelled: 30, unsupported: 0 } });
    expect(missRate.value).toBe(0);
    expect(missRate.high).toBeGreaterThan(0.5);
    const none = { labelled: 0, unsupported: 0 };
    expect(estimateErrorRates({ flagged, passed: { total: 900, ...none } })).toMatchObject({
      missRate: null,
      falseFlagRate: null,
    });
    expect(estimateErrorRates({ flagged: { total: 0, ...none }, passed: flagged })).toMatchObject({
      missRate: { value: 1 },
      falseFlagRate: { value: 0 },
      precision: null,
    });
  });

  test('have intervals that cover the truth about 95 times in 100', () => {
    const random = seededRandom(5);
    const hits = (count, share) => Array.from({ length: count }, random).filter((draw) => draw < share).length;
    const covered = { unsupportedRate: 0, missRate: 0, falseFlagRate: 0, precision: 0 };
    for (let trial = 0; trial < 200; trial++) {
      const [share, precision, leak] = [0.05 + 0.3 * random(), 0.3 + 0.6 * random(), 0.15 * random()];
      const total = hits(1000, share);
      const rates = estimateErrorRates({
        flagged: { total, labelled: 30, unsupported: hits(30, precision) },
        passed: { total: 1000 - total, labelled: 30, unsupported: hits(30, leak) },
      });
      const [caught, missed] = [share * precision, (1 - share) * leak];
      const unsupportedRate = caught + missed;
      const falseFlagRate = (share - caught) / (1 - unsupportedRate);
      const truth = { unsupportedRate, missRate: missed / unsupportedRate, falseFlagRate, precision };
      for (const [name, value] of Object.entries(truth))
        covered[name] += rates[name].low <= value && value <= rates[name].high;
    }
    for (const count of Object.values(covered)) expect(count).toSatisfy((one) => one >= 182 && one <= 198);
  });
});

describe('a review', () => {
  test('draws by turns, in an order that is not that of the log, until every answer has had its turn', async () => {
    const small = [...log.slice(0, 8), ...log.slice(-2), logRow({ question: 'Refused?' })];
    const review = createReview(small, inMemory());
    const seen = await labelTruly(review, 10);
    expect(seen.map(({ status }) => status[0]).join('')).toBe('fafaaaaaaa');
    const ids = seen.map(({ id }) => id).filter((id) => id.startsWith('backed'));
    expect(ids).not.toEqual(ids.toSorted());
    expect(await labelTruly(createReview(small.toReversed(), inMemory()), 10)).toEqual(seen);
    expect(review.state()).toMatchObject({ next: null, flagged: { total: 2 }, passed: { total: 8, labelled: 8 } });
    await expect(review.label('absent', 0)).rejects.toMatchObject({ code: 'NOT_FOUND' });
  });

  test('counts "not sure" in no rate, takes a label back, and tells rows with one id apart', async () => {
    const review = createReview(
      log.map((row) => ({ ...row, id: 'same' })),
      inMemory(),
    );
    const { next } = review.state();
    await review.label(next.key, 'unsure');
    expect(review.state()).toMatchObject({ unsure: 1, last: next.key, flagged: { total: 40, labelled: 0 } });
    await review.label(next.key, null);
    expect(review.state()).toMatchObject({ unsure: 0, last: null, next });
  });

  test('keeps its labels when the log grows, and lets the new answers catch up', async () => {
    const file = inMemory();
    await labelTruly(
      createReview(
        log.filter((_, place) => place % 2),
        file,
      ),
      12,
    );
    const review = createReview(log, file);
    expect(review.state()).toMatchObject({
      passed: { total: 260, labelled: 6 },
      warnings: [expect.stringContaining('older traffic')],
    });
    await labelTruly(review, 34);
    const fresh = inMemory();
    await labelTruly(createReview(log, fresh), 46);
    expect([review.state().warnings, new Set(file.labels.keys())]).toEqual([[], new Set(fresh.labels.keys())]);
  });

  test('counts a label in the log only when its turn comes', () => {
    const labelled = (holds) =>
      log.map((row) => (holds(row) ? { ...row, label: Number(isUnsupported(row.answer)) } : row));
    expect(
      createReview(
        labelled(({ id }) => id.startsWith('missed')),
        inMemory(),
      ).state().passed.labelled,
    ).toBeLessThan(3);
    expect(
      createReview(
        labelled(() => true),
        inMemory(),
      ).state().rates.missRate.value,
    ).toBeCloseTo(20 / 50);
  });

  test('calibrates to the traffic, and not to the sample', async () => {
    const review = createReview(log, inMemory());
    await expect(review.calibrate(lexical)).rejects.toThrow('give at least 50');
    const seen = await labelTruly(review, 70);
    const { before, config } = await review.calibrate(lexical);
    const { rates, obstacle } = review.state();
    expect(obstacle).toBeNull();
    expect(before.missRate.value).toBeCloseTo(rates.missRate.value, 10);
    expect(before.falseFlagRate.value).toBeCloseTo(rates.falseFlagRate.value, 10);

    const rows = seen.map((row) => ({ ...row, label: isUnsupported(row.answer) }));
    const even = await lexical.calibrate(rows);
    expect(even.before.falseFlagRate.value).toBeGreaterThan(3 * before.falseFlagRate.value);
    expect(even.config.threshold).toBeGreaterThan(config.threshold);
    await expect(lexical.calibrate(rows, { rowWeights: [1] })).rejects.toThrow('a number above 0 for each row');
  });

  test('refuses a bound that the thinly sampled answers could break', async () => {
    const file = inMemory();
    await labelTruly(createReview(log, file), 50);
    expect(createReview(log, file, { maxMissRate: 0.1 }).state().obstacle).toContain('stand for so many');
    expect(createReview(log, file, { maxFalseFlags: 0.1 }).state().obstacle).toBeNull();
  });
});

test('a bound on a weighted sample holds for the traffic, and would not without the weights', () => {
  const random = seededRandom(2);
  const bound = { maxMissRate: 0.2 };
  // Risks are uniform, so a threshold is its own miss rate. Those below a half are sampled a fifth as often.
  const rows = (count, from, weight) =>
    Array.from({ length: count }, () => ({ label: 1, weight, risk: from + random() / 2 }));
  let [weighted, even] = [0, 0];
  for (let trial = 0; trial < 300; trial++) {
    const sample = [...rows(10, 0, 5), ...rows(50, 0.5, 1)];
    expect(roomForErrors(sample, bound)).toBeGreaterThan(0);
    weighted += conformalThreshold(sample, bound) / 300;
    even +=
      conformalThreshold(
        sample.map((row) => ({ ...row, weight: 1 })),
        bound,
      ) / 300;
  }
  expect(weighted).toSatisfy((rate) => rate > 0.15 && rate <= 0.2);
  expect(even).toBeGreaterThan(0.4);
});

describe('the file of labels', () => {
  test('keeps the last label of each answer, whatever a kill cut short', async () => {
    const path = join(folderWith(), 'labels');
    const file = await openLabelFile(path);
    for (const [key, label] of [
      ['a', 0],
      ['b', 1],
      ['c', 'unsure'],
      ['a', 1],
      ['b', null],
    ])
      await file.save({ key, id: key, label });
    appendFileSync(path, '\n{"key":"d","i');
    await (await openLabelFile(path)).save({ key: 'e', id: 'e', label: 0 });
    expect([...(await openLabelFile(path)).labels]).toEqual([
      ['c', 'unsure'],
      ['a', 1],
      ['e', 0],
    ]);
    expect(statSync(path).mode & 0o077).toBe(0);
  });

  test.each(['# Notes', '{"answer":"Yes."}'])('is not one that holds %s, which stays as it is', async (text) => {
    const path = join(folderWith({ other: text }), 'other');
    await expect(openLabelFile(path)).rejects.toThrow('line 1 is not a label');
    expect(readFileSync(path, 'utf8')).toBe(text);
    await expect(openLabelFile(join(path, 'below'))).rejects.toThrow("Can't save labels");
  });
});
