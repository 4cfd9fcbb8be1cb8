import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../core/errors.ts';

type Work<Result> = (signal: AbortSignal) => Promise<Result>;

export type RequestState<Result> =
  | { readonly phase: 'empty' | 'loading' | 'cancelled' }
  | { readonly phase: 'failed'; readonly message: string }
  | { readonly phase: 'done'; readonly result: Result };

/** One request at a time: a new one cancels the last, whose reply can then never show. */
export function useRequest<Result>(): [
  state: RequestState<Result>,
  send: (work: Work<Result>) => void,
  cancel: () => void,
] {
  const [state, setState] = useState<RequestState<Result>>({ phase: 'empty' });
  const latest = useRef<AbortController>();
  useEffect(() => () => latest.current?.abort(), []);

  async function send(work: Work<Result>): Promise<void> {
    latest.current?.abort();
    latest.current = new AbortController();
    const { signal } = latest.current;
    setState({ phase: 'loading' });
    const outcome = await work(signal).then(
      (result) => ({ phase: 'done', result }) as const,
      (error: unknown) => ({ phase: 'failed', message: messageOf(error) }) as const,
    );
    if (!signal.aborted) setState(outcome);
  }
  function cancel(): void {
    latest.current?.abort();
    setState({ phase: 'cancelled' });
  }
  return [state, send, cancel];
}

interface Props<Result> {
  readonly state: RequestState<Result>;
  readonly empty: ComponentChildren;
  readonly loading: string;
  /** What a screen reader announces when the result has come. */
  readonly summary: (result: Result) => string;
  /** What to say of a result that is no longer for what the form holds. */
  readonly staleness: (result: Result) => string | false;
  readonly onCancel: () => void;
  readonly children: (result: Result) => ComponentChildren;
}

export function RequestView<Result>(props: Props<Result>): JSX.Element {
  const { state, empty, loading, summary, staleness, onCancel, children } = props;
  const stale = state.phase === 'done' && staleness(state.result);
  const view = useRef<HTMLDivElement>(null);
  // On a phone, the form can fill the screen.
  useEffect(() => {
    const isOutOfSight = state.phase !== 'empty' && view.current!.getBoundingClientRect().top > 0.4 * innerHeight;
    if (isOutOfSight) view.current!.scrollIntoView({ block: state.phase === 'done' ? 'start' : 'nearest' });
  }, [state.phase]);
  return (
    <div class="outcome" ref={view}>
      <div class={{ loading: 'placeholder loading', cancelled: 'placeholder' }[state.phase as string]}>
        <p role="status" class={state.phase === 'done' ? (stale ? 'notice doubt' : 'unseen') : undefined}>
          {state.phase === 'loading' && loading}
          {state.phase === 'cancelled' && 'Cancelled.'}
          {state.phase === 'done' && (stale || summary(state.result))}
        </p>
        {state.phase === 'loading' && (
          <button type="button" onClick={onCancel}>
            Cancel
          </button>
        )}
      </div>
      {state.phase === 'empty' && <div class="placeholder">{empty}</div>}
      {state.phase === 'failed' && <Failure message={state.message} />}
      {state.phase === 'done' && <div class={stale ? 'stale' : undefined}>{children(state.result)}</div>}
    </div>
  );
}

export function Failure({ message }: { message: string }): JSX.Element {
  return (
    <p role="alert" class="notice bad">
      <strong>That didn't work.</strong> {message}
    </p>
  );
}
