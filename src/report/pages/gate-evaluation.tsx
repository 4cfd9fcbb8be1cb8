import type { JSX } from 'preact';
import type { EvaluatedQuestion, GateRates } from '../../evaluate/result.ts';
import { counted, percent, sigmas } from '../../text/format.ts';
import { Estimated, RowErrors } from '../components/figures.tsx';
import { Badge, Section, type Stat, Stats, Table, type Tone, Warnings } from '../components/layout.tsx';
import { standingOf } from '../components/passages.tsx';
import type { Contents } from '../contents.ts';
import { Bars } from '../plots/bars.tsx';
import { QuestionsAgainstNoise } from '../plots/gate.tsx';
import { PassRates, type RateCurve } from '../plots/pass-rates.tsx';

type Rate = Exclude<keyof GateRates, 'passages'>;

export function GateEvaluationPage({ evaluation, noise }: Contents['gateEvaluation']): JSX.Element {
  const { rows, counts, gated, topK, bySigma, byAnswerThreshold, sigma, answerThreshold, k } = evaluation;
  const stat = (name: string, rate: Rate): Stat | null =>
    gated[rate] && [name, percent(gated[rate].value), `top-${k}: ${percent(topK[rate]!.value)}`];
  const curve = (name: string, rate: Rate, line: RateCurve['line']): RateCurve => ({
    name,
    line,
    points: bySigma.flatMap((rates) => (rates[rate] ? [[rates.sigma, rates[rate].value] as const] : [])),
  });
  const zScores = (answerable: boolean): number[] =>
    rows.filter(({ relevant }) => relevant.length > 0 === answerable).flatMap(({ zScore }) => zScore ?? []);
  const bars = (title: string, axis: string, rate: Rate, note: string): JSX.Element | null =>
    gated[rate] && (
      <Bars
        {...{ title, axis }}
        bars={[
          { name: 'Gated', ...gated[rate], stands: true },
          { name: `Plain top-${k}`, ...topK[rate]! },
        ]}
      >
        {note} The whiskers are 95% intervals.
      </Bars>
    );
  const figures = (name: string, rates: GateRates): (string | JSX.Element)[] => [
    name,
    ...(['answerablePassed', 'falseAlarms', 'recall'] as const).map((rate) => (
      <Estimated key={rate} estimate={rates[rate]} format={percent} />
    )),
    rates.passages.toFixed(1),
  ];
  return (
    <>
      <Stats
        items={[
          ['Questions', counts.questions.toLocaleString('en-US'), `${counts.unanswerable} unanswerable`],
          stat('Answerable passed', 'answerablePassed'),
          stat('False alarms', 'falseAlarms'),
          stat('Recall', 'recall'),
          ['Threshold', sigma === null ? 'None' : sigmas(sigma), `gate ${evaluation.method}`],
          answerThreshold !== null && ['Answer threshold', percent(answerThreshold), 'likely to answer'],
        ]}
      />
      <Warnings messages={evaluation.warnings} />
      <RowErrors errors={evaluation.errors} />
      {sigma !== null && (
        <Section title="Where the threshold stands">
          <div class="columns">
            <QuestionsAgainstNoise
              {...{ noise, sigma }}
              groups={[
                { name: 'Answerable', zScores: zScores(true) },
                { name: 'Unanswerable', zScores: zScores(false) },
              ]}
            />
            <PassRates
              sigma={sigma}
              curves={[
                curve('Answerable passed', 'answerablePassed', 'main'),
                curve('Unanswerable passed', 'falseAlarms', 'second'),
                curve('Recall', 'recall', 'third'),
              ]}
            />
          </div>
        </Section>
      )}
      <Section title="Gated beside plain top-k">
        <div class="columns">
          {bars(
            'False alarms',
            'Unanswerable questions passed',
            'falseAlarms',
            'Lower is better: top-k never refuses.',
          )}
          {bars('Recall', 'Relevant documents passed on', 'recall', 'Higher is better, and a refusal counts as 0.')}
        </div>
        <Table
          header={['With 95% intervals', 'Answerable passed', 'False alarms', 'Recall', 'Passages']}
          rows={[
            figures(`Plain top-${k}`, topK),
            ...(sigma === null ? [figures('Gate off', gated)] : []),
            ...bySigma.map((rates) => figures(`${sigmas(rates.sigma)}${rates.sigma === sigma ? ' (now)' : ''}`, rates)),
          ]}
        />
      </Section>
      {byAnswerThreshold.length > 0 && (
        <Section title="How likely the evidence must be to answer">
          <Table
            header={['With 95% intervals', 'Answerable passed', 'False alarms']}
            rows={byAnswerThreshold.map((rates) => [
              `${percent(rates.answerThreshold)}${rates.answerThreshold === answerThreshold ? ' (now)' : ''}`,
              <Estimated key="answerable" estimate={rates.answerablePassed} format={percent} />,
              <Estimated key="alarms" estimate={rates.falseAlarms} format={percent} />,
            ])}
          />
        </Section>
      )}
      <Section title="Questions, mistakes first">
        <Table
          header={['Question', 'Outcome', 'Stands at', 'Passed on']}
          rows={rows
            .map((row) => ({ row, outcome: outcomeOf(row) }))
            .sort((a, b) => Number(a.outcome[0] === 'good') - Number(b.outcome[0] === 'good'))
            .map(({ row: { id, text, zScore, answerProbability, retrieved }, outcome: [tone, name] }) => [
              <>
                <bdi class="name">{id}</bdi> {text}
              </>,
              <Badge key="outcome" tone={tone}>
                {name}
              </Badge>,
              standingOf(zScore, answerProbability, sigma),
              counted(retrieved.length, 'passage'),
            ])}
        />
      </Section>
    </>
  );
}

function outcomeOf({ relevant, retrieved, hasEvidence }: EvaluatedQuestion): [Tone, string] {
  if (relevant.length === 0) return hasEvidence ? ['bad', 'False alarm'] : ['good', 'Rightly refused'];
  if (!hasEvidence) return ['bad', 'Wrongly refused'];
  return retrieved.some((id) => relevant.includes(id)) ? ['good', 'Found'] : ['doubt', 'Other documents'];
}
