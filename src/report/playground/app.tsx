import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Brand } from '../components/brand.tsx';
import { createApi } from './api.ts';
import { AskPanel } from './ask-panel.tsx';
import { VerifyPanel } from './verify-panel.tsx';

interface Props {
  readonly hasSource: boolean;
  readonly needsKey: boolean;
  readonly collection: string | undefined;
}

const MODES = { ask: 'Ask a question', verify: 'Check an answer' } as const;

export function App({ hasSource, needsKey, collection }: Props): JSX.Element {
  const [mode, setMode] = useState<string>(hasSource ? 'ask' : 'verify');
  // The key lives in this page's memory and nowhere else.
  const [access, setAccess] = useState<{ key?: string; wrong?: boolean }>({});
  const api = createApi(access.key, collection, () => setAccess({ wrong: access.key !== undefined }));
  return (
    <>
      <header class="masthead">
        <h1>
          <Brand />
        </h1>
        {hasSource && (
          <nav class="modes" aria-label="Mode">
            {Object.entries(MODES).map(([name, title]) => (
              <button key={name} type="button" aria-pressed={name === mode} onClick={() => setMode(name)}>
                {title}
              </button>
            ))}
          </nav>
        )}
      </header>
      <main>
        {needsKey && access.key === undefined && <KeyForm wrong={access.wrong} onKey={(key) => setAccess({ key })} />}
        {hasSource && (
          <div hidden={mode !== 'ask'}>
            <AskPanel api={api} collection={collection} />
          </div>
        )}
        <div hidden={mode !== 'verify'}>
          <VerifyPanel api={api} hasSource={hasSource} />
        </div>
      </main>
    </>
  );
}

function KeyForm({ wrong, onKey }: { wrong?: boolean; onKey(key: string): void }): JSX.Element {
  const [key, setKey] = useState('');
  const submit = (event: Event): void => {
    event.preventDefault();
    onKey(key.trim());
    // This form is about to go, and the focus would go with it.
    document.querySelector<HTMLElement>('main > div:not([hidden]) :is(input, textarea)')?.focus();
  };
  return (
    <form class="card key" onSubmit={submit}>
      <div>
        <label for="key">Key</label>
        <p class="meta">This server needs its GROUNDWIRE_API_KEY. The page forgets it when you leave.</p>
      </div>
      <div class="line">
        <input
          id="key"
          type="password"
          autocomplete="off"
          required
          pattern="\s*[!-~]+\s*"
          title="Printable ASCII, with no spaces"
          value={key}
          onInput={(event) => setKey(event.currentTarget.value)}
        />
        <button type="submit" class="primary">
          Use key
        </button>
      </div>
      {wrong && <p class="notice bad">The server refused that key.</p>}
    </form>
  );
}
