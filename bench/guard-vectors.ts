// The leverage filter and the repair on the input of robustcov's retrieval example: npx tsx bench/guard-vectors.ts
import { compareGuards, type GuardScores, type GuardTrial } from '../src/guard/compare-guards.ts';
import { randomDirection } from '../src/guard/synthetic.ts';
import { orthonormalise } from '../src/math/components.ts';
import { seededRandom } from '../src/math/random.ts';
import { dot } from '../src/math/vectors.ts';
import { readShared } from './support/data.ts';
import { printTable } from './support/table.ts';

interface Row {
  readonly role: 'reference' | 'query';
  readonly label: string;
  readonly artifact: boolean;
  /** The last coordinate is the artificial one. */
  readonly vector: number[];
}

const SEEDS = 20;
const MEASURES = {
  top1: 'Top-1',
  precisionAt5: 'Precision@5',
  artifactsInTop10: 'Artifacts in top 10',
  artifactsCaught: 'Artifacts caught',
  ordinaryCaught: 'Ordinary caught',
  shareFiltered: 'Share filtered',
} as const;

type Measure = keyof typeof MEASURES;

const PUBLISHED: Partial<Record<GuardScores['method'], Partial<Record<Measure, number>>>> = {
  clean: { top1: 0.824, precisionAt5: 0.757 },
  contaminated: { top1: 0.72, precisionAt5: 0.665, artifactsInTop10: 0.683 },
  filtered: { top1: 0.812, precisionAt5: 0.724, artifactsInTop10: 0, artifactsCaught: 1, ordinaryCaught: 0.111 },
};

const rows = readShared<Row>('data/newsgroups/vectors.jsonl');

function trialOf(transform: (vector: number[]) => number[]): GuardTrial {
  const withRole = (wanted: Row['role']): GuardTrial['passages'] =>
    rows
      .filter(({ role }) => role === wanted)
      .map(({ label, artifact, vector }) => ({
        label,
        hasArtifact: artifact,
        clean: vector.slice(0, -1),
        vector: transform(vector),
      }));
  return { passages: withRole('reference'), questions: withRole('query') };
}

function randomRotation(seed: number): (vector: number[]) => number[] {
  const random = seededRandom(seed);
  const { length } = rows[0]!.vector;
  const axes = orthonormalise(Array.from({ length }, () => randomDirection(random, length)));
  return (vector) => axes.map((axis) => dot(axis, vector));
}

function printRanges(title: string, runs: readonly GuardScores[][]): void {
  const cell = (row: number, method: GuardScores['method'], measure: Measure): string => {
    const values = runs.flatMap((run) => run[row]![measure] ?? []);
    if (values.length === 0) return '';
    const range = [...new Set([Math.min(...values).toFixed(3), Math.max(...values).toFixed(3)])].join(' to ');
    const published = PUBLISHED[method]?.[measure];
    return published === undefined ? range : `${range} (${published.toFixed(3)})`;
  };
  const table = runs[0]!.map(({ method }, row) => ({
    Method: method,
    ...Object.fromEntries(Object.entries(MEASURES).map(([key, name]) => [name, cell(row, method, key as Measure)])),
  }));
  printTable(`${title}; published figures in brackets`, table);
}

const asGiven = trialOf((vector) => vector);
const seeds = Array.from({ length: SEEDS }, (_, seed) => seed);
const runs = seeds.map((seed) => compareGuards(asGiven, seed));
printRanges('20 Newsgroups, the default seed', runs.slice(0, 1));
printRanges(`The range over ${SEEDS} seeds`, runs);
printRanges(
  `The range over ${SEEDS} seeds, each after its own random rotation`,
  seeds.map((seed) => compareGuards(trialOf(randomRotation(seed)), seed)),
);
