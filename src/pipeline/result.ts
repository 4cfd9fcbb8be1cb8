import type { Draft } from '../answer/generate.ts';
import { unmentionedWarnings } from '../answer/unmentioned.ts';
import { NOTHING, type SearchResult } from '../collection/search/result.ts';
import { type CheckedAnswer, type CheckedPiece, lastEvent, type Outcome, pieceOf } from '../verify/release/outcome.ts';
import type { Verification } from '../verify/result.ts';
import type { Citation } from './citations.ts';

export interface ConversationSearch extends SearchResult {
  /** True when earlier messages went into `searchedQuestion`. */
  readonly isFollowUp: boolean;
}

export interface AskResult extends ConversationSearch {
  /**
   * "flagged" has a claim that the evidence doesn't back, and "redacted" had one. The answer is null for "no-evidence",
   * "declined" (the LLM's own refusal) and "withheld". "small-talk" is a stock reply, and "unverified" an
   * answer that is only observed, or echo's prompt.
   */
  readonly status:
    | 'answered'
    | 'flagged'
    | 'redacted'
    | 'no-evidence'
    | 'declined'
    | 'withheld'
    | 'small-talk'
    | 'unverified';
  readonly answer: string | null;
  readonly citations: readonly Citation[];
  /** Of `answer`. */
  readonly verification: Verification | null;
  /** True when the LLM's token limit stopped the answer before its end. */
  readonly truncated: boolean;
  /** With `includeDraft`: what the LLM wrote, where that is not the answer. */
  readonly draft?: CheckedAnswer;
}

/** The texts, joined, are the result's answer. The result comes once, last. */
export type AskEvent = CheckedPiece | { readonly type: 'result'; readonly result: AskResult };

export interface Comparison {
  readonly gated: AskResult;
  /** The answer from the `k` nearest passages, with no guard, gate or reranker. It is flagged, whatever the policy. */
  readonly topK: AskResult;
}

/** What an answer was made from. */
interface Making extends Pick<AskResult, 'evidence' | 'citations'>, Pick<Draft, 'wasTruncated'> {
  readonly found: ConversationSearch;
  /** The words that the evidence should speak of. */
  readonly focus: string;
}

export const NOT_SEARCHED: ConversationSearch = {
  ...NOTHING,
  refusal: null,
  isFollowUp: false,
};
const TRUNCATED = "The answer is incomplete: it reached the LLM's token limit. Raise `maxTokens` or --max-tokens.";

/** A reply with nothing to verify. */
export function* plainEvents(
  status: AskResult['status'],
  found: ConversationSearch,
  text?: string,
): Iterable<AskEvent> {
  if (text) yield pieceOf(text, 0, []);
  yield { type: 'result', result: plainResult(status, found, text) };
}

/** A first piece without a claim is the whole reply, and the LLM's refusal, which is no answer. */
export function isRefusal({ start, claims }: CheckedPiece): boolean {
  return start === 0 && claims.length === 0;
}

export function checkedResult({ status, shown, draft }: Outcome, making: Making, includeDraft: boolean): AskResult {
  const { found, evidence, citations } = making;
  const answered = shown && status !== 'declined' ? { ...shown, evidence, citations } : undefined;
  const result = { ...plainResult(status, found), ...answered, ...cautions(making, draft.verification.warnings) };
  return includeDraft && result.answer !== draft.answer ? { ...result, draft } : result;
}

export function observedResult(answer: string, making: Omit<Making, 'citations'>): AskResult {
  return { ...plainResult('unverified', making.found, answer), evidence: making.evidence, ...cautions(making, []) };
}

function cautions(
  making: Omit<Making, 'citations'>,
  ofCheck: readonly string[],
): Pick<AskResult, 'truncated' | 'warnings'> {
  const { found, focus, evidence } = making;
  const truncated = making.wasTruncated?.() ?? false;
  const warnings = [
    ...found.warnings,
    ...unmentionedWarnings(focus, evidence),
    ...ofCheck,
    ...(truncated ? [TRUNCATED] : []),
  ];
  return { truncated, warnings };
}

export async function resultOf(events: AsyncIterable<AskEvent> | Iterable<AskEvent>): Promise<AskResult> {
  return (await lastEvent(events)).result;
}

function plainResult(status: AskResult['status'], found: ConversationSearch, answer: string | null = null): AskResult {
  return { status, ...found, answer, citations: [], verification: null, truncated: false };
}
