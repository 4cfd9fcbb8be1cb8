import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { counted } from '../../text/format.ts';
import type { ClaimResult } from '../../verify/result.ts';
import { ClaimBesideEvidence, MarkedAnswer, type Source } from '../components/claims.tsx';
import { Passage } from '../components/passages.tsx';

interface Props {
  readonly answer: string;
  readonly claims: readonly ClaimResult[];
  readonly sources: readonly (Source & { readonly detail?: string })[];
}

/** An answer whose claims can be chosen, above its sources with the chosen claim's evidence highlighted. */
export function Inspector({ answer, claims, sources }: Props): JSX.Element {
  const [chosen, choose] = useState(() => claims.toSorted((a, b) => b.risk - a.risk)[0]);
  const list = useRef<HTMLElement>(null);

  // Scrolls the list alone, so that the claim stays where it is.
  useEffect(() => {
    const mark = chosen && list.current?.querySelector('mark');
    if (mark && list.current) {
      const below = mark.getBoundingClientRect().top - list.current.getBoundingClientRect().top;
      list.current.scrollTop += below - list.current.clientHeight / 3;
    }
  }, [chosen]);

  return (
    <>
      <div class="inspected">
        {answer && <MarkedAnswer answer={answer} claims={claims} choice={{ chosen, choose }} />}
        {claims.length > 1 && <p class="meta">Choose a claim to see its evidence.</p>}
        {chosen && (
          <div class="ruling" aria-live="polite">
            <ClaimBesideEvidence claim={chosen} sources={sources} />
          </div>
        )}
      </div>
      {sources.length > 0 && <h3>{counted(sources.length, 'source')}</h3>}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it. */}
      <section class="sources" aria-label="Sources" tabIndex={0} ref={list}>
        {sources.map((source, index) => (
          <Passage
            key={index}
            source={source}
            detail={source.detail}
            highlights={chosen?.evidence.filter(({ passage }) => passage === index)}
          />
        ))}
      </section>
    </>
  );
}
