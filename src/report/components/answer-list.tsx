import type { JSX } from 'preact';
import type { EvaluatedAnswer } from '../../evaluate/result.ts';
import { counted } from '../../text/format.ts';
import { ClaimBesideEvidence, MarkedAnswer, sourcesOf, Verdict } from './claims.tsx';
import { decimal } from './figures.tsx';
import { Rows, Section } from './layout.tsx';
import { Passage } from './passages.tsx';

/** A browser lays out nothing inside a closed row, which is what lets thousands of them open at once. */
const OPENED = 5;
/** Later rows show each claim's evidence, but not all of the context, which is much of a page's weight. */
const WITH_CONTEXT = 200;

export function AnswerList({ rows }: { rows: readonly EvaluatedAnswer[] }): JSX.Element | null {
  if (rows.length === 0) return null;
  const worstFirst = rows.toSorted((a, b) => b.verification.risk - a.verification.risk);
  return (
    <Section
      title={rows.length > 1 ? 'Answers, worst first' : 'The answer'}
      lead="An answer's risk is that of its riskiest claim. Open a row to see each claim beside its evidence."
    >
      <Rows of={worstFirst}>{(row, place) => <Answer key={place} row={row} place={place} />}</Rows>
    </Section>
  );
}

function Answer({ row, place }: { row: EvaluatedAnswer; place: number }): JSX.Element {
  const { id, question, answer, context, label, verification } = row;
  const { claims, risk, verdict } = verification;
  const sources = sourcesOf(context);
  const evidence = claims.flatMap((claim) => claim.evidence);
  const disagrees = label !== null && label !== Number(verdict === 'ungrounded');
  return (
    <details open={place < OPENED}>
      <summary>
        <Verdict of={verification} />
        <bdi class="name">{id}</bdi>
        <bdi class="gist">{(question || answer).slice(0, 160)}</bdi>
        {disagrees && <span class="tag">{label ? 'missed' : 'false flag'}</span>}
        <span class="figure">risk {decimal(risk)}</span>
      </summary>
      <div class="body">
        {question && (
          <p class="question" dir="auto">
            {question}
          </p>
        )}
        <MarkedAnswer answer={answer} claims={claims} />
        {label !== null && <p class="meta">Labelled {label ? 'unsupported' : 'supported'}.</p>}
        {claims.map((claim, index) => (
          <ClaimBesideEvidence key={index} claim={claim} sources={sources} />
        ))}
        {place < WITH_CONTEXT && (
          <details class="aside">
            <summary>The context: {counted(sources.length, 'passage')}</summary>
            {sources.map((source, index) => (
              <Passage key={index} source={source} highlights={evidence.filter(({ passage }) => passage === index)} />
            ))}
          </details>
        )}
      </div>
    </details>
  );
}
