export interface Scored {
  readonly index: number;
  readonly score: number;
}

/** The `count` highest scores, best first; ties keep their order. Meant for a small `count`. */
export function top(scores: ArrayLike<number>, count: number, allowed?: Uint8Array): Scored[] {
  const best: Scored[] = [];
  let lowest = Number.NEGATIVE_INFINITY;
  for (let index = 0; index < scores.length; index++) {
    const score = scores[index]!;
    if (score <= lowest || allowed?.[index] === 0) continue;
    best.splice(best.findLastIndex((other) => other.score >= score) + 1, 0, { index, score });
    if (best.length > count) best.pop();
    if (best.length === count) lowest = best.at(-1)?.score ?? lowest;
  }
  return best;
}
