import type { JSX } from 'preact';
import { counted, percent } from '../../text/format.ts';
import { AnswerList } from '../components/answer-list.tsx';
import { decimal, intervalOf, MetricsTable, RowErrors } from '../components/figures.tsx';
import { Section, Stats, Warnings } from '../components/layout.tsx';
import type { Contents } from '../contents.ts';
import { Risks } from '../plots/verifier.tsx';
import { AccuracyCurves, outcomesOf } from './accuracy.tsx';

const BASELINES = { 'word-overlap': 'Word overlap', 'answer-length': 'Answer length' };

export function AnswersPage({
  rows,
  errors,
  accuracy,
  baselines = [],
  warnings = [],
}: Contents['answers']): JSX.Element {
  const results = rows.map(({ verification }) => verification);
  const claims = results.flatMap((result) => result.claims);
  const ungrounded = results.filter(({ verdict }) => verdict === 'ungrounded').length;
  const unbacked = claims.filter(({ verdict }) => verdict !== 'supported').length;
  const outcomes = outcomesOf(rows);
  const [first] = results;
  return (
    <>
      <Stats
        items={[
          [
            'Answers checked',
            rows.length.toLocaleString('en-US'),
            errors.length > 0 ? `${errors.length} could not be` : '',
          ],
          first && ['Ungrounded', percent(ungrounded / rows.length), counted(ungrounded, 'answer')],
          first && ['Claims not backed', unbacked.toLocaleString('en-US'), `of ${counted(claims.length, 'claim')}`],
          accuracy && ['AUC', decimal(accuracy.metrics.auc.value), intervalOf(accuracy.metrics.auc)],
          first && ['Threshold', decimal(first.threshold), `method ${first.method}`],
        ]}
      />
      <Warnings messages={[...warnings, ...results.flatMap((result) => result.warnings)]} />
      <RowErrors errors={errors} />
      {outcomes && (
        <Section
          title="Against the labels"
          lead={`${counted(outcomes.length, 'answer')} have a label, and ${outcomes.filter(({ label }) => label).length} of those are read as unsupported.${
            baselines.length > 0
              ? ' The baselines understand nothing: where one does as well as the verifier, the labels say little about it.'
              : ''
          }`}
        >
          <AccuracyCurves
            outcomes={outcomes}
            baselines={baselines.map(({ name, roc, metrics }) => ({
              name: `${BASELINES[name]}, ${decimal(metrics.auc.value)}`,
              points: roc,
            }))}
          />
          {accuracy && (
            <MetricsTable
              columns={[
                ['Verifier', accuracy.metrics],
                ...baselines.map(({ name, metrics }): [string, typeof metrics] => [BASELINES[name], metrics]),
              ]}
            />
          )}
        </Section>
      )}
      {first && rows.length > 1 && claims.length > 0 && (
        <Section title="How risk is spread">
          <div class="columns">
            <Risks
              title="By answer"
              of="Answers"
              risks={results.flatMap(({ verdict, risk }) => (verdict === 'no-claims' ? [] : risk))}
              threshold={first.threshold}
            />
            <Risks title="By claim" of="Claims" risks={claims.map(({ risk }) => risk)} threshold={first.threshold} />
          </div>
        </Section>
      )}
      <AnswerList rows={rows} />
    </>
  );
}
