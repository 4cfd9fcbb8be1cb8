import type { Index } from '../collection/open-index.ts';
import type { Question } from '../collection/search/questions.ts';
import type { SearchResult } from '../collection/search/search.ts';
import { CONVERSATION_KEYS, type ConversationOptions, type ConversationSearch } from '../conversation/follow-up.ts';
import type { Generator } from '../core/models.ts';
import type { Keys } from '../core/options.ts';
import type { Policy } from '../verify/release/policy.ts';
import type { CheckedPiece } from '../verify/release/verify-stream.ts';
import type { Verifier } from './create-verifier.ts';
import type { AskResult } from './result.ts';

export interface PipelineOptions {
  readonly index: Index;
  /** Without one, the answer quotes the sources. */
  readonly generator?: Generator;
  readonly verifier?: Pick<Verifier, 'verify'> & Partial<Pick<Verifier, 'config'>>;
}

export interface AskOptions extends ConversationOptions {
  /**
   * For an answer with an unbacked claim. "flag", the default, reports the claim, "redact" drops it, "withhold" drops
   * the answer, and "retry" tells the LLM once what was unbacked, and flags what still is.
   */
  readonly onUngrounded?: Policy;
  /** Adds a redacted, withheld or declined draft to the result. */
  readonly includeDraft?: boolean;
}

/** The texts, joined, are the result's answer. The result comes once, last. */
export type AskEvent = CheckedPiece | { readonly type: 'result'; readonly result: AskResult };

export interface Comparison {
  readonly gated: AskResult;
  /** The answer from the `k` nearest passages, with no guard, gate or reranker. It is flagged, whatever the policy. */
  readonly topK: AskResult;
}

export interface Pipeline {
  /** Answers with citations, or refuses. */
  ask(question: Question, options?: AskOptions): Promise<AskResult>;
  /** The same, releasing each sentence once it has been checked. */
  stream(question: Question, options?: AskOptions): AsyncIterable<AskEvent>;
  /** An index's `search`, for a question that may be a follow-up. Small talk gets no evidence and no `refusal`. */
  search(question: Question, options?: ConversationOptions): Promise<SearchResult & Partial<ConversationSearch>>;
  /** The gated answer beside plain top-k's. `k` defaults to 5. */
  compare(question: Question, options?: AskOptions & { readonly k?: number }): Promise<Comparison>;
}

export const PIPELINE_KEYS: Keys<PipelineOptions> = { index: true, generator: true, verifier: true };
export const ASK_KEYS: Keys<AskOptions> = { onUngrounded: true, includeDraft: true, ...CONVERSATION_KEYS };
export const COMPARE_KEYS: Keys<NonNullable<Parameters<Pipeline['compare']>[1]>> = { k: true, ...ASK_KEYS };
