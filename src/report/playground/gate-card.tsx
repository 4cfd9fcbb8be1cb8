import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { GateView } from '../../collection/gate-view.ts';
import type { SearchResult } from '../../collection/search/result.ts';
import { upperTail } from '../../math/normal.ts';
import { counted, percent, sigmas } from '../../text/format.ts';
import { CandidateList, judged } from '../components/candidates.tsx';
import { Failure, useRequest } from '../controls/request.tsx';
import { PassagesAgainstNoise } from '../plots/gate.tsx';
import type { Api } from './api.ts';

interface Props {
  readonly api: Api;
  readonly text: string;
  readonly result: SearchResult;
  readonly view: GateView;
  onAskAt(sigma: number): void;
}

/** How long the slider must rest before the server is asked. */
const REST_MS = 120;
const STEP = 0.1;

export function GateCard(props: Props): JSX.Element {
  const { result, view } = props;
  const asked = result.relaxedFrom ?? result.sigma;
  return (
    <div class="card gate">
      <h2>Gate</h2>
      {asked !== null && view.candidates.length > 0 ? (
        <Slider {...props} asked={asked} />
      ) : (
        <p class="muted">
          {result.method === 'off' && result.hasEvidence
            ? 'The gate is off: the best passages are passed on, evidence or not.'
            : 'No passage was searched.'}
        </p>
      )}
    </div>
  );
}

/** The gate's second threshold, which only a question that passes the first one meets. */
function AnswerThreshold({ answerProbability, answerThreshold }: SearchResult): JSX.Element | null {
  if (answerThreshold === null) return null;
  return (
    <p class="meta">
      Answer threshold {percent(answerThreshold)}:{' '}
      {answerProbability === null
        ? 'no passage got far enough to be read.'
        : `the best passage is ${percent(answerProbability)} likely to answer.`}
    </p>
  );
}

/** The threshold moves at once. What passes is the server's own decision at that sigma, so the two can't disagree. */
function Slider({ api, text, result, view, asked, onAskAt }: Props & { asked: number }): JSX.Element {
  const [sigma, setSigma] = useState(asked);
  const [decided, setDecided] = useState({ at: asked, decision: result });
  const [state, send] = useRequest<void>();
  const isPending = decided.at !== sigma;

  useEffect(() => {
    if (!isPending) return;
    const search = async (signal: AbortSignal): Promise<void> =>
      setDecided({ at: sigma, decision: await api.search({ text, sigma }, signal) });
    const timer = setTimeout(() => send(search), REST_MS);
    return () => clearTimeout(timer);
  }, [sigma, isPending]);

  const { evidence, relaxedFrom, refusal, sigma: lowered } = decided.decision;
  const candidates = judged(view.candidates, evidence);
  // The slider goes a step past the question's score, on whichever side that lies.
  const score = result.zScore ?? view.candidates[0]!.zScore ?? asked;
  const verdict =
    evidence.length > 0
      ? `${counted(evidence.length, 'passage')} would pass${relaxedFrom === null ? '' : `, once it is lowered to ${sigmas(lowered!)}`}.`
      : `the question would be refused${refusal === 'no-answer' ? ', since no passage answers it' : ''}.`;
  return (
    <>
      <div>
        <div class="heading">
          <label for="sigma">Threshold {sigmas(sigma)}</label>
          <span class="meta">{percent(upperTail(sigma))} of noise is expected to pass</span>
        </div>
        <input
          id="sigma"
          type="range"
          min={Math.floor(Math.min(0, asked, score - STEP))}
          max={Math.ceil(Math.max(6, asked, score + STEP))}
          step={STEP}
          value={sigma}
          aria-valuetext={`${sigma.toFixed(1)} sigma`}
          onInput={(event) => setSigma(event.currentTarget.valueAsNumber)}
        />
      </div>
      <div class="line">
        <button type="button" disabled={sigma === asked} onClick={() => onAskAt(sigma)}>
          Ask again at {sigmas(sigma)}
        </button>
        <button type="button" disabled={sigma === asked} onClick={() => setSigma(asked)}>
          Back to {sigmas(asked)}
        </button>
      </div>
      <div class="decision" aria-busy={isPending}>
        <PassagesAgainstNoise noise={view.noise} {...{ sigma, candidates }} />
        <p aria-live="polite">
          <strong>
            At {sigmas(decided.at)}, {verdict}
          </strong>
        </p>
        <AnswerThreshold {...decided.decision} />
        <CandidateList candidates={candidates} sigma={decided.at} />
      </div>
      {state.phase === 'failed' && isPending && <Failure message={state.message} />}
    </>
  );
}
