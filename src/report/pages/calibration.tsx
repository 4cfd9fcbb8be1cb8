import type { JSX } from 'preact';
import { percent, sigmas } from '../../text/format.ts';
import { AnswerList } from '../components/answer-list.tsx';
import { decimal, MetricsTable } from '../components/figures.tsx';
import { Badge, Section, Stats, Table, Warnings } from '../components/layout.tsx';
import { standingOf } from '../components/passages.tsx';
import type { Contents } from '../contents.ts';
import { QuestionsAgainstNoise } from '../plots/gate.tsx';
import { EXPECTED_FALSE_ALARMS, PassRates, passRatesOf } from '../plots/pass-rates.tsx';
import { AccuracyCurves, outcomesOf } from './accuracy.tsx';

export function VerifierCalibrationPage({ calibration, rows }: Contents['verifierCalibration']): JSX.Element {
  const { before, after, config } = calibration;
  const outcomes = outcomesOf(rows);
  return (
    <>
      <Stats
        items={[
          [
            'Labelled answers',
            calibration.rows.toLocaleString('en-US'),
            `${calibration.unsupported} read as unsupported`,
          ],
          ['Balanced accuracy', decimal(after.balancedAccuracy.value), `was ${decimal(before.balancedAccuracy.value)}`],
          ['AUC', decimal(after.auc.value), `was ${decimal(before.auc.value)}`],
          ['New threshold', decimal(config.threshold), `method ${config.method}`],
        ]}
      />
      <Warnings messages={calibration.warnings} />
      <Section title="Before and after" lead="After, each answer is judged by settings that were fitted without it.">
        <MetricsTable
          columns={[
            ['Before', before],
            ['After, cross-validated', after],
          ]}
        />
      </Section>
      <Section
        title="With the new settings"
        lead="From here on, the settings judge the answers that they were fitted to, which flatters them. Expect the table's figures on new answers."
      >
        {outcomes && <AccuracyCurves outcomes={outcomes} />}
      </Section>
      <AnswerList rows={rows} />
    </>
  );
}

export function GateCalibrationPage({ summary, noise, answerable }: Contents['gateCalibration']): JSX.Element {
  const { sigma, answerThreshold, falseAlarmRate, falseRefusalRate } = summary;
  const group = { name: 'Answerable', zScores: answerable.map(({ zScore }) => zScore) };
  return (
    <>
      <Stats
        items={[
          ['Threshold', sigmas(sigma), 'stored with the index'],
          answerThreshold !== null && ['Answer threshold', percent(answerThreshold), 'likely to answer'],
          ['False alarms', `≤ ${percent(falseAlarmRate)}`, 'of questions like the off-topic ones'],
          falseRefusalRate !== null && [
            'False refusals',
            `≤ ${percent(falseRefusalRate)}`,
            'of those like the answerable ones',
          ],
          [
            'Off-topic questions',
            summary.offTopic.toLocaleString('en-US'),
            summary.calibration === 'own' ? 'your own' : 'the shipped bank',
          ],
        ]}
      />
      <Section title="Where the threshold stands">
        <div class="columns">
          <QuestionsAgainstNoise noise={noise} sigma={sigma} groups={[group]} />
          <PassRates sigma={sigma} curves={[passRatesOf(group, 'main'), EXPECTED_FALSE_ALARMS]} />
        </div>
      </Section>
      {answerable.length > 0 && (
        <Section title="Answerable questions, weakest first">
          <Table
            header={['Question', 'Stands at', 'Gate']}
            rows={answerable
              .map((question, row) => ({ ...question, text: question.text ?? `Vector ${row + 1}` }))
              .sort((a, b) => Number(b.isRefused) - Number(a.isRefused) || a.zScore - b.zScore)
              .map(({ text, zScore, answerProbability, isRefused }) => [
                text,
                standingOf(zScore, answerProbability, sigma),
                <Badge key="gate" tone={isRefused ? 'bad' : 'good'}>
                  {isRefused ? 'Refused' : 'Passes'}
                </Badge>,
              ])}
          />
        </Section>
      )}
    </>
  );
}
