// Fits the risk that goes with the checker's adapter, on the tuning side alone, and writes it.
import { writeFileSync } from 'node:fs';
import { fitOn } from '../../bench/support/fitting.ts';
import { mean } from '../../src/math/statistics.ts';
import type { Finding } from '../../src/verify/finding.ts';
import { tuningSets } from './answers.ts';

/** Beside the model's own signals, those of words add nothing on other groups. */
function withoutWordSignals(finding: Finding): Finding {
  return finding.kind === 'weighed' ? { ...finding, signals: finding.assessment!.signals } : finding;
}

const sets = await tuningSets();
const weights = fitOn(
  sets.map((rows) => rows.map((row) => ({ ...row, findings: row.findings.map(withoutWordSignals) }))),
);
// For a calibrated risk, balanced accuracy peaks at the base rate.
const baseRate = mean(sets.map((rows) => mean(rows.map(({ label }) => label))));
const model = { ...weights, threshold: Number(baseRate.toFixed(2)) };
console.log(model);
writeFileSync(
  new URL('../../src/verify/checkers/trained.json', import.meta.url),
  `${JSON.stringify(model, null, 2)}\n`,
);
