import { expect, test } from 'vitest';
import { metricsOf } from './metrics.ts';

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
