// The verifier's accuracy and speed. Name sections to run only those: lexical, claims, baselines, speed.

import { byWordOverlap } from '../src/evaluate/baselines.ts';
import { metricsOf, type Outcome } from '../src/math/metrics.ts';
import { sample, seededRandom } from '../src/math/random.ts';
import { mean, sum } from '../src/math/statistics.ts';
import { createEmbedder } from '../src/models/embedder.ts';
import { createEntailer } from '../src/models/entailer.ts';
import { DEFAULT_MODELS } from '../src/models/hub/catalog.ts';
import { createVerifier } from '../src/pipeline/create-verifier.ts';
import { claimsLearner } from '../src/verify/calibration/learners.ts';
import { judgeClaim } from '../src/verify/judge-claim.ts';
import type { RiskModel } from '../src/verify/risk.ts';
import { cachedEmbedder, cachedEntailer } from './support/cached-models.ts';
import { CHECKERS, type Examined, examined, type FittedMethod, fitOn, outcomesOf, spansOf } from './support/fitting.ts';
import { allRows, FITTING_SETS, type GroundingRow, OTHER_SETS, sampledRows } from './support/grounding.ts';
import { printTable } from './support/table.ts';

type Scored = ReadonlyMap<string, readonly (Outcome & { readonly answer: string })[]>;

const CGS_ROWS = 100;

function report(title: string, scored: Scored): void {
  const row = (set: string): Record<string, number> => {
    const { auc, balancedAccuracy, f1, calibrationError } = metricsOf(scored.get(set)!);
    return { AUC: auc, 'balanced accuracy': balancedAccuracy, F1: f1, 'calibration error': calibrationError };
  };
  const sized = (set: string): Record<string, string | number> => ({ set, rows: scored.get(set)!.length, ...row(set) });
  const six = FITTING_SETS.map(row);
  const means = Object.fromEntries(
    Object.keys(six[0]!).map((name) => [name, mean(six.map((figures) => figures[name]!))]),
  );
  printTable(title, [
    ...FITTING_SETS.map(sized),
    { set: 'mean of these', ...means },
    ...OTHER_SETS.filter((set) => scored.has(set)).map(sized),
  ]);

  const supported = FITTING_SETS.flatMap((set) => scored.get(set)!.filter(({ label }) => label === 0));
  const bands = [
    [1, 20],
    [21, 50],
    [51, 120],
    [121, 999],
  ].map(([least, most]) => {
    const band = supported.filter(
      ({ answer }) => answer.split(/\s+/).length >= least! && answer.split(/\s+/).length <= most!,
    );
    return {
      words: `${least} to ${most}`,
      answers: band.length,
      flagged: mean(band.map(({ flagged }) => Number(flagged))),
    };
  });
  printTable('Supported answers flagged, by length', bands);
}

function scoredBy(model: RiskModel, rows: readonly Examined[]): (Outcome & { answer: string })[] {
  return outcomesOf(model, rows).map((outcome, index) => ({ ...outcome, answer: rows[index]!.answer }));
}

function foldsOf(rows: readonly Examined[]): { train: Examined[]; test: Examined[] }[] {
  const groups = sample([...new Set(rows.map(({ group }) => group))], rows.length, seededRandom(1));
  return [0, 1, 2, 3, 4].map((fold) => {
    const held = new Set(groups.filter((_, index) => index % 5 === fold));
    return { train: rows.filter(({ group }) => !held.has(group)), test: rows.filter(({ group }) => held.has(group)) };
  });
}

/** Over characters: those of flagged claims against those of labelled spans. */
function spanF1(judged: readonly { model: RiskModel; rows: readonly Examined[] }[]): number {
  let [both, total] = [0, 0];
  for (const { model, rows } of judged) {
    for (const row of rows) {
      const marks = new Uint8Array(row.answer.length);
      for (const { start, end } of spansOf(row)) marks.fill(1, start, end);
      const flagged = row.findings
        .map((finding) => judgeClaim(row.answer, finding, model))
        .filter(({ verdict }) => verdict !== 'supported');
      both += sum(flagged.map(({ start, end }) => sum(marks.subarray(start, end))));
      total += sum(marks) + sum(flagged.map(({ start, end }) => end - start));
    }
  }
  return (2 * both) / total;
}

