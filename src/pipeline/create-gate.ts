import { traceGate } from '../collection/search/spans.ts';
import type { Reranker } from '../core/models.ts';
import { demandOptions, type Keys } from '../core/options.ts';
import { fitRetrieverGate, type Gate, type GateOptions, openGate } from '../gate/retriever-gate.ts';
import { parseSavedGate } from '../gate/saved-gate.ts';
import { DEFAULT_MODELS } from '../models/hub/catalog.ts';
import { createAnswerability, rerankerFrom } from '../models/resolve.ts';

/** Calibrates a gate for any retriever, by asking it a thousand off-topic questions, or your own. */
export async function calibrateGate(
  options: GateOptions,
): Promise<Gate & { readonly falseRefusalRate: number | null }> {
  const gate = await fitRetrieverGate(options, (haveText) => {
    const reranker = haveText ? rerankerFrom(options.reranker) : undefined;
    return { ...modelsWith(reranker), isVetoUsual: reranker?.id === DEFAULT_MODELS.reranker };
  });
  return traced(gate);
}

/** Opens a gate from its parsed JSON. Pass `reranker` only if it was calibrated with one of your own. */
export function loadGate(json: object, options: { readonly reranker?: Reranker } = {}): Gate {
  demandOptions('loadGate', options, { reranker: true } satisfies Keys<typeof options>);
  const saved = parseSavedGate(json);
  const reranker = rerankerFrom(options.reranker ?? saved.calibration.reranker ?? false);
  return traced(openGate(saved, modelsWith(reranker)));
}

function modelsWith(reranker: Reranker | undefined): Parameters<typeof openGate>[1] {
  return { reranker, answerability: createAnswerability(), isEnglishOnly: reranker?.id === DEFAULT_MODELS.reranker };
}

function traced<Opened extends Gate>(gate: Opened): Opened {
  const check: Gate['check'] = (...rest) => traceGate(() => gate.check(...rest));
  return { ...gate, check };
}
