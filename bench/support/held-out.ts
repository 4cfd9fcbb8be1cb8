// The one split of the grounding sets. Nothing on its scoring side is trained, fitted or tuned on.
import { createHash } from 'node:crypto';
import { sample, seededRandom } from '../../src/math/random.ts';
import { readShared } from './data.ts';
import { allRows, type GroundingRow } from './grounding.ts';

export type Side = 'training' | 'tuning' | 'scoring';

/** No row of these is trained or tuned on, so they show what the checker makes of a new kind of text. */
export const UNSEEN_SETS: readonly string[] = ['q2', 'wice'];
export const SUPPORT_SITES = ['helpcentre', 'guidebook'] as const;

export interface SupportAnswer extends Omit<GroundingRow, 'context'> {
  readonly context: readonly { readonly id: string; readonly text: string }[];
}

/** A quarter of the groups score, and a tenth tune. */
export function sideOf(group: string): Side {
  const place = createHash('sha256').update(String(group)).digest().readUInt32BE() % 20;
  return place < 5 ? 'scoring' : place < 7 ? 'tuning' : 'training';
}

/** A seeded sample, since the models would take hours over every row. */
export function scoringRows(set: string): GroundingRow[] {
  const rows = allRows(set).filter(({ group }) => UNSEEN_SETS.includes(set) || sideOf(group) === 'scoring');
  return sample(rows, Math.min(rows.length, set === 'ragtruth' ? 200 : 150), seededRandom(1));
}

export function supportAnswers(): SupportAnswer[] {
  return SUPPORT_SITES.flatMap((site) => readShared<SupportAnswer>(`data/support/${site}/answers.jsonl`));
}
