// Do help pages truly answer the bank's support-like questions, and what would leaving those out of the null change?
// The corpora are the made-up pages of training/data. The model was trained on their questions, but not on the bank's.
import { collectionOf } from '../src/collection/open-index.ts';
import { calibrateIndex } from '../src/collection/search/calibrate-index.ts';
import { resolveScope } from '../src/collection/search/guard.ts';
import { embedQuestions } from '../src/collection/search/questions.ts';
import { findCandidates, GATE_DEPTH } from '../src/collection/search/retrieve.ts';
import { BANK } from '../src/gate/fit.ts';
import { fitNull, type NullDistribution, significanceOf } from '../src/gate/null-distribution.ts';
import { scoreTrials } from '../src/gate/score.ts';
import { DEFAULT_SIGMA, passes } from '../src/gate/sigma.ts';
import { DEFAULT_THRESHOLD, STRICT_THRESHOLD } from '../src/gate/veto.ts';
import { mean } from '../src/math/statistics.ts';
import { top } from '../src/math/top.ts';
import { writtenItems } from '../training/prepare/examples.ts';
import { indexOf, offTopicQuestions, some } from './support/retrieval.ts';
import { printTable } from './support/table.ts';

/** About the top 4% of the null, to which its tail is fitted. */
const TOP = 40;
const offTopic = offTopicQuestions(100).map(({ text }) => text);
const rows = [];

for (const name of process.argv.length > 2 ? process.argv.slice(2) : ['saas', 'consumer', 'handbook']) {
  const items = [...writtenItems('training'), ...writtenItems('tuning')].filter(({ id }) => id.startsWith(name));
  const documents = items.flatMap(({ id, passages }) =>
    passages.map((passage, at) => ({ ...passage, id: `${id} ${at}` })),
  );
  const answered = items.flatMap(({ questions }) => questions.filter(({ answeredBy }) => answeredBy.length > 0));
  await using index = await indexOf(documents);
  const collection = collectionOf(index);
  const { calibration } = await calibrateIndex(collection, {});
  const scope = await resolveScope(collection, {});
  const scoresOf = async (questions: readonly string[]): Promise<number[]> => {
    const trials = await findCandidates(scope, await embedQuestions(collection, questions, {}), GATE_DEPTH, {});
    return scoreTrials(calibration, trials, collection.reranker, {});
  };
  const bank = await scoresOf(BANK);
  const probabilities = new Map<number, number>();
  for (const { index: row } of top(bank, TOP)) {
    const { answerProbability } = await index.search(BANK[row]!, { sigma: 1, answerability: 0 });
    probabilities.set(row, answerProbability ?? 0);
  }
  const own = await scoresOf(some(answered, 200).map(({ text }) => text));
  const strangers = await scoresOf(offTopic);
  const passedBoth = async (noise: NullDistribution): Promise<number> => {
    let count = 0;
    for (const [row, text] of offTopic.entries()) {
      if (passed([strangers[row]!], noise)) count += Number((await index.search(text, { sigma: 0 })).hasEvidence);
    }
    return count / offTopic.length;
  };
  const passed = (scores: readonly number[], noise: NullDistribution): number =>
    mean(scores.map((score) => Number(passes(significanceOf(noise, score).zScore, DEFAULT_SIGMA))));
  for (const threshold of [null, STRICT_THRESHOLD, DEFAULT_THRESHOLD]) {
    const kept = bank.filter((_, row) => threshold === null || (probabilities.get(row) ?? 0) < threshold);
    const noise = fitNull(kept, { tailRank: calibration.tailRank, caution: calibration.caution });
    rows.push({
      corpus: name,
      passages: (await index.count()).passages,
      'answered from': String(threshold ?? 'never'),
      [`left out of the top ${TOP}`]: bank.length - kept.length,
      'answerable, of 200': passed(own, noise),
      [`off-topic, of ${offTopic.length}`]: passed(strangers, noise),
      'those, after the veto': await passedBoth(noise),
    });
  }
}
printTable('Share whose p-value passes 2σ', rows);
