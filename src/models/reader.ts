import type { Encoding } from 'tokenizers';
import type { Reader, Reading } from '../core/models.ts';
import { encodeAll, lazily, loadEncoder } from './encoder.ts';
import { DEFAULT_MODELS } from './hub/catalog.ts';
import { spansInSecond } from './tokenizer.ts';

const MAX_ANSWER_TOKENS = 30;

export function createReader(model: string = DEFAULT_MODELS.reader): Reader {
  const load = lazily((call) => loadEncoder(model, 'span', call));
  return {
    id: model,
    async read(pairs, call) {
      if (pairs.length === 0) return [];
      const inputs = pairs.map(({ question, passage }) => [question, passage] as const);
      return encodeAll(await load(call), inputs, { ...call, task: 'Reading' }, (logits, encoding, index) =>
        bestSpan(logits, encoding, pairs[index]!.passage),
      );
    },
  };
}

/** `logits` holds each token's start and end logit in turn. The first token stands for "no answer". */
function bestSpan(logits: Float32Array, encoding: Encoding, passage: string): Reading {
  const spans = spansInSecond(encoding, passage);
  let best = { first: 0, last: 0, score: -1e4 };
  for (let first = 0; first < spans.length; first++) {
    for (let last = first; spans[last] && last < first + MAX_ANSWER_TOKENS; last++) {
      const score = logits[2 * first]! + logits[2 * last + 1]!;
      if (score > best.score) best = { first, last, score };
    }
  }
  return {
    start: spans[best.first]?.start ?? 0,
    end: spans[best.last]?.end ?? 0,
    margin: best.score - logits[0]! - logits[1]!,
  };
}
