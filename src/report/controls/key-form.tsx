import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { Connection } from './connection.ts';
import { Failure, useRequest } from './request.tsx';

/** Stays until the server has taken a key. */
export function KeyForm({ connection }: { connection: Connection }): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  const [state, send] = useRequest<void>();
  useEffect(() => {
    if (state.phase === 'loading') return;
    input.current!.focus();
    input.current!.select();
  }, [state.phase]);

  const submit = (event: Event): void => {
    event.preventDefault();
    send((signal) => connection.unlock(input.current!.value.trim(), signal));
  };
  return (
    <form class="card" onSubmit={submit}>
      <div>
        <label for="key">Key</label>
        <p class="meta">This server needs its GROUNDWIRE_API_KEY. The page forgets it when you leave.</p>
      </div>
      <div class="line">
        <input
          id="key"
          ref={input}
          type="password"
          autocomplete="off"
          required
          pattern="\s*[!-~]+\s*"
          title="Printable ASCII, with no spaces"
        />
        <button type="submit" class="primary">
          Use key
        </button>
      </div>
      {state.phase === 'failed' && <Failure message={state.message} />}
    </form>
  );
}
