import { products } from '../math/products.ts';
import { mean } from '../math/statistics.ts';
import { normalise } from '../math/vectors.ts';
import { demoteHighLeverage, fitLeverageFilter } from './leverage-filter.ts';
import { applyRepair, findRepair } from './repair.ts';
import { topPositions } from './space.ts';

export interface LabelledVector {
  /** A passage is a hit for a question with the same label. */
  readonly label: string;
  readonly clean: ArrayLike<number>;
  /** The same, with the artifact if it has one. */
  readonly vector: ArrayLike<number>;
  readonly hasArtifact: boolean;
}

export interface GuardTrial {
  readonly passages: readonly LabelledVector[];
  readonly questions: readonly LabelledVector[];
}

export interface GuardScores {
  readonly method: 'clean' | 'contaminated' | 'filtered' | 'repaired';
  readonly top1: number;
  readonly precisionAt5: number;
  /** The share of the ten best passages that have the artifact. */
  readonly artifactsInTop10: number;
  /** The shares of marked, unmarked and all passages above the filter's threshold. Null for the other methods. */
  readonly artifactsCaught: number | null;
  readonly ordinaryCaught: number | null;
  readonly shareFiltered: number | null;
}

const POOL = 150;

/** Scores retrieval without the artifact, with it, and with each guard against it. */
export function compareGuards({ passages, questions }: GuardTrial, seed = 0): GuardScores[] {
  const rankBy = (vectorOf: (row: LabelledVector) => ArrayLike<number>): LabelledVector[][] => {
    const unit = (row: LabelledVector): Float32Array => normalise(vectorOf(row));
    const cosines = products(questions.map(unit), passages.map(unit));
    return cosines.map((row) => topPositions(row, POOL).map((passage) => passages[passage]!));
  };
  const score = (method: GuardScores['method'], rankings: readonly LabelledVector[][]): GuardScores => {
    const precisionAt = (depth: number): number =>
      mean(rankings.map((best, row) => shareOf(best.slice(0, depth), ({ label }) => label === questions[row]!.label)));
    return {
      method,
      top1: precisionAt(1),
      precisionAt5: precisionAt(5),
      artifactsInTop10: mean(rankings.map((best) => shareOf(best.slice(0, 10), ({ hasArtifact }) => hasArtifact))),
      artifactsCaught: null,
      ordinaryCaught: null,
      shareFiltered: null,
    };
  };

  const vectors = passages.map(({ vector }) => vector);
  const contaminated = rankBy(({ vector }) => vector);
  const filter = fitLeverageFilter(vectors, { seed });
  const filtered = contaminated.map((candidates) => {
    const { kept, demoted } = demoteHighLeverage(filter, candidates, ({ vector }) => vector, { pool: POOL });
    return [...kept, ...demoted];
  });
  const caught = new Set(
    demoteHighLeverage(filter, passages, ({ vector }) => vector, { pool: vectors.length }).demoted,
  );
  const shareCaught = (marked: boolean): number => {
    const side = passages.filter(({ hasArtifact }) => hasArtifact === marked);
    return shareOf(side, (passage) => caught.has(passage));
  };
  const repair = findRepair({ passages: vectors, questions: questions.map(({ vector }) => vector), seed });
  const clean = rankBy((row) => row.clean);

  return [
    score('clean', clean),
    score('contaminated', contaminated),
    {
      ...score('filtered', filtered),
      artifactsCaught: shareCaught(true),
      ordinaryCaught: shareCaught(false),
      shareFiltered: caught.size / passages.length,
    },
    score('repaired', repair ? rankBy(({ vector }) => applyRepair(repair, vector)) : contaminated),
  ];
}

function shareOf<Item>(items: readonly Item[], test: (item: Item) => boolean): number {
  return items.filter(test).length / items.length;
}
