import { LRUCache } from 'lru-cache';
import type { CallOptions } from '../core/call.ts';

type Batched<Pair, Result> = (pairs: readonly Pair[], options?: CallOptions) => Promise<Result[]>;

/** Enough for the longest answers being streamed, at a few megabytes. */
const PAIRS_KEPT = 2048;
/** Longer pairs are CGS's, which hold a whole context and are not asked twice. */
const MAX_PAIR_LENGTH = 2500;

/** A streamed answer is verified again as it grows. With this, only its new claims reach the model. */
export function withCache<Pair, Result extends object>(model: Batched<Pair, Result>): Batched<Pair, Result> {
  const recent = new LRUCache<string, Result>({ max: PAIRS_KEPT });
  return async (pairs, options) => {
    const keys = pairs.map((pair) => JSON.stringify(pair));
    const known = keys.map((key) => recent.get(key));
    const unknown = pairs.filter((_, index) => !known[index]);
    const fresh = await model(unknown, options);
    let used = 0;
    return keys.map((key, index) => {
      const result = known[index] ?? fresh[used++]!;
      if (key.length <= MAX_PAIR_LENGTH) recent.set(key, result);
      return result;
    });
  };
}
