import type { JSX } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Label } from '../../evaluate/review/label-file.ts';
import type { ReviewState } from '../../evaluate/review/review.ts';
import { Brand } from '../components/brand.tsx';
import { useConnection } from '../controls/connection.ts';
import { KeyForm } from '../controls/key-form.tsx';
import { Failure, useRequest } from '../controls/request.tsx';
import { AnswerCard } from './answer-card.tsx';
import { Choices } from './choices.tsx';
import { Finish } from './finish.tsx';
import { RatesCard } from './rates-card.tsx';

export function App({ needsKey }: { needsKey: boolean }): JSX.Element {
  const { connection, isLocked } = useConnection('review', needsKey);
  const [review, setReview] = useState<ReviewState>();
  const [request, send] = useRequest<void>();
  // A key pressed before the next answer is on the screen must label nothing.
  const isBusy = useRef(false);
  useLayoutEffect(() => {
    isBusy.current = request.phase === 'loading';
  }, [request]);

  function update(path: string, body: object): void {
    if (isBusy.current) return;
    isBusy.current = true;
    send(async (signal) => {
      setReview(await connection.post<ReviewState>(path, body, signal));
      scrollTo(0, 0);
    });
  }
  useEffect(() => {
    if (!isLocked && !review) update('/review/state', {});
  }, [isLocked]);

  const give = (key: string, label: Label | null): void => update('/review/label', { key, label });
  const { next, last } = review ?? {};
  const failure = request.phase === 'failed' && <Failure message={request.message} />;
  return (
    <>
      <header class="masthead">
        <h1>
          <Brand />
        </h1>
        <p class="meta" role="status">
          {review && `${review.flagged.labelled + review.passed.labelled} labelled and saved`}
        </p>
      </header>
      <main>
        {isLocked && <KeyForm connection={connection} />}
        {!review && failure}
        {review && !isLocked && (
          <div class="split review">
            <div class="card" aria-busy={request.phase === 'loading'}>
              {next ? <AnswerCard key={next.key} row={next} /> : <h2>Every answer in the log has had its turn.</h2>}
              <div class="actions side">
                {failure}
                <Choices
                  onLabel={next ? (label) => give(next.key, label) : undefined}
                  onUndo={last ? () => give(last, null) : undefined}
                />
              </div>
            </div>
            <div class="side">
              <RatesCard review={review} />
              <Finish connection={connection} review={review} />
            </div>
          </div>
        )}
      </main>
    </>
  );
}
