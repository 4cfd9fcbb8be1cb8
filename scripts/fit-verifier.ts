// Fits the shipped weights, and writes them to src/verify/weights.json.
import { writeFileSync } from 'node:fs';
import { examined, fitOn, isLabelledUnsupported } from '../bench/support/fitting.ts';
import { FITTING_SETS } from '../bench/support/grounding.ts';
import type { RiskModel } from '../src/verify/risk.ts';

const models: Record<string, RiskModel> = {};
for (const method of ['claims', 'lexical'] as const) {
  const sets = [];
  for (const set of FITTING_SETS) sets.push(await examined(set, method));
  models[method] = fitOn(sets);
  const plain = sets
    .flat()
    .flatMap((row) =>
      row.findings.flatMap((finding) =>
        finding.kind === 'weighed' && finding.isPlainlyUnbacked ? isLabelledUnsupported(row, finding) : [],
      ),
    );
  console.log(
    `${method}: ${sets.flat().length} rows; ${plain.filter(Boolean).length} of ${plain.length} plainly unbacked claims are labelled unsupported.`,
  );
}
writeFileSync(new URL('../src/verify/weights.json', import.meta.url), `${JSON.stringify(models, null, 2)}\n`);
