import { products } from '../math/products.ts';
import { type Random, randomNormal } from '../math/random.ts';
import { cosine } from '../math/vectors.ts';

/** Embedding one text twice, in different batches, differs by less than this. */
const MIN_COSINE = 0.999999;
/** The distance at that cosine, times four standard deviations of its length along a random normal vector. */
const TOLERANCE = 4 * Math.sqrt(2 * (1 - MIN_COSINE));
const PROJECTIONS = 4;

/**
 * The sets of unit vectors that are the same but for rounding, as positions, largest set first. Duplicates lie close
 * along any direction, so after sorting along a random one only near neighbours need comparing.
 */
export function findDuplicateVectors(vectors: readonly Float32Array[], random: Random): number[][] {
  const directions = Array.from({ length: PROJECTIONS }, () => vectors[0]!.map(() => randomNormal(random)));
  const projections = products(directions, vectors);
  const key = projections[0]!;
  const areSame = (a: number, b: number): boolean =>
    projections.every((along) => Math.abs(along[a]! - along[b]!) <= TOLERANCE) &&
    cosine(vectors[a]!, vectors[b]!) >= MIN_COSINE;

  const sets: number[][] = [];
  let oldest = 0;
  for (const position of [...vectors.keys()].sort((a, b) => key[a]! - key[b]!)) {
    while (oldest < sets.length && key[position]! - key[sets[oldest]![0]!]! > TOLERANCE) oldest++;
    let set = oldest;
    while (set < sets.length && !areSame(position, sets[set]![0]!)) set++;
    if (set === sets.length) sets.push([]);
    sets[set]!.push(position);
  }
  return sets
    .filter((set) => set.length > 1)
    .map((set) => set.sort((a, b) => a - b))
    .sort((a, b) => b.length - a.length || a[0]! - b[0]!);
}
