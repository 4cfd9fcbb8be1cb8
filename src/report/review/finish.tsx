import type { JSX } from 'preact';
import type { ReviewState } from '../../evaluate/review/review.ts';
import { counted } from '../../text/format.ts';
import type { VerifierCalibration } from '../../verify/verify.ts';
import { decimal, MetricsTable } from '../components/figures.tsx';
import { Warnings } from '../components/layout.tsx';
import type { Connection } from '../controls/connection.ts';
import { RequestView, useRequest } from '../controls/request.tsx';

type Saved = VerifierCalibration & { readonly path: string };

export function Finish({ connection, review }: { connection: Connection; review: ReviewState }): JSX.Element {
  const [state, send, cancel] = useRequest<Saved & { readonly of: ReviewState }>();
  const finish = (): void =>
    send(async (signal) => ({ ...(await connection.post<Saved>('/review/finish', {}, signal)), of: review }));
  return (
    <section class="card" aria-label="Calibration">
      <h2>Calibration</h2>
      <p class="meta">{review.obstacle ?? 'Fits the verifier to your labels. You can label more, and do it again.'}</p>
      <button type="button" class="primary" disabled={review.obstacle !== null} onClick={finish}>
        Calibrate and save
      </button>
      {state.phase !== 'empty' && (
        <RequestView
          state={state}
          empty={null}
          loading="Checking the labelled answers again…"
          summary={({ path }) => `Saved in ${path}`}
          staleness={({ of }) => of !== review && 'Out of date: the labels have changed since.'}
          onCancel={cancel}
        >
          {({ path, rows, config, before, after, warnings }) => (
            <div class="side">
              <p class="notice good">
                Fitted to {counted(rows, 'label')}, with a threshold of {decimal(config.threshold)}. Use it with{' '}
                <code>--config {path}</code>
              </p>
              <Warnings messages={warnings} />
              <MetricsTable
                columns={[
                  ['Before', before],
                  ['After, cross-validated', after],
                ]}
              />
            </div>
          )}
        </RequestView>
      )}
    </section>
  );
}
