import type { Collection } from '../collection/collection.ts';
import type { ConversationSearch } from '../conversation/follow-up.ts';
import type { CheckedAnswer, Outcome } from '../verify/release/verify-stream.ts';
import type { Verification } from '../verify/result.ts';
import { type Citation, citationsOf } from './citations.ts';
import type { Draft } from './draft.ts';

export interface AskResult extends ConversationSearch {
  /**
   * "flagged" has a claim that the evidence doesn't back, and "redacted" had one. The answer is null for "no-evidence",
   * "declined" (the LLM's own refusal) and "withheld". "small-talk" is a stock reply, and "unverified" echo's prompt.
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

const TRUNCATED = "The answer is incomplete: it reached the LLM's token limit. Raise `maxTokens` or --max-tokens.";

/** A result with nothing to verify. */
export function plainResult(
  status: AskResult['status'],
  found: ConversationSearch,
  answer: string | null = null,
): AskResult {
  return { status, ...found, answer, citations: [], verification: null, truncated: false };
}

export async function checkedResult(
  collection: Collection,
  found: ConversationSearch,
  { evidence, truncated = false }: Omit<Draft, 'text'>,
  { draft, shown }: Outcome,
  includeDraft = false,
): Promise<AskResult> {
  const warnings = [...found.warnings, ...draft.verification.warnings, ...(truncated ? [TRUNCATED] : [])];
  const notes = { truncated, warnings };
  const requested = includeDraft ? { draft } : {};
  if (draft.verification.verdict === 'no-claims') return { ...plainResult('declined', found), ...notes, ...requested };
  if (!shown) return { ...plainResult('withheld', found), ...notes, ...requested };

  const { answer, verification } = shown;
  const citations = await citationsOf(collection, evidence, verification);
  const result = { ...found, evidence, answer, citations, verification, ...notes };
  if (answer !== draft.answer) return { status: 'redacted', ...result, ...requested };
  return { status: verification.verdict === 'grounded' ? 'answered' : 'flagged', ...result };
}
