import type { JSX } from 'preact';
import { RATE_NAMES } from '../../evaluate/review/error-rates.ts';
import type { ReviewSummary } from '../../evaluate/review/review.ts';
import { counted, percent } from '../../text/format.ts';
import { Estimated } from '../components/figures.tsx';
import { Table, Warnings } from '../components/layout.tsx';

export function RatesCard({ review }: { review: ReviewSummary }): JSX.Element {
  const { flagged, passed, unsure, rates, warnings } = review;
  return (
    <section class="card" aria-label="Error rates">
      <h2>Error rates</h2>
      <Table
        header={['In all the traffic', 'With 95% intervals']}
        rows={RATE_NAMES.map(([key, name]) => [name, <Estimated key={key} estimate={rates[key]} format={percent} />])}
      />
      <Table
        header={['Answers', 'In the log', 'Labelled', 'Unsupported']}
        rows={Object.entries({ Flagged: flagged, Passed: passed }).map(([name, { total, labelled, unsupported }]) => [
          name,
          ...[total, labelled, unsupported].map((count) => count.toLocaleString('en-US')),
        ])}
      />
      <p class="meta">
        Flagged and passed answers are drawn at random, by turns, and each kind counts by its share of the log.
        {unsure > 0 && ` No figure counts the ${counted(unsure, 'answer')} marked “not sure”.`}
      </p>
      <Warnings messages={warnings} />
    </section>
  );
}
