import type { Entailer, Entailment } from '../core/models.ts';

/** Enough for the longest answers being streamed, at a few megabytes. */
const PAIRS_KEPT = 2048;
/** Longer pairs are CGS's, which hold a whole context and are not asked twice. */
const MAX_PAIR_LENGTH = 2500;

/** A streamed answer is verified again as it grows. With this, only its new claims reach the model. */
export function withCache(entailer: Entailer): Entailer {
  const recent = new Map<string, Entailment>();
  return {
    id: entailer.id,
    async entail(pairs, options) {
      const keys = pairs.map(({ premise, hypothesis }) => JSON.stringify([premise, hypothesis]));
      const known = keys.map((key) => recent.get(key));
      const fresh = await entailer.entail(
        pairs.filter((_, index) => !known[index]),
        options,
      );
      let used = 0;
      return keys.map((key, index) => {
        const result = known[index] ?? fresh[used++]!;
        recent.delete(key);
        if (key.length <= MAX_PAIR_LENGTH) recent.set(key, result);
        if (recent.size > PAIRS_KEPT) recent.delete(recent.keys().next().value!);
        return result;
      });
    },
  };
}
