import type { JSX } from 'preact';
import { mean } from '../../math/statistics.ts';
import type { AskResult } from '../../pipeline/ask.ts';
import { counted, sigmas } from '../../text/format.ts';
import { CandidateList, judged } from '../components/candidates.tsx';
import { MarkedAnswer } from '../components/claims.tsx';
import { RowErrors } from '../components/figures.tsx';
import { Badge, Rows, Section, Stats, Warnings } from '../components/layout.tsx';
import { Status, StatusExplanation } from '../components/outcome.tsx';
import { Passage, Refusal, scoresOf, sourceOf } from '../components/passages.tsx';
import type { ComparedQuestion, Contents } from '../contents.ts';
import { PassagesAgainstNoise, QuestionsAgainstNoise } from '../plots/gate.tsx';
import { EXPECTED_FALSE_ALARMS, PassRates, passRatesOf } from '../plots/pass-rates.tsx';

const OPENED = 3;

export function ComparisonPage({ rows, errors }: Contents['comparison']): JSX.Element {
  const gated = rows.map((row) => row.gated);
  const searched = gated.find((result) => result.sigma !== null);
  const sigma = searched?.relaxedFrom ?? searched?.sigma ?? null;
  const noise = rows.find(({ view }) => view)?.view?.noise ?? null;
  const group = {
    name: rows.length > 1 ? 'Your questions' : 'This question',
    zScores: gated.flatMap(({ zScore }) => zScore ?? []),
  };
  const passedOn = (side: 'gated' | 'topK'): string => mean(rows.map((row) => row[side].evidence.length)).toFixed(1);
  const overview = sigma !== null && (
    <Section title="Where the threshold stands">
      <div class="columns">
        <QuestionsAgainstNoise noise={noise} sigma={sigma} groups={[group]} />
        <PassRates sigma={sigma} curves={[passRatesOf(group, 'main'), EXPECTED_FALSE_ALARMS]} />
      </div>
    </Section>
  );
  return (
    <>
      <Stats
        items={[
          ['Questions', rows.length.toLocaleString('en-US')],
          ['Refused', String(gated.filter(({ status }) => status === 'no-evidence').length), 'top-k never refuses'],
          rows.length > 0 && ['Passages passed on', passedOn('gated'), `top-k: ${passedOn('topK')}`],
          sigma !== null && ['Threshold', sigmas(sigma), `gate ${searched?.method}`],
        ]}
      />
      <Warnings messages={gated.flatMap(({ warnings }) => warnings)} />
      <RowErrors errors={errors} />
      {rows.length > 1 && overview}
      <Section title={rows.length === 1 ? 'The question' : 'Questions'}>
        <Rows of={rows}>{(row, place) => <Question key={place} row={row} open={place < OPENED} />}</Rows>
      </Section>
      {rows.length === 1 && overview}
    </>
  );
}

function Question({
  row: { id, text, gated, topK, view },
  open,
}: {
  row: ComparedQuestion;
  open: boolean;
}): JSX.Element {
  const { sigma, zScore } = gated;
  const candidates = judged(view?.candidates ?? [], gated.evidence);
  return (
    <details open={open}>
      <summary>
        <Status of={gated} />
        <bdi class="name">{id}</bdi>
        <bdi class="gist">{text?.slice(0, 160)}</bdi>
        {zScore !== null && <span class="figure">{sigmas(zScore)}</span>}
      </summary>
      <div class="body">
        <p class="question" dir="auto">
          {text}
        </p>
        <div class="columns">
          <Side title="Gated" result={gated} />
          <Side title="Plain top-k" result={topK} isFromNoise={gated.refusal === 'noise' && topK.answer !== null} />
        </div>
        {view && sigma !== null && (
          <div class="columns">
            <PassagesAgainstNoise noise={view.noise} sigma={sigma} candidates={candidates} />
            <div class="side">
              <h3>Its best passages</h3>
              <CandidateList candidates={candidates} sigma={sigma} />
            </div>
          </div>
        )}
      </div>
    </details>
  );
}

/** An answer drawn from noise may well match its passages, and mustn't look approved for that. */
function Side({
  title,
  result,
  isFromNoise,
}: {
  title: string;
  result: AskResult;
  isFromNoise?: boolean;
}): JSX.Element {
  const { answer, verification, evidence } = result;
  return (
    <div class="side">
      <h3>
        {title} {isFromNoise ? <Badge tone="doubt">Answered from noise</Badge> : <Status of={result} />}
      </h3>
      <StatusExplanation of={result} />
      {answer !== null && <MarkedAnswer answer={answer} claims={(!isFromNoise && verification?.claims) || []} />}
      {result.status === 'no-evidence' && <Refusal result={result} />}
      {result.hasEvidence && (
        <details class="aside">
          <summary>{counted(evidence.length, 'passage')} passed on</summary>
          {evidence.map((passage, place) => (
            <Passage key={place} source={sourceOf(passage)} detail={scoresOf(passage)} />
          ))}
        </details>
      )}
    </div>
  );
}
