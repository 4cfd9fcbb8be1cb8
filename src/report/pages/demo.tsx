import type { JSX } from 'preact';
import type { DemoScores } from '../../evaluate/demo.ts';
import type { GuardScores } from '../../guard/compare-guards.ts';
import { percent } from '../../text/format.ts';
import { Section, Stats, Table } from '../components/layout.tsx';
import type { Contents } from '../contents.ts';
import { type Bar, Bars } from '../plots/bars.tsx';
import { type QuestionGroup, QuestionsAgainstNoise } from '../plots/gate.tsx';
import { Leverage } from '../plots/leverage.tsx';
import { PassRates, passRatesOf } from '../plots/pass-rates.tsx';

const NAMES: Record<(DemoScores | GuardScores)['method'], string> = {
  'top-k': 'Plain top-3',
  'noise-floor': 'Noise floor',
  calibrated: 'Calibrated',
  clean: 'Clean',
  contaminated: 'Contaminated',
  filtered: 'Filtered',
  repaired: 'Repaired',
};

/** The default method comes last, and stands out. */
function barsOf<Row extends DemoScores | GuardScores>(scores: readonly Row[], figure: (row: Row) => number): Bar[] {
  return scores.map((row) => ({ name: NAMES[row.method], value: figure(row), stands: row === scores.at(-1) }));
}

export function GateDemoPage({ documents, questions, scores, noise, sigma }: Contents['gateDemo']): JSX.Element {
  const groupOf = (name: string, kind: boolean): QuestionGroup => ({
    name,
    zScores: questions.filter(({ answerable }) => answerable === kind).flatMap(({ zScore }) => zScore ?? []),
  });
  const [answerable, unanswerable] = [groupOf('Answerable', true), groupOf('Unanswerable', false)];
  const [topK, gated] = [scores[0]!, scores.at(-1)!];
  return (
    <>
      <Stats
        items={[
          ['Documents', String(documents), 'on physics and cooking'],
          ['Questions', String(questions.length), `${unanswerable.zScores.length} unanswerable`],
          ['False alarms', percent(gated.unanswerableGivenContext), `top-3: ${percent(topK.unanswerableGivenContext)}`],
          ['Precision@3', percent(gated.precisionAt3), `top-3: ${percent(topK.precisionAt3)}`],
        ]}
      />
      <Section title="Where the threshold stands" lead="The corpus and its questions are model-written.">
        <div class="columns">
          <QuestionsAgainstNoise {...{ noise, sigma }} groups={[answerable, unanswerable]} />
          <PassRates sigma={sigma} curves={[passRatesOf(answerable, 'main'), passRatesOf(unanswerable, 'second')]} />
        </div>
      </Section>
      <Section title="Gated beside plain top-k">
        <div class="columns">
          <Bars
            title="False alarms"
            axis="Unanswerable questions passed"
            bars={barsOf(scores, (row) => row.unanswerableGivenContext)}
          >
            Lower is better. Top-k passes something on for any question, which invites an invented answer.
          </Bars>
          <Bars title="Recall@3" axis="Relevant documents passed on" bars={barsOf(scores, (row) => row.recallAt3)}>
            Higher is better. What a gate loses here is the price of its refusals.
          </Bars>
        </div>
      </Section>
      <Section title="Passages passed on for each question">
        <Table
          header={['Question', 'Answerable', ...scores.map(({ method }) => NAMES[method])]}
          rows={questions.map((row) => [row.text, row.answerable ? 'Yes' : 'No', ...row.passages.map(String)])}
        />
      </Section>
    </>
  );
}

export function GuardDemoPage({ scores, leverage }: Contents['guardDemo']): JSX.Element {
  return (
    <>
      <Stats items={scores.map(({ method, top1 }) => [NAMES[method], percent(top1), 'best passage is right'])} />
      <Section
        title="What an artifact does, and what undoes it"
        lead="Some of these made-up passages, and all of the questions, are shifted along one meaningless direction. The filter demotes passages of high leverage. The repair, which is the default, removes the direction and keeps every passage."
      >
        <div class="columns">
          {leverage && <Leverage profile={leverage} names={['Shifted']} />}
          <Bars
            title="The artifact's share of the top 10"
            axis="Shifted passages in the top 10"
            bars={barsOf(scores, (row) => row.artifactsInTop10)}
          >
            The clean bar is their fair share. Above it they crowd others out; below it they are out of reach, even when
            they hold the answer.
          </Bars>
          <Bars title="Top-1" axis="Best passage is on the right topic" bars={barsOf(scores, (row) => row.top1)}>
            Higher is better. The clean bar is the score without the artifact.
          </Bars>
          <Bars title="Precision@5" axis="Top 5 on the right topic" bars={barsOf(scores, (row) => row.precisionAt5)}>
            The same for the five best passages, which is what an LLM would be given.
          </Bars>
        </div>
      </Section>
    </>
  );
}
