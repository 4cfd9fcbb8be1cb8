import { RATE_NAMES } from '../../evaluate/review/error-rates.ts';
import type { ReviewSummary } from '../../evaluate/review/review.ts';
import { counted, percent, table } from './format.ts';

export function renderReview({ flagged, passed, unsure, rates }: ReviewSummary): string {
  const strata = Object.entries({ Flagged: flagged, Passed: passed }).map(([name, stratum]) => [
    name,
    ...[stratum.total, stratum.labelled, stratum.unsupported].map((count) => count.toLocaleString('en-US')),
  ]);
  const figures = RATE_NAMES.map(([key, name]) => {
    const rate = rates[key];
    return [name, rate ? `${percent(rate.value)} (${percent(rate.low)} to ${percent(rate.high)})` : 'not known'];
  });
  return [
    table(['Answers', 'In the log', 'Labelled', 'Unsupported'], strata),
    table(['In all the traffic', 'With 95% intervals'], figures),
    ...(unsure > 0 ? [`No figure counts the ${counted(unsure, 'answer')} marked "not sure".`] : []),
  ].join('\n\n');
}
