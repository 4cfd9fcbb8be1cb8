import { sample, seededRandom } from '../../src/math/random.ts';
import { readShared } from './data.ts';

export interface GroundingRow {
  readonly id: string;
  readonly question: string;
  readonly context: string;
  readonly answer: string;
  readonly label: 0 | 1;
  readonly group: string;
  /** Unsupported ranges of the answer, in code points. */
  readonly spans?: readonly (readonly [number, number])[];
}

/** Weights are fitted on these alone: the other sets have shortcuts that don't carry over. */
export const FITTING_SETS = ['ragtruth', 'summedits', 'q2', 'begin', 'expertqa', 'wice'] as const;
export const OTHER_SETS = ['halueval-qa', 'truthfulqa', 'pubmedqa-swapped'] as const;

/** How many rows of each set the models read. The rest would take hours on two cores. */
const SAMPLE_SIZES: Readonly<Record<string, number>> = {
  ragtruth: 420,
  summedits: 500,
  q2: 1088,
  begin: 600,
  expertqa: 450,
  wice: 349,
  'halueval-qa': 200,
  truthfulqa: 500,
  'pubmedqa-swapped': 80,
};

export function allRows(set: string): GroundingRow[] {
  return readShared<GroundingRow>(`data/grounding/${set}.jsonl`);
}

export function sampledRows(set: string): GroundingRow[] {
  return sample(allRows(set), SAMPLE_SIZES[set]!, seededRandom(1));
}
