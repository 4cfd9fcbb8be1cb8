import type { Collection } from '../collection/collection.ts';
import { planSearch, SEARCH_KEYS, type SearchOptions, type SearchPlan } from '../collection/search/plan.ts';
import { validateQuestion } from '../collection/search/questions.ts';
import { smallTalkReply } from '../conversation/small-talk.ts';
import { validateMessages } from '../conversation/standalone.ts';
import type { CallOptions } from '../core/call.ts';
import { checkLimit } from '../core/limits.ts';
import type { Message } from '../core/models.ts';
import { demandOptions, type Keys, pick } from '../core/options.ts';
import { type Question, questionText } from '../core/question.ts';
import { demandOneOf } from '../core/validate.ts';
import { POLICIES, type Policy } from '../verify/release/policy.ts';

export interface ConversationOptions extends SearchOptions {
  /** The earlier messages, oldest first. They serve to understand the question, and never as evidence. */
  readonly messages?: readonly Message[];
}

export interface AskOptions extends ConversationOptions {
  /**
   * For an answer with an unbacked claim. "flag", the default, reports the claim, "redact" drops it, "withhold" drops
   * the answer, and "retry" tells the LLM once what was unbacked, and flags what still is. "observe" gives the answer
   * unchecked, and tells the pipeline's `onVerdict` and `log` afterwards.
   */
  readonly onUngrounded?: Policy;
  /** Adds a redacted, withheld or declined draft to the result. */
  readonly includeDraft?: boolean;
}

/** A question and its options, checked and with every default filled in. */
export interface AskRequest extends Required<Pick<AskOptions, 'messages' | 'includeDraft'>> {
  readonly question: Question;
  /** The question's words. Empty for a bare vector. */
  readonly asked: string;
  /** The stock reply, when the question is small talk. */
  readonly smallTalk: string | undefined;
  readonly plan: SearchPlan;
  readonly policy: Policy;
  readonly call: CallOptions;
}

export const CONVERSATION_KEYS: Keys<ConversationOptions> = { messages: true, ...SEARCH_KEYS };
const ASK_KEYS: Keys<AskOptions> = { onUngrounded: true, includeDraft: true, ...CONVERSATION_KEYS };
const KEYS = { search: CONVERSATION_KEYS, ask: ASK_KEYS, stream: ASK_KEYS, compare: { k: true, ...ASK_KEYS } } as const;

export async function readRequest(
  collection: Collection,
  method: keyof typeof KEYS,
  question: Question,
  options: AskOptions,
): Promise<AskRequest> {
  demandOptions(method, options, KEYS[method]);
  const { onUngrounded: policy = 'flag', includeDraft = false, messages = [], signal, onProgress } = options;
  demandOneOf('onUngrounded', policy, POLICIES);
  const plan = await planSearch(collection, pick(options, SEARCH_KEYS));
  validateQuestion(collection, question);
  validateMessages(messages);
  const length = messages.reduce((sum, { content }) => sum + content.length, 0);
  checkLimit('maxContextLength', length, 'the conversation', collection.options.limits);
  signal?.throwIfAborted();

  const asked = questionText(question) ?? '';
  const request = { question, asked, plan, policy, includeDraft, call: { signal, onProgress } };
  // A vector stands for the question as it was asked.
  if (typeof question === 'object' && question.vector) return { ...request, messages: [], smallTalk: undefined };
  return { ...request, messages, smallTalk: smallTalkReply(asked) };
}
