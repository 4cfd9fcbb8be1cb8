// Fits the answerability model's thresholds to the tuning side's questions, and writes them.
import { writeFileSync } from 'node:fs';
import { indexOf } from '../../bench/support/retrieval.ts';
import { printTable } from '../../bench/support/table.ts';
import { mean, quantile } from '../../src/math/statistics.ts';
import { writtenItems } from '../prepare/examples.ts';

/** The shares of answerable questions that may be refused. These are written to be hard, so fewer real ones are. */
const REFUSED = { threshold: 0.1, strictThreshold: 0.3 };

const items = writtenItems('tuning');
await using index = await indexOf(
  items.flatMap(({ id, passages }) =>
    passages.map((passage, at) => ({ id: `${id}-${at}`, ...passage, metadata: { item: id } })),
  ),
);
const probabilities = { answerable: [] as number[], unanswerable: [] as number[] };
for (const { id, questions } of items) {
  for (const { text, answeredBy } of questions) {
    // Another item's passages may well answer the question, and its label says nothing of those.
    const { answerProbability } = await index.search(text, { where: { item: id }, gate: 'off', answerability: 0 });
    if (answerProbability === null) continue;
    probabilities[answeredBy.length > 0 ? 'answerable' : 'unanswerable'].push(answerProbability);
  }
}

const fitted = Object.entries(REFUSED).map(
  ([name, share]) => [name, Number(quantile(probabilities.answerable, share).toFixed(3))] as const,
);
printTable(
  `${probabilities.answerable.length} answerable and ${probabilities.unanswerable.length} unanswerable questions`,
  fitted.map(([name, threshold]) => ({
    name,
    threshold,
    'unanswerable passed': mean(probabilities.unanswerable.map((probability) => Number(probability >= threshold))),
  })),
);
const target = new URL('../../src/gate/answerability.json', import.meta.url);
writeFileSync(target, `${JSON.stringify(Object.fromEntries(fitted), null, 2)}\n`);
