import { pick } from '../core/options.ts';
import { collectionOf, type Index } from './open-index.ts';
import { type Noise, noiseBehind } from './search/noise.ts';
import type { Question } from './search/questions.ts';
import { type Evidence, SEARCH_KEYS, type SearchOptions } from './search/search.ts';

/** Where a question's passages stand against noise, whatever sigma is. */
export interface GateView {
  readonly noise: Noise | null;
  /** The passages that the gate would pass at its most lenient, best first. */
  readonly candidates: readonly Evidence[];
}

/** Below every z-score. */
const WIDE_OPEN = -1000;

export async function inspectGate(index: Index, question: Question, options: SearchOptions): Promise<GateView> {
  const lenient = { ...options, sigma: WIDE_OPEN, falseAlarmRate: undefined, minResults: 0, requireAnswer: false };
  const result = await index.search(question, pick<SearchOptions>(lenient, SEARCH_KEYS));
  return { noise: await noiseBehind(collectionOf(index), question, result, options), candidates: result.evidence };
}
