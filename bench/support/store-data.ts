// Large indexes for bench/store.ts, loaded straight into a store so that nothing is embedded.

import type { IndexSettings } from '../../src/collection/settings.ts';
import { DEFAULT_PASSAGES } from '../../src/documents/passages.ts';
import { randomDirection } from '../../src/guard/synthetic.ts';
import { type Random, randomIndex, seededRandom } from '../../src/math/random.ts';
import { normalise } from '../../src/math/vectors.ts';
import { openStore } from '../../src/store/open-store.ts';
import type { NewDocument } from '../../src/store/store.ts';

export interface Passage {
  readonly text: string;
  readonly vector: Float32Array;
}

export const DIMENSIONS = 384;
export const NO_MODEL = `hashing:${DIMENSIONS}`;

const PASSAGES_EACH = 10;
const PASSAGES_PER_PUT = 5000;

export async function timed<Result>(work: () => Promise<Result>): Promise<{ result: Result; seconds: number }> {
  const start = performance.now();
  const result = await work();
  return { result, seconds: (performance.now() - start) / 1000 };
}

/** A unit vector between the two, nearer the first. */
export function mixture(main: Float32Array, other: Float32Array, random: Random): Float32Array {
  const weight = 0.4 + 0.5 * random();
  const mixed = new Float32Array(main.length);
  for (let i = 0; i < mixed.length; i++) mixed[i] = main[i]! + weight * other[i]!;
  return normalise(mixed);
}

/** The passage at any position of an endless corpus. Its text is as long as a real one's, but quick to index. */
export function syntheticPassages(): (position: number) => Passage {
  const seeds = seededRandom(0);
  const topics = Array.from({ length: 4000 }, () => randomDirection(seeds, DIMENSIONS));
  return (position) => {
    const random = seededRandom(position + 1);
    const pick = (): Float32Array => topics[randomIndex(random, topics.length)]!;
    return { text: `passage ${position} `.padEnd(400, '.'), vector: mixture(pick(), pick(), random) };
  };
}

/** Stores the passages from `start` up to `end`. In a new index, a passage's id is its position plus one. */
export async function load(
  location: string,
  embedder: string,
  passageAt: (position: number) => Passage,
  [start, end]: readonly [number, number],
): Promise<void> {
  const store = await openStore(location, 'default');
  const recipe: IndexSettings = { ...DEFAULT_PASSAGES, embedder, dimensions: DIMENSIONS, removeBoilerplate: false };
  await store.shared.establish('recipe', recipe);
  for (let batch = start; batch < end; batch += PASSAGES_PER_PUT) {
    const documents: NewDocument[] = [];
    for (let first = batch; first < Math.min(end, batch + PASSAGES_PER_PUT); first += PASSAGES_EACH) {
      const passages = Array.from({ length: Math.min(PASSAGES_EACH, end - first) }, (_, n) => passageAt(first + n));
      documents.push(documentOf(String(first), passages));
    }
    await store.put(documents);
  }
  await store.close();
}

function documentOf(id: string, parts: readonly Passage[]): NewDocument {
  let end = 0;
  const passages = parts.map(({ text, vector }) => {
    end += text.length;
    return { start: end - text.length, end, searchText: text, vector };
  });
  return { id, text: parts.map(({ text }) => text).join(''), hash: id, origin: null, hasOwnVector: false, passages };
}
