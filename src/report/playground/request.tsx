import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../core/errors.ts';

type Work<Result> = (signal: AbortSignal) => Promise<Result>;

export type RequestState<Result> =
  | { readonly phase: 'empty' | 'loading' }
  | { readonly phase: 'failed'; readonly message: string }
  | { readonly phase: 'done'; readonly result: Result };

/** One request at a time: a new one cancels the last, whose reply can then never show. */
export function useRequest<Result>(): [state: RequestState<Result>, send: (work: Work<Result>) => void] {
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
  return [state, send];
}

interface Props<Result> {
  readonly state: RequestState<Result>;
  readonly empty: ComponentChildren;
  readonly loading: string;
  /** What a screen reader announces when the result has come. */
  readonly summary: (result: Result) => string;
  readonly children: (result: Result) => ComponentChildren;
}

export function RequestView<Result>({ state, empty, loading, summary, children }: Props<Result>): JSX.Element {
  const view = useRef<HTMLDivElement>(null);
  // On a phone, the form can fill the screen.
  useEffect(() => {
    const isOutOfSight = state.phase !== 'empty' && view.current!.getBoundingClientRect().top > 0.7 * innerHeight;
    if (isOutOfSight) view.current!.scrollIntoView({ block: 'nearest' });
  }, [state.phase]);
  return (
    <div class="outcome" ref={view}>
      <p role="status" class={state.phase === 'loading' ? 'placeholder loading' : 'unseen'}>
        {state.phase === 'loading' && loading}
        {state.phase === 'done' && summary(state.result)}
      </p>
      {state.phase === 'empty' && <div class="placeholder">{empty}</div>}
      {state.phase === 'failed' && <Failure message={state.message} />}
      {state.phase === 'done' && children(state.result)}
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
