import { auc, bootstrap, estimateMetrics, type Outcome, reliabilityOf, rocOf } from '../math/metrics.ts';
import { seededRandom } from '../math/random.ts';
import { groupsOf, reversalWarnings } from '../verify/calibration/cross-validate.ts';
import { byLength, byWordOverlap } from './baselines.ts';
import type { Accuracy, AnswersEvaluation, Baseline } from './result.ts';

export interface JudgedAnswer extends Outcome {
  readonly answer: string;
  readonly context: string;
  readonly group: string;
}

/** A baseline with less than this solves nothing, whatever the verifier does. */
const TELLING_AUC = 0.6;

/** The verifier beside the baselines, over the labelled answers. */
export function measureAccuracy(
  rows: readonly JudgedAnswer[],
): Pick<AnswersEvaluation, 'accuracy' | 'baselines' | 'warnings'> {
  if (new Set(rows.map(({ label }) => label)).size < 2) {
    const warnings = rows.length > 0 ? [`Every label is ${rows[0]!.label}. Accuracy needs both 0 and 1.`] : [];
    return { accuracy: null, baselines: [], warnings };
  }
  const groups = groupsOf(rows.map(({ label, group }, row) => ({ input: row, label, group })));
  const accuracyOf = (outcomes: readonly Outcome[]): Accuracy => ({
    metrics: estimateMetrics(
      groups.map((group) => group.map(({ input }) => outcomes[input]!)),
      seededRandom(0),
    ),
    roc: rocOf(outcomes),
    reliability: reliabilityOf(outcomes),
  });
  const baselineOf = (name: Baseline['name'], outcomes: readonly Outcome[]): Baseline => {
    // Both are scored on each resample, so that what makes a sample hard for both cancels out.
    const { verifierLead } = bootstrap(
      groups,
      (drawn) => ({
        verifierLead: auc(drawn.map(({ input }) => rows[input]!)) - auc(drawn.map(({ input }) => outcomes[input]!)),
      }),
      seededRandom(0),
    );
    return { name, ...accuracyOf(outcomes), verifierLead };
  };

  const accuracy = accuracyOf(rows);
  const overlaps = rows.map(({ answer, context, label }) => ({ label, ...byWordOverlap(answer, context) }));
  const baselines = [baselineOf('word-overlap', overlaps), baselineOf('answer-length', byLength(rows))];
  const reversed = reversalWarnings(accuracy.metrics.auc);
  const warnings = reversed.length > 0 ? reversed : baselines.flatMap((one) => shortcutWarnings(one, accuracy));
  return { accuracy, baselines, warnings };
}

function shortcutWarnings({ name, metrics, verifierLead: lead }: Baseline, verifier: Accuracy): string[] {
  const [own, other] = [metrics, verifier.metrics].map((figures) => figures.auc.value.toFixed(2));
  const warning = (outcome: string, meaning: string): string[] => [
    `The ${name} baseline ${outcome} the verifier: AUC ${own} against ${other}. ${meaning}`,
  ];
  if (lead.value > 0)
    return lead.low > 0 ? [] : warning('is within noise of', "These rows don't show that the verifier is better.");
  return warning(
    lead.value < 0 ? 'beats' : 'matches',
    metrics.auc.value >= TELLING_AUC
      ? 'A shortcut does as well on these labels, so they say little about the verifier.'
      : 'Neither tells these labels apart well.',
  );
}
