import { addScaled, products } from './products.ts';
import { dot } from './vectors.ts';

/** Merging keeps a similarity for each pair, which at this many takes 72 MB. */
const MOST_MERGED = 3000;

/**
 * Groups unit vectors, as positions, by average linkage: two groups merge while the mean cosine between their members
 * is at least `least`. Only the first `mostMerged` start groups. Each later one joins the nearest by the same rule, or
 * stands alone.
 */
export function clusters(vectors: readonly Float32Array[], least: number, mostMerged = MOST_MERGED): number[][] {
  const groups = merge(vectors.slice(0, mostMerged), least);
  // The mean cosine with a group's members is the product with their mean.
  const centres = groups.map((group) => {
    const centre = new Float64Array(vectors[0]!.length);
    for (const member of group) addScaled(centre, 1 / group.length, vectors[member]!);
    return centre;
  });
  for (let position = mostMerged; position < vectors.length; position++) {
    const cosines = centres.map((centre) => dot(centre, vectors[position]!));
    const best = Math.max(...cosines);
    if (best >= least) groups[cosines.indexOf(best)]!.push(position);
    else groups.push([position]);
  }
  return groups;
}

/** By the nearest-neighbour chain, which follows nearest neighbours until two are each other's, in quadratic time. */
function merge(vectors: readonly Float32Array[], least: number): number[][] {
  const similarity = products(vectors, vectors);
  const open = new Map(vectors.map((_, position) => [position, [position]]));
  const closed: number[][] = [];
  const chain: number[] = [];
  while (open.size > 0) {
    const last = chain.pop() ?? open.keys().next().value!;
    const row = similarity[last]!;
    // A tie goes to the one before, so that the chain can't go round.
    let nearest = chain.at(-1);
    for (const other of open.keys()) {
      if (other !== last && (nearest === undefined || row[other]! > row[nearest]!)) nearest = other;
    }
    const members = open.get(last)!;
    if (nearest === undefined || row[nearest]! < least) {
      closed.push(members);
      open.delete(last);
    } else if (nearest === chain.at(-1)) {
      const others = open.get(chain.pop()!)!;
      const share = members.length / (members.length + others.length);
      open.delete(nearest);
      for (const other of open.keys()) {
        row[other] = share * row[other]! + (1 - share) * similarity[nearest]![other]!;
        similarity[other]![last] = row[other]!;
      }
      members.push(...others);
    } else chain.push(last, nearest);
  }
  return closed;
}
