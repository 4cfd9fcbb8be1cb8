import { GroundwireError } from '../core/errors.ts';
import type { Entailer } from '../core/models.ts';
import { demand } from '../core/validate.ts';
import { sum } from '../math/statistics.ts';
import { encodeAll, lazily, loadEncoder } from './encoder.ts';
import { DEFAULT_MODELS } from './hub/catalog.ts';

export function createEntailer(model: string = DEFAULT_MODELS.entailer): Entailer {
  demand(typeof model === 'string', 'The entailer', 'a name or a folder', model);
  const load = lazily(async (call) => {
    const encoder = await loadEncoder(model, 'classifier', call);
    const { labels } = encoder.files.architecture;
    const entailment = labels.findIndex((label) => /^(entail|support)/i.test(label));
    if (entailment < 0) {
      const message = `${model} has no entailment label in its id2label (${labels.join(', ')}). Use an NLI model.`;
      throw new GroundwireError('MODEL_UNSUPPORTED', message);
    }
    return { encoder, entailment, contradiction: labels.findIndex((label) => /^(contradict|refute)/i.test(label)) };
  });
  return {
    id: model,
    async entail(pairs, call) {
      if (pairs.length === 0) return [];
      const { encoder, ...label } = await load(call);
      const inputs = pairs.map(({ premise, hypothesis }) => [premise, hypothesis] as const);
      return encodeAll(encoder, inputs, { ...call, task: 'Checking claims' }, (logits, encoding) => {
        const odds = Array.from(logits, Math.exp);
        const entailment = odds[label.entailment]! / sum(odds);
        // A two-label model has no contradiction.
        const contradiction = (odds[label.contradiction] ?? 0) / sum(odds);
        const neutral = Math.max(0, 1 - entailment - contradiction);
        return { entailment, neutral, contradiction, truncated: encoding.getOverflowing().length > 0 };
      });
    },
  };
}
