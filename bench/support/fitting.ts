import type { Outcome } from '../../src/math/metrics.ts';
import { mean } from '../../src/math/statistics.ts';
import { createEntailer } from '../../src/models/entailer.ts';
import { DEFAULT_MODELS } from '../../src/models/hub/catalog.ts';
import { createMarker } from '../../src/models/marker.ts';
import { type Bag, fitRisk } from '../../src/verify/calibration/fit-risk.ts';
import { signalsOf } from '../../src/verify/calibration/learners.ts';
import { LEXICAL } from '../../src/verify/checkers/checker.ts';
import { checkerFrom } from '../../src/verify/checkers/pairwise.ts';
import { trainedChecker } from '../../src/verify/checkers/trained.ts';
import { examine } from '../../src/verify/examine.ts';
import type { Finding } from '../../src/verify/finding.ts';
import { caseOf } from '../../src/verify/input.ts';
import { answerRisk, type RiskModel } from '../../src/verify/risk.ts';
import { cachedEntailer, cachedMarker } from './cached-models.ts';
import { allRows, type GroundingRow, sampledRows } from './grounding.ts';

export type FittedMethod = 'claims' | 'lexical';

export interface Examined extends GroundingRow {
  readonly findings: readonly Finding[];
}

/** About half of the fitting rows are unsupported, so this is where balanced accuracy peaks. */
const THRESHOLD = 0.5;

/** "claims" is the entailer's way, which a user's own model and every saved config of format 1 still take. */
export const CHECKERS = {
  trained: trainedChecker(cachedMarker(createMarker(DEFAULT_MODELS.checker, 'Checking claims'))),
  claims: checkerFrom(cachedEntailer(createEntailer())),
  lexical: LEXICAL,
};

/** The entailer reads a sample of each set; the lexical method reads all of it. */
export function examined(set: string, method: FittedMethod): Promise<Examined[]> {
  return examineRows(method === 'claims' ? sampledRows(set) : allRows(set), method);
}

export async function examineRows(rows: readonly GroundingRow[], checker: keyof typeof CHECKERS): Promise<Examined[]> {
  const cases = rows.map((row) => caseOf(row, undefined));
  const findings = await examine(cases, CHECKERS[checker], {});
  return rows.map((row, index) => ({ ...row, findings: findings[index]! }));
}

/** A row's labelled spans in UTF-16 units. */
export function spansOf({
  answer,
  spans = [],
}: Pick<GroundingRow, 'answer' | 'spans'>): { start: number; end: number }[] {
  const units = (codePoints: number): number => [...answer].slice(0, codePoints).join('').length;
  return spans.map(([start, end]) => ({ start: units(start), end: units(end) }));
}

export function isLabelledUnsupported(row: GroundingRow, { claim }: Finding): boolean {
  return row.spans ? spansOf(row).some(({ start, end }) => start < claim.end && end > claim.start) : row.label === 1;
}

export function outcomesOf(model: RiskModel, rows: readonly Examined[]): Outcome[] {
  return rows.map(({ label, findings }) => {
    const risk = answerRisk(model, findings);
    return { label, risk, flagged: risk >= model.threshold };
  });
}

/** Each set weighs the same. Where spans are labelled, each claim is a further example. */
export function fitOn(sets: readonly (readonly Examined[])[]): RiskModel {
  const answers = sets.flatMap((rows, stratum) =>
    rows.map(
      ({ findings, label }): Bag => ({
        claims: signalsOf(findings),
        label,
        weight: 1 / rows.length / sets.length,
        stratum,
      }),
    ),
  );
  const claims = sets.flat().flatMap((row) =>
    row.spans
      ? row.findings.map((finding) => ({
          claims: signalsOf([finding]),
          label: isLabelledUnsupported(row, finding) ? (1 as const) : (0 as const),
        }))
      : [],
  );
  const bags = [
    ...answers,
    ...claims.map((claim) => ({ ...claim, weight: 1 / claims.length / sets.length, stratum: sets.length })),
  ];
  const slopes = fitRisk(bags, {
    prior: { bias: 0, weights: {} },
    shrinkage: 2e-3,
    biasShrinkage: 0,
    offsetShrinkage: 1e-3,
  });

  // The offsets took up the sets' base rates, so the bias is set afresh: the mean risk is to be the mean rate.
  const excess = (model: RiskModel): number =>
    mean(sets.map((rows) => mean(outcomesOf(model, rows).map(({ risk, label }) => risk - label))));
  let [low, high] = [-10, 10];
  while (high - low > 1e-3) {
    const bias = (low + high) / 2;
    if (excess({ ...slopes, bias, threshold: THRESHOLD }) > 0) high = bias;
    else low = bias;
  }
  return { ...slopes, bias: Number(low.toFixed(3)), threshold: THRESHOLD };
}
