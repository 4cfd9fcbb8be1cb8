import type { Encoding } from 'tokenizers';
import type { Marker, Marking } from '../core/marker.ts';
import { sum } from '../math/statistics.ts';
import { encodeAll, lazily, loadEncoder } from './encoder.ts';
import { recordOf } from './hub/catalog.ts';
import { spansInSecond } from './tokenizer.ts';

/** One of the catalogue's models with an adapter. It loads on first use. `task` labels its progress. */
export function createMarker(id: string, task: string, precision = recordOf(id)!.precisions[0]): Marker {
  const load = lazily((call) => loadEncoder(id, 'marks', call, precision));
  return {
    id,
    async mark(pairs, call) {
      if (pairs.length === 0) return [];
      return encodeAll(await load(call), pairs, { ...call, task }, (logits, encoding, index) =>
        markingOf(logits, encoding, pairs[index]![1]),
      );
    },
  };
}

/** Each token's row holds the classes' logits, which mean something only in the first row, then its own. */
function markingOf(logits: Float32Array, encoding: Encoding, second: string): Marking {
  const width = logits.length / encoding.getLength();
  const odds = Array.from(logits.subarray(0, width - 1), Math.exp);
  const tokens = spansInSecond(encoding, second).flatMap((span, token) =>
    span ? { ...span, logit: logits[(token + 1) * width - 1]! } : [],
  );
  return { probabilities: odds.map((one) => one / sum(odds)), tokens, truncated: encoding.getOverflowing().length > 0 };
}
