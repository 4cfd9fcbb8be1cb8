import type { JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { GateView } from '../../collection/gate-view.ts';
import type { AskResult } from '../../pipeline/ask.ts';
import { sigmas } from '../../text/format.ts';
import { Warnings } from '../components/layout.tsx';
import { Status, StatusExplanation } from '../components/outcome.tsx';
import { Refusal, scoresOf, sourceOf } from '../components/passages.tsx';
import { Inspector } from '../controls/inspector.tsx';
import { RequestView, useRequest } from '../controls/request.tsx';
import type { Api } from './api.ts';
import { GateCard } from './gate-card.tsx';

export function AskPanel({ api, collection }: { api: Api; collection: string | undefined }): JSX.Element {
  const [typed, setTyped] = useState('');
  // The server's own, until the user asks at another.
  const [chosenSigma, setChosenSigma] = useState<number>();
  const [state, send, cancel] = useRequest<{ text: string; result: AskResult; view: GateView }>();
  const input = useRef<HTMLInputElement>(null);

  function ask(sigma: number | undefined): void {
    setChosenSigma(sigma);
    if (!input.current!.reportValidity()) return;
    const text = typed;
    send(async (signal) => {
      const [result, view] = await Promise.all([api.ask({ text, sigma }, signal), api.gateView({ text }, signal)]);
      return { text, result, view };
    });
  }
  const submit = (event: Event): void => {
    event.preventDefault();
    ask(chosenSigma);
  };
  const askAgain = (sigma: number | undefined): void => {
    // The button that has the focus is about to go.
    input.current!.focus({ preventScroll: true });
    ask(sigma);
  };

  return (
    <>
      <form onSubmit={submit}>
        <label for="question">Question {collection && <small>for the collection {collection}</small>}</label>
        <div class="line large">
          <input
            id="question"
            ref={input}
            dir="auto"
            autocomplete="off"
            required
            value={typed}
            onInput={(event) => setTyped(event.currentTarget.value)}
          />
          <button type="submit" class="primary">
            Ask
          </button>
        </div>
        {chosenSigma !== undefined && (
          <p class="line chosen">
            <span class="meta">Questions are asked at {sigmas(chosenSigma)}, in place of the server's threshold.</span>
            <button type="button" onClick={() => askAgain(undefined)}>
              Reset
            </button>
          </p>
        )}
      </form>
      <RequestView
        state={state}
        loading="Searching the documents… The first question may wait for them to be indexed."
        summary={({ result }) => result.answer ?? 'No answer.'}
        staleness={({ text }) => text !== typed && `Out of date: this is for “${text}”`}
        onCancel={cancel}
        empty={
          <>
            <h2>Ask something that the documents answer</h2>
            <p>Then ask something that they don't, and see it refused.</p>
          </>
        }
      >
        {({ text, result, view }) => (
          <div class="split">
            {/* A refusal's passages aren't reranked, so the plot's first is the truer nearest miss. */}
            <AnswerCard result={result.refusal === 'noise' ? { ...result, nearestMisses: view.candidates } : result} />
            <GateCard {...{ api, text, result, view }} onAskAt={askAgain} />
          </div>
        )}
      </RequestView>
    </>
  );
}

function AnswerCard({ result }: { result: AskResult }): JSX.Element {
  const { answer, verification, evidence, status } = result;
  return (
    <div class="card">
      <div class="heading">
        <h2>{answer === null ? 'No answer' : 'Answer'}</h2>
        <Status of={result} />
      </div>
      <StatusExplanation of={result} />
      <Warnings messages={[...result.warnings, ...(verification?.warnings ?? [])]} />
      {status === 'no-evidence' ? (
        <Refusal result={result} />
      ) : (
        <Inspector
          answer={answer ?? ''}
          claims={verification?.claims ?? []}
          sources={evidence.map((passage) => ({ ...sourceOf(passage), detail: scoresOf(passage) }))}
        />
      )}
    </div>
  );
}
