import type { JSX } from 'preact';
import type { EvaluatedAnswer } from '../../evaluate/result.ts';
import { metricsOf, type Outcome, reliabilityOf, rocOf } from '../../math/metrics.ts';
import { decimal } from '../components/figures.tsx';
import { Reliability, Roc, type RocCurve } from '../plots/verifier.tsx';

/** Those of the labelled answers, or null unless both labels occur. */
export function outcomesOf(rows: readonly EvaluatedAnswer[]): Outcome[] | null {
  const outcomes = rows.flatMap(({ label, verification: { risk, verdict } }) =>
    label === null ? [] : { label, risk, flagged: verdict === 'ungrounded' },
  );
  return new Set(outcomes.map(({ label }) => label)).size === 2 ? outcomes : null;
}

export function AccuracyCurves(props: { outcomes: readonly Outcome[]; baselines?: readonly RocCurve[] }): JSX.Element {
  const { outcomes, baselines = [] } = props;
  const { auc, falseFlagRate, missRate } = metricsOf(outcomes);
  return (
    <div class="columns">
      <Roc
        curves={[{ name: `Verifier, AUC ${decimal(auc)}`, points: rocOf(outcomes) }, ...baselines]}
        now={{ falseFlagRate, catchRate: 1 - missRate }}
      />
      <Reliability bins={reliabilityOf(outcomes)} />
    </div>
  );
}
