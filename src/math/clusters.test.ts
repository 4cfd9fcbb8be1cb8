import { expect, test } from 'vitest';
import { clusters } from './clusters.ts';
import { randomNormal, seededRandom } from './random.ts';
import { mean } from './statistics.ts';
import { dot, normalise } from './vectors.ts';

const tidy = (groups) => groups.map((group) => group.toSorted((a, b) => a - b)).sort((a, b) => a[0] - b[0]);

/** The definition: merge the closest two groups, until none are close enough. */
function byDefinition(vectors, least) {
  let groups = vectors.map((_, position) => [position]);
  for (;;) {
    const pairs = groups.flatMap((a, place) =>
      groups
        .slice(place + 1)
        .map((b) => ({ a, b, cosine: mean(a.flatMap((i) => b.map((j) => dot(vectors[i], vectors[j])))) })),
    );
    const [best] = pairs.sort((x, y) => y.cosine - x.cosine);
    if (!(best?.cosine >= least)) return groups;
    groups = [...groups.filter((group) => group !== best.a && group !== best.b), [...best.a, ...best.b]];
  }
}

test('gives the groups of average linkage', () => {
  const random = seededRandom(3);
  for (let size = 0; size < 30; size++) {
    const vectors = Array.from({ length: size }, () => normalise([1, 2, 3].map(() => randomNormal(random))));
    const least = random();
    expect(tidy(clusters(vectors, least))).toEqual(tidy(byDefinition(vectors, least)));
  }
});

test('ends on ties, and lets later vectors join a group or stand alone', () => {
  const [x, y, z] = [
    [1, 0, 0],
    [0, 1, 0],
    [0, 0, 1],
  ].map(normalise);
  expect(tidy(clusters([x, y, x, x, y, z, z], 0.5))).toEqual([
    [0, 2, 3],
    [1, 4],
    [5, 6],
  ]);
  expect(tidy(clusters([x, y, x, x, y, z, z], 0.5, 3))).toEqual([[0, 2, 3], [1, 4], [5], [6]]);
});
