import fc from 'fast-check';
import { expect, test } from 'vitest';
import { auc, estimateShare, metricsOf, reliabilityOf, rocOf } from './metrics.ts';

test('matches figures worked out by hand, with a tie', () => {
  const rows = [
    [1, 0.95],
    [1, 0.55],
    [0, 0.55],
    [1, 0.25],
    [0, 0.05],
  ];
  const metrics = metricsOf(rows.map(([label, risk]) => ({ label, risk, flagged: risk > 0.5 })));
  expect(metrics.auc).toBeCloseTo(4.5 / 6);
  expect(metrics.f1).toBeCloseTo(2 / 3);
  expect(metrics.balancedAccuracy).toBeCloseTo((2 / 3 + 1 / 2) / 2);
  expect(metrics.calibrationError).toBeCloseTo((0.05 + 0.1 + 0.75 + 0.05) / 5);
});

test('the area under the ROC curve is the AUC, and the bins hold every outcome', () => {
  const outcome = fc.record({ label: fc.constantFrom(0, 1), risk: fc.nat(12).map((step) => step / 12) });
  const holds = fc.property(fc.array(outcome, { maxLength: 40, size: 'max' }), (some) => {
    const outcomes = [...some, { label: 0, risk: 0.5 }, { label: 1, risk: 0.25 }];
    const roc = rocOf(outcomes);
    const strips = roc
      .slice(1)
      .map((to, i) => ((to.falseFlagRate - roc[i].falseFlagRate) * (to.catchRate + roc[i].catchRate)) / 2);
    expect(strips.reduce((a, b) => a + b)).toBeCloseTo(auc(outcomes), 12);
    expect(roc.at(-1)).toEqual({ falseFlagRate: 1, catchRate: 1 });
    expect(reliabilityOf(outcomes).reduce((total, { count }) => total + count, 0)).toBe(outcomes.length);
  });
  fc.assert(holds, { seed: 1 });
});

test("a share has Wilson's interval", () => {
  expect(estimateShare(Array(20).fill(0))).toMatchObject({ value: 0, low: 0, high: expect.closeTo(0.1611, 3) });
  expect(estimateShare([1, 1, 1, 1, 1, 0, 0, 0, 0, 0]).low).toBeCloseTo(0.2366, 3);
  expect(estimateShare([])).toBeNull();
});
