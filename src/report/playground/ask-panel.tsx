import type { JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { GateView } from '../../collection/gate-view.ts';
import type { AskResult } from '../../pipeline/ask.ts';
import { Warnings } from '../components/layout.tsx';
import { Status, StatusExplanation } from '../components/outcome.tsx';
import { Refusal, scoresOf, sourceOf } from '../components/passages.tsx';
import type { Api } from './api.ts';
import { GateCard } from './gate-card.tsx';
import { Inspector } from './inspector.tsx';
import { RequestView, useRequest } from './request.tsx';

export function AskPanel({ api, collection }: { api: Api; collection: string | undefined }): JSX.Element {
  const [typed, setTyped] = useState('');
  // The server's own, until the user asks at another.
  const [chosenSigma, setChosenSigma] = useState<number>();
  const [state, send] = useRequest<{ text: string; result: AskResult; view: GateView }>();
  const input = useRef<HTMLInputElement>(null);

  function ask(text: string, sigma: number | undefined): void {
    setChosenSigma(sigma);
    send(async (signal) => {
      const [result, view] = await Promise.all([api.ask({ text, sigma }, signal), api.gateView({ text }, signal)]);
      return { text, result, view };
    });
  }
  const submit = (event: Event): void => {
    event.preventDefault();
    ask(typed, chosenSigma);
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
      </form>
      <RequestView
        state={state}
        loading="Searching the documents… The first question may wait for them to be indexed."
        summary={({ result }) => result.answer ?? 'No answer.'}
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
            <GateCard
              {...{ api, text, result, view }}
              onAskAt={(sigma) => {
                // The button that has the focus is about to go.
                input.current?.focus({ preventScroll: true });
                ask(text, sigma);
              }}
            />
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
