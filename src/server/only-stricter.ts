// Over MCP a model writes the request, and it is the model that the server's checks are there to restrain.
import type { Collection } from '../collection/collection.ts';
import { planSearch, SEARCH_KEYS } from '../collection/search/plan.ts';
import { loadVeto } from '../collection/search/veto.ts';
import { pick } from '../core/options.ts';
import { sigmaOf } from '../gate/sigma.ts';
import type { VetoSettings } from '../gate/veto.ts';
import type { AskOptions } from '../pipeline/ask.ts';
import { hidesUnbacked, type Policy } from '../verify/release/policy.ts';
import type { AskRequest } from './schemas/requests.ts';

/** The strictest last. Any other is looser than all. */
const BY_STRICTNESS: readonly Policy[] = ['flag', 'retry', 'redact', 'withhold'];

/** The fields of a request that could let through what the server's flags and the index's own settings would stop. */
export async function looseningFields(
  request: AskRequest,
  collection: Collection,
  defaults: AskOptions,
): Promise<(keyof AskRequest)[]> {
  const own = await planSearch(collection, pick(defaults, SEARCH_KEYS));
  const { guard = 'repair' } = own;
  const { onUngrounded: policy = 'flag' } = defaults;
  async function demandOfAnswer(change: VetoSettings): Promise<number> {
    const veto = await loadVeto(collection, own.gate, { ...own, ...change });
    return veto && 'threshold' in veto ? veto.threshold : 0;
  }
  const hasLowerSigma = (sigmaOf(request) ?? own.sigma) < own.sigma;
  const isLooser = {
    // Of two gates, or two guards, neither is the stricter on every question.
    gate: own.gate !== 'off' && request.gate !== own.gate,
    guard: guard !== 'off' && request.guard !== guard,
    sigma: hasLowerSigma,
    falseAlarmRate: hasLowerSigma,
    minResults: (request.minResults ?? 0) > own.minResults,
    answerability: (await demandOfAnswer({ answerability: request.answerability })) < (await demandOfAnswer({})),
    requireAnswer: own.requireAnswer && !request.requireAnswer,
    onUngrounded: BY_STRICTNESS.indexOf(request.onUngrounded ?? policy) < BY_STRICTNESS.indexOf(policy),
    includeDraft: request.includeDraft && hidesUnbacked(policy),
  } satisfies Partial<Record<keyof AskRequest, boolean>>;
  const fields = Object.keys(isLooser) as (keyof typeof isLooser)[];
  return fields.filter((field) => request[field] !== undefined && isLooser[field]);
}