async function fitted(method: FittedMethod): Promise<void> {
  const sets = new Map<string, Examined[]>();
  for (const set of FITTING_SETS) sets.set(set, await examined(set, method));
  const without = (name: string): Examined[][] => [...sets].flatMap(([set, rows]) => (set === name ? [] : [rows]));
  const unseen = new Map(FITTING_SETS.map((set) => [set, fitOn(without(set))]));
  const scored = new Map<string, ReturnType<typeof scoredBy>>(
    FITTING_SETS.map((set) => [set, scoredBy(unseen.get(set)!, sets.get(set)!)]),
  );
  for (const set of OTHER_SETS) scored.set(set, scoredBy(CHECKERS[method].riskModel, await examined(set, method)));
  report(`Method ${method}: each set scored by weights fitted without it`, scored);

  const folds = foldsOf(sets.get('ragtruth')!);
  const fits: Record<string, (train: Examined[]) => RiskModel> = {
    'as shipped: with the other five sets': (train) => fitOn([train, ...without('ragtruth')]),
    'as `calibrate` does, from weights fitted without ragtruth': (train) => calibrated(unseen.get('ragtruth')!, train),
  };
  const rows = Object.entries(fits).map(([fit, fitTo]) => {
    const judged = folds.map(({ train, test }) => ({ model: fitTo(train), rows: test }));
    const { auc, f1 } = metricsOf(judged.flatMap(({ model, rows }) => outcomesOf(model, rows)));
    return { fit, AUC: auc, 'F1 per answer': f1, 'span F1': spanF1(judged) };
  });
  printTable('ragtruth, five folds by group', rows);

  const changes = FITTING_SETS.map((set) => {
    const runs = foldsOf(sets.get(set)!).map(({ train, test }) => {
      const start = unseen.get(set)!;
      return [start, calibrated(start, sample(train, 50, seededRandom(1)))].map((model) => outcomesOf(model, test));
    });
    return [0, 1].map((side) => metricsOf(runs.flatMap((run) => run[side]!)));
  });
  printTable(
    'Calibrating on 50 rows: means over the six sets, on other groups',
    ['before', 'after'].map((when, side) => {
      const over = (name: 'auc' | 'balancedAccuracy' | 'calibrationError'): number =>
        mean(changes.map((pair) => pair[side]![name]));
      return {
        when,
        AUC: over('auc'),
        'balanced accuracy': over('balancedAccuracy'),
        'calibration error': over('calibrationError'),
      };
    }),
  );
}

function calibrated(start: RiskModel, rows: readonly Examined[]): RiskModel {
  return claimsLearner(start).fit(rows.map(({ findings, label, group }) => ({ input: findings, label, group })));
}

const sections: Record<string, () => Promise<void>> = {
  lexical: () => fitted('lexical'),
  claims: () => fitted('claims'),

  async baselines() {
    const overlap = ({ answer, context, label }: GroundingRow): Outcome & { answer: string } => ({
      answer,
      label,
      ...byWordOverlap(answer, context),
    });
    report(
      "Word overlap: the share of the answer's content words that the context lacks, flagged from 0.3",
      new Map([...FITTING_SETS, ...OTHER_SETS].map((set) => [set, allRows(set).map(overlap)])),
    );

    const cgs = createVerifier({
      method: 'cgs',
      mode: 'lite',
      embedder: cachedEmbedder(createEmbedder()),
      entailer: cachedEntailer(createEntailer(DEFAULT_MODELS['cgs-entailer'])),
    });
    const scored = new Map<string, (Outcome & { answer: string })[]>();
    for (const set of [...FITTING_SETS, ...OTHER_SETS]) {
      const rows = sampledRows(set).slice(0, CGS_ROWS);
      scored.set(
        set,
        (await cgs.verifyMany(rows)).map(({ risk, verdict }, i) => ({
          ...rows[i]!,
          risk,
          flagged: verdict === 'ungrounded',
        })),
      );
    }
    report('Method cgs, at its defaults', scored);
  },

  /** One answer a call, with nothing cached but the models. */
  async speed() {
    const time = async (
      method: FittedMethod,
      rows: readonly GroundingRow[],
    ): Promise<{ perAnswer: number; perClaim: number }> => {
      const verifier = createVerifier({ method });
      await verifier.verify({ answer: 'It is warm.', context: 'It is hot.' });
      const started = performance.now();
      let claims = 0;
      for (const row of rows) claims += (await verifier.verify(row)).claims.length;
      const elapsed = performance.now() - started;
      return { perAnswer: elapsed / rows.length, perClaim: elapsed / claims };
    };
    const lexical: Record<string, number> = {};
    for (const set of FITTING_SETS) lexical[set] = (await time('lexical', allRows(set))).perAnswer;
    printTable('Method lexical, ms an answer', [{ ...lexical, mean: mean(Object.values(lexical)) }]);
    const { perClaim } = await time('claims', sampledRows('ragtruth').slice(0, 30));
    printTable('Method claims, on 30 ragtruth answers', [
      { 's a claim': perClaim / 1000, 'peak MB': Math.round(process.resourceUsage().maxRSS / 1024) },
    ]);
  },
};

for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(sections)) await sections[name]!();
