import type { JSX } from 'preact';
import type { CheckedRow } from '../../evaluate/review/review.ts';
import { sourcesOf, Verdict } from '../components/claims.tsx';
import { Warnings } from '../components/layout.tsx';
import { Inspector } from '../controls/inspector.tsx';

export function AnswerCard({ row }: { row: CheckedRow }): JSX.Element {
  const { id, time, question, answer, context, verification } = row;
  return (
    <>
      <div class="heading">
        <h2 dir="auto">{question || 'An answer with no question'}</h2>
        <p class="meta">
          The verifier said <Verdict of={verification} />
        </p>
      </div>
      <Warnings messages={verification.warnings} />
      <Inspector answer={answer} claims={verification.claims} sources={sourcesOf(context)} />
      <p class="meta">
        <bdi class="name">{id}</bdi> · <bdi>{time}</bdi>
      </p>
    </>
  );
}
