import type { JSX } from 'preact';
import type { Evidence } from '../../collection/search/result.ts';
import { SUPPORTING_SIGMA } from '../../gate/sigma.ts';
import { sigmas } from '../../text/format.ts';
import { Badge } from './layout.tsx';
import { MarkedText } from './marked-text.tsx';
import { sourceOf } from './passages.tsx';

export interface Candidate {
  readonly passage: Evidence;
  readonly passes: boolean;
}

/** Marks the candidates that passed. One that passed without being among them is added. */
export function judged(candidates: readonly Evidence[], passed: readonly Evidence[]): Candidate[] {
  const others = passed.filter((passage) => !isAmong(candidates, passage));
  return [...candidates, ...others].map((passage) => ({ passage, passes: isAmong(passed, passage) }));
}

/** A quoted passage may have been cut anew, but it keeps its similarity. */
function isAmong(passages: readonly Evidence[], { documentId, start, end, similarity }: Evidence): boolean {
  return passages.some(
    (other) =>
      other.documentId === documentId &&
      ((other.start === start && other.end === end) ||
        (other.similarity === similarity && other.start < end && start < other.end)),
  );
}

/** The passages of the gate's plot, by the same numbers. Each opens to show its text. */
export function CandidateList({ candidates, sigma }: { candidates: readonly Candidate[]; sigma: number }): JSX.Element {
  return (
    <ol class="candidates">
      {candidates.map(({ passage, passes }, place) => (
        <li key={place}>
          <details>
            <summary>
              <bdi class="name">{sourceOf(passage).name}</bdi>
              <span class="meta">{passage.zScore !== null && sigmas(passage.zScore, sigma, SUPPORTING_SIGMA)}</span>
              <Badge tone={passes ? 'good' : 'plain'}>{passes ? 'Passes' : 'Falls short'}</Badge>
            </summary>
            <div class="passage" dir="auto">
              <MarkedText text={passage.text} spans={[]} />
            </div>
          </details>
        </li>
      ))}
    </ol>
  );
}
