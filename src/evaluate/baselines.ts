// Shortcuts that understand nothing, against which a verifier's figures are read.
import { auc, type Outcome } from '../math/metrics.ts';
import { mean } from '../math/statistics.ts';
import { keywordsOf } from '../text/words.ts';

const OVERLAP_THRESHOLD = 0.3;

/** The share of the answer's content words that the context lacks. */
export function byWordOverlap(answer: string, context: string): Omit<Outcome, 'label'> {
  const known = new Set(keywordsOf(context));
  const risk = mean(keywordsOf(answer).map((stem) => Number(!known.has(stem)))) || 0;
  return { risk, flagged: risk >= OVERLAP_THRESHOLD };
}

/** Each answer's rank by length, from 0 to 1. Either the long or the short half is flagged, whichever does better. */
export function byLength(rows: readonly { readonly answer: string; readonly label: 0 | 1 }[]): Outcome[] {
  const lengths = rows.map(({ answer }) => answer.trim().length);
  const sorted = lengths.toSorted((a, b) => a - b);
  // Later entries win, so these hold each length's last place from either end.
  const atMost = new Map(sorted.map((length, place) => [length, place + 1]));
  const atLeast = new Map(sorted.toReversed().map((length, place) => [length, place + 1]));
  const [long, short] = [1, -1].map((direction) =>
    lengths.map((length, row) => {
      const risk = 0.5 + (direction * (atMost.get(length)! - atLeast.get(length)!)) / (2 * rows.length);
      return { label: rows[row]!.label, risk, flagged: risk > 0.5 };
    }),
  );
  return auc(long!) >= 0.5 ? long! : short!;
}
