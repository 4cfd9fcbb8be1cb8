import { GroundwireError } from '../core/errors.ts';
import type { Reranker } from '../core/models.ts';
import { demand } from '../core/validate.ts';
import { encodeAll, lazily, loadEncoder } from './encoder.ts';
import { DEFAULT_MODELS } from './hub/catalog.ts';

export function createReranker(model: string = DEFAULT_MODELS.reranker): Reranker {
  demand(typeof model === 'string', 'The reranker', 'a name or a folder', model);
  const load = lazily((call) => loadEncoder(model, 'classifier', call));
  return {
    id: model,
    async rerank(pairs, call) {
      if (pairs.length === 0) return [];
      const inputs = pairs.map(({ question, passage }) => [question, passage] as const);
      return encodeAll(await load(call), inputs, { ...call, task: 'Reranking' }, (logits) => {
        if (logits.length === 1) return logits[0]!;
        if (logits.length === 2) return logits[1]! - logits[0]!;
        throw new GroundwireError('MODEL_UNSUPPORTED', `${model} has ${logits.length} labels; a reranker has 1 or 2.`);
      });
    },
  };
}
