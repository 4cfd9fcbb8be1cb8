import type { ComponentChildren, JSX } from 'preact';
import type { Evidence, SearchResult } from '../../collection/search/result.ts';
import type { Span } from '../../core/document.ts';
import { percent, placeIn, sigmas } from '../../text/format.ts';
import type { Source } from './claims.tsx';
import { MarkedText } from './marked-text.tsx';

export function sourceOf(evidence: Evidence): Source {
  return { name: evidence.documentId + placeIn(evidence), text: evidence.text };
}

/** What each of the gate's thresholds is compared with. */
export function standingOf(zScore: number | null, answerProbability: number | null, sigma: number | null): string {
  if (zScore === null) return '–';
  const answering = answerProbability === null ? '' : ` · ${percent(answerProbability)} likely to answer`;
  return sigmas(zScore, ...(sigma === null ? [] : [sigma])) + answering;
}

export function scoresOf({ similarity, zScore, answerProbability }: Evidence, threshold: number | null = null): string {
  const standing = zScore === null ? '' : `${standingOf(zScore, answerProbability ?? null, threshold)} · `;
  return `${standing}similarity ${similarity.toFixed(2)}`;
}

interface PassageProps {
  readonly source: Source;
  readonly detail?: ComponentChildren;
  readonly highlights?: readonly Span[];
}

export function Passage({ source, detail, highlights = [] }: PassageProps): JSX.Element {
  return (
    <div class="passage">
      <p class="meta">
        <bdi class="name">{source.name}</bdi> <span>{detail}</span>
      </p>
      <div class="text" dir="auto">
        <MarkedText text={source.text} spans={highlights} />
      </div>
    </div>
  );
}

/** Why the gate refused a question, and the passage that came nearest. */
export function Refusal({ result }: { result: SearchResult }): JSX.Element {
  const [miss] = result.nearestMisses;
  return (
    <div class="refusal">
      <p>{reasonOf(result)}</p>
      {miss && <h3>Nearest miss</h3>}
      {miss && <Passage source={sourceOf(miss)} detail={scoresOf(miss, result.sigma)} />}
    </div>
  );
}

function reasonOf(result: SearchResult): string {
  const { refusal, method, zScore, pValue, sigma, answerProbability, answerThreshold } = result;
  if (refusal === 'no-answer') {
    const why =
      answerProbability === null
        ? 'The reader finds no answer in them.'
        : `The best passage is ${percent(answerProbability)} likely to answer, and ${percent(answerThreshold!)} is needed.`;
    return `The documents cover the subject, but don't answer this. ${why}`;
  }
  if (zScore === null || pValue === null || sigma === null) return 'There are no documents to search.';
  const noise = method === 'calibrated' ? 'off-topic questions' : 'unrelated passages';
  return `The best match stands at ${sigmas(zScore, sigma)}, and ${sigmas(sigma, zScore)} is needed: ${percent(pValue)} of ${noise} score as high here.`;
}
