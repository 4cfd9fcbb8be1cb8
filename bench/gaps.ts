// How well `gaps` groups questions whose intent is known. CLINC's are on many subjects, and Banking77's on one.
import { SIMILARITY } from '../src/evaluate/find-gaps.ts';
import { clusters } from '../src/math/clusters.ts';
import { sample, seededRandom } from '../src/math/random.ts';
import { mean } from '../src/math/statistics.ts';
import { normalise } from '../src/math/vectors.ts';
import { createEmbedder } from '../src/models/embedder.ts';
import { createHashingEmbedder } from '../src/models/hashing-embedder.ts';
import { cachedEmbedder } from './support/cached-models.ts';
import { readShared } from './support/data.ts';

interface Question {
  readonly id: string;
  readonly text: string;
}

const INTENTS = 40;
const intentOf = ({ id }: Question): string => id.split('/')[0]!;

/** Like traffic, a few intents are asked often and most rarely: 30 times, then 30 / rank^0.7. */
function trafficOf(name: string): Question[] {
  const random = seededRandom(0);
  const all = readShared<Question>(`data/questions/${name}.jsonl`);
  return sample([...new Set(all.map(intentOf))], INTENTS, random).flatMap((intent, place) =>
    sample(
      all.filter((question) => intentOf(question) === intent),
      Math.round(30 / (place + 1) ** 0.7),
      random,
    ),
  );
}

/** B-cubed: for each question, the share of its group with its intent, and the share of its intent in its group. */
function score(groups: readonly Question[][]): Record<string, string | number> {
  const all = groups.flat();
  const alike = (among: readonly Question[], one: Question): number =>
    among.filter((other) => intentOf(other) === intentOf(one)).length;
  const precision = mean(groups.flatMap((group) => group.map((one) => alike(group, one) / group.length)));
  const recall = mean(groups.flatMap((group) => group.map((one) => alike(group, one) / alike(all, one))));
  const f1 = (2 * precision * recall) / (precision + recall);
  return { groups: groups.length, precision: precision.toFixed(2), recall: recall.toFixed(2), f1: f1.toFixed(2) };
}

for (const name of ['clinc-tasks', 'banking77']) {
  const questions = trafficOf(name);
  const texts = questions.map(({ text }) => text);
  const rows = [];
  for (const [embedder, model] of Object.entries({
    default: cachedEmbedder(createEmbedder()),
    hashing: createHashingEmbedder(),
  })) {
    const vectors = (await model.embed(texts, { kind: 'question' })).map(normalise);
    for (const similarity of [0.1, 0.2, 0.3, 0.35, 0.4, 0.45, 0.5, 0.55, 0.6, 0.7]) {
      const groups = clusters(vectors, similarity).map((group) => group.map((member) => questions[member]!));
      rows.push({ embedder, similarity, ...score(groups) });
    }
  }
  console.log(`${name}: ${questions.length} questions of ${INTENTS} intents. The default similarity is ${SIMILARITY}.`);
  console.table(rows);
}
