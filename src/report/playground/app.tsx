import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { Brand } from '../components/brand.tsx';
import { useConnection } from '../controls/connection.ts';
import { KeyForm } from '../controls/key-form.tsx';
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
  const { connection, isLocked } = useConnection('playground', needsKey);
  const api = createApi(connection, collection);
  // The focus went with the key's form.
  useEffect(() => {
    if (needsKey) document.querySelector<HTMLElement>('main > div:not([hidden]) :is(input, textarea)')?.focus();
  }, [isLocked]);
  return (
    <>
      <header class="masthead">
        <h1>
          <Brand />
        </h1>
        {hasSource && !isLocked && (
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
        {isLocked && <KeyForm connection={connection} />}
        {hasSource && (
          <div hidden={isLocked || mode !== 'ask'}>
            <AskPanel api={api} collection={collection} />
          </div>
        )}
        <div hidden={isLocked || mode !== 'verify'}>
          <VerifyPanel api={api} hasSource={hasSource} />
        </div>
      </main>
    </>
  );
}
