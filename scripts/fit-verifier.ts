// Fits the lexical method's weights, and writes them. An entailer's are only printed, since pairwise.json is frozen.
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
console.log(models.claims);
const target = new URL('../src/verify/checkers/lexical.json', import.meta.url);
writeFileSync(target, `${JSON.stringify(models.lexical, null, 2)}\n`);
