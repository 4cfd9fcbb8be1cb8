import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { counted } from '../../text/format.ts';
import type { VerifyInput } from '../../verify/input.ts';
import type { Verification } from '../../verify/result.ts';
import { sourcesOf, Verdict } from '../components/claims.tsx';
import { decimal } from '../components/figures.tsx';
import { Warnings } from '../components/layout.tsx';
import { Inspector } from '../controls/inspector.tsx';
import { RequestView, useRequest } from '../controls/request.tsx';
import type { Api } from './api.ts';

const EXAMPLE = {
  question: 'What is the returns policy?',
  answer:
    'You can return an item within 30 days of delivery. Refunds take 14 working days. Every order comes with a gift.',
  sources:
    'Items can be returned within 30 days of delivery, unused and in their packaging.\n---\nRefunds take 5 working days. They go to the card that you paid with.',
};

type Fields = typeof EXAMPLE;

export function VerifyPanel({ api, hasSource }: { api: Api; hasSource: boolean }): JSX.Element {
  // The example has a draft of its own, so that it replaces nothing.
  const [drafts, setDrafts] = useState({ own: { question: '', answer: '', sources: '' }, example: EXAMPLE });
  const [shown, show] = useState<keyof typeof drafts>('own');
  const fields = drafts[shown];
  const [state, send, cancel] = useRequest<{ sent: Fields; input: VerifyInput; verification: Verification }>();

  function check(sent: Fields): void {
    const { question, answer, sources } = sent;
    const context = sources.split(/^---[ \t]*$/m).flatMap((passage) => passage.trim() || []);
    const input = { question, answer, context };
    send(async (signal) => ({ sent, input, verification: await api.verify(input, signal) }));
  }
  const submit = (event: Event): void => {
    event.preventDefault();
    check(fields);
  };
  const tryExample = (): void => {
    show('example');
    check(drafts.example);
  };
  const bind = (name: keyof Fields) => ({
    id: `verify-${name}`,
    dir: 'auto' as const,
    value: fields[name],
    onInput: ({ currentTarget }: { currentTarget: { value: string } }) =>
      setDrafts((now) => ({ ...now, [shown]: { ...now[shown], [name]: currentTarget.value } })),
  });

  return (
    <div class="split narrow-first">
      <form class="card" onSubmit={submit}>
        <div>
          <label for="verify-answer">Answer</label>
          <textarea {...bind('answer')} rows={5} required />
        </div>
        <div>
          <label for="verify-sources">Its sources</label>
          <textarea {...bind('sources')} rows={8} required aria-describedby="sources-hint" />
          <p id="sources-hint" class="meta">
            A line of --- starts another passage.
          </p>
        </div>
        <div>
          <label for="verify-question">
            The question <small>(optional)</small>
          </label>
          <input {...bind('question')} autocomplete="off" />
        </div>
        <div class="line actions">
          <button type="submit" class="primary">
            Check
          </button>
          <button type="button" onClick={shown === 'own' ? tryExample : () => show('own')}>
            {shown === 'own' ? 'Try an example' : 'Back to my text'}
          </button>
        </div>
      </form>
      <RequestView
        state={state}
        loading="Checking each claim…"
        summary={({ verification }) => summaryOf(verification)}
        staleness={({ sent }) =>
          JSON.stringify(sent) !== JSON.stringify(fields) && 'Out of date: the text has changed since this check.'
        }
        onCancel={cancel}
        empty={
          <>
            <h2>Do the sources back the answer?</h2>
            <p>Paste an answer and what it was drawn from. Each claim is checked, and shown beside its evidence.</p>
            {!hasSource && (
              <p>
                To ask questions too, start the server with a source: <code>groundwire serve docs</code>
              </p>
            )}
          </>
        }
      >
        {({ input, verification }) => (
          <div class="card">
            <div class="heading">
              <h2>
                <Verdict of={verification} /> {summaryOf(verification)}
              </h2>
              <p class="meta">
                threshold {decimal(verification.threshold)} · method {verification.method}
              </p>
            </div>
            <Warnings messages={verification.warnings} />
            <Inspector answer={input.answer} claims={verification.claims} sources={sourcesOf(input.context)} />
          </div>
        )}
      </RequestView>
    </div>
  );
}

function summaryOf({ claims }: Verification): string {
  const unbacked = claims.filter(({ verdict }) => verdict !== 'supported').length;
  if (claims.length === 0) return 'Nothing to check';
  return unbacked > 0 ? `${unbacked} of ${counted(claims.length, 'claim')} not backed` : 'Every claim is backed';
}
