import { callGenerator } from '../answer/generate.ts';
import type { Collection } from '../collection/collection.ts';
import { validateQuestion } from '../collection/search/questions.ts';
import {
  decideOn,
  NOTHING,
  planSearch,
  retrieve,
  SEARCH_KEYS,
  type SearchOptions,
  type SearchResult,
} from '../collection/search/search.ts';
import { searchFollowUp } from '../conversation/follow-up.ts';
import { smallTalkReply } from '../conversation/small-talk.ts';
import { rewordToStandAlone, validateMessages } from '../conversation/standalone.ts';
import type { CallOptions } from '../core/call.ts';
import { checkLimit } from '../core/limits.ts';
import type { Generator, Message } from '../core/models.ts';
import { type Keys, pick } from '../core/options.ts';
import { type Question, questionText } from '../core/question.ts';
import { kindOf } from '../core/validate.ts';

export interface ConversationOptions extends SearchOptions {
  /** The earlier messages, oldest first. They serve to understand the question, and never as evidence. */
  readonly messages?: readonly Message[];
}

export const CONVERSATION_KEYS: Keys<ConversationOptions> = { messages: true, ...SEARCH_KEYS };

export interface ConversationSearch extends SearchResult {
  /** The question as it was searched: a follow-up is made to stand alone. Null for small talk and a bare vector. */
  readonly searchedQuestion: string | null;
  /** True when earlier messages went into it. */
  readonly isFollowUp: boolean;
}

/** Makes the question stand alone, retrieves its candidates, and has the gate decide on them. */
export async function searchInConversation(
  collection: Collection,
  generator: Generator | undefined,
  question: Question,
  { messages = [], ...options }: ConversationOptions,
): Promise<ConversationSearch> {
  const plan = await planSearch(collection, pick(options, SEARCH_KEYS));
  validateQuestion(collection, question);
  validateMessages(messages);
  const length = messages.reduce((sum, { content }) => sum + content.length, 0);
  checkLimit('maxContextLength', length, 'the conversation', collection.options.limits);
  options.signal?.throwIfAborted();

  const text = questionText(question);
  const search = async (asked: Question): Promise<ConversationSearch> => {
    const result = await decideOn(collection, await retrieve(collection, asked, plan), plan);
    return { ...result, searchedQuestion: questionText(asked) ?? null, isFollowUp: questionText(asked) !== text };
  };
  // A vector stands for the question as it was asked.
  if (text === undefined || (typeof question === 'object' && question.vector)) return search(question);
  if (smallTalkReply(text)) return { ...NOTHING, refusal: null, searchedQuestion: null, isFollowUp: false };
  const reword = generator?.rewrite && (() => rewrite(generator, text, messages, options));
  return searchFollowUp(text, await rewordToStandAlone(text, messages, reword), search);
}

function rewrite(
  generator: Generator,
  question: string,
  messages: readonly Message[],
  { signal, onProgress }: CallOptions,
): Promise<string> {
  return callGenerator(generator, { signal }, async () => {
    const reply = await generator.rewrite!(question, messages, { signal, onProgress });
    if (typeof reply !== 'string') throw new Error(`\`rewrite\` must give a string, and gave ${kindOf(reply)}`);
    return reply;
  });
}
