// Searches for a question that comes in a conversation.

import { callGenerator } from '../answer/generate.ts';
import { collectionOf, type Index } from '../collection/open-index.ts';
import { UNGATED } from '../collection/search/gates.ts';
import { type Question, textOf, validateQuestion } from '../collection/search/questions.ts';
import {
  type Evidence,
  SEARCH_KEYS,
  type SearchOptions,
  type SearchResult,
  validateSettings,
} from '../collection/search/search.ts';
import { checkLimit } from '../core/limits.ts';
import type { Generator, Message } from '../core/models.ts';
import { type Keys, pick } from '../core/options.ts';
import { kindOf } from '../core/validate.ts';
import {
  isAddressed,
  isFollowUp,
  pointsBack,
  smallTalkReply,
  standaloneQuestion,
  subjectsOf,
  validateMessages,
} from './standalone.ts';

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

const NOT_SEARCHED: ConversationSearch = {
  hasEvidence: false,
  ...UNGATED,
  evidence: [],
  nearestMisses: [],
  refusal: null,
  shortAnswer: null,
  guard: null,
  searchedQuestion: null,
  isFollowUp: false,
};

export async function searchInConversation(
  index: Index,
  generator: Generator | undefined,
  question: Question,
  { messages = [], ...options }: ConversationOptions,
): Promise<ConversationSearch> {
  const collection = collectionOf(index);
  validateSettings(options);
  validateQuestion(collection, question);
  validateMessages(messages);
  const length = messages.reduce((sum, { content }) => sum + content.length, 0);
  checkLimit('maxContextLength', length, 'the conversation', collection.options.limits);
  options.signal?.throwIfAborted();

  const text = textOf(question);
  const search = async (asked: Question): Promise<ConversationSearch> => ({
    ...(await index.search(asked, pick(options, SEARCH_KEYS))),
    searchedQuestion: textOf(asked) ?? null,
    isFollowUp: textOf(asked) !== text,
  });
  // A vector stands for the question as it was asked.
  if (text === undefined || (typeof question === 'object' && question.vector)) return search(question);
  if (smallTalkReply(text)) return NOT_SEARCHED;

  const standalone = await standaloneOf(text, messages, generator, options);
  const found = await search(standalone);
  if (standalone === text) return found;
  const addresses = (...passages: Evidence[]): boolean =>
    isAddressed(
      text,
      passages.map((passage) => `${passage.title ?? ''} ${passage.text}`),
    );
  if (!found.hasEvidence || !addresses(...found.evidence)) {
    // It may be a new subject after all, which has to pass the gate by itself.
    const alone = await search(text);
    return found.hasEvidence || (alone.hasEvidence && !isAddressed(text, [])) ? alone : found;
  }
  if (pointsBack(text)) return found;
  // "What about X?" is about X, however much more the earlier question had to say.
  const evidence = found.evidence.toSorted((a, b) => Number(addresses(b)) - Number(addresses(a)));
  return { ...found, evidence };
}

/** The LLM's rewording, unless it has lost the question or run on into an answer. */
async function standaloneOf(
  question: string,
  messages: readonly Message[],
  generator: Generator | undefined,
  { signal, onProgress }: SearchOptions,
): Promise<string> {
  const byRule = standaloneQuestion(question, messages);
  if (!generator?.rewrite || messages.length === 0 || !isFollowUp(question)) return byRule;
  const reworded = await callGenerator(generator, { signal }, async () => {
    const reply = await generator.rewrite!(question, messages, { signal, onProgress });
    if (typeof reply !== 'string') throw new Error(`\`rewrite\` must give a string, and gave ${kindOf(reply)}`);
    return reply.trim();
  });
  const isQuestion = /^[^\n<]+[?？]$/.test(reworded) && reworded.length <= question.length + 300;
  const kept = subjectsOf(reworded);
  const isFaithful = subjectsOf(question).every((stem) => kept.includes(stem));
  return isQuestion && isFaithful && reworded !== question ? reworded : byRule;
}
