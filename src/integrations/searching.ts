// Finds the evidence for a question in a conversation, for the adapters.

import type { SearchResult } from '../collection/search/result.ts';
import { asFollowUp, type Passage, searchFollowUp } from '../conversation/follow-up.ts';
import { smallTalkReply } from '../conversation/small-talk.ts';
import { standaloneQuestion, validateMessages } from '../conversation/standalone.ts';
import type { Message } from '../core/models.ts';
import { demand, demandKind, kindOf } from '../core/validate.ts';

/** An index, a pipeline or the client. */
export interface Searchable<Options> {
  search(question: string, options?: Options): Promise<SearchResult>;
}

export interface Turn {
  readonly question: string;
  readonly messages: readonly Message[];
  readonly signal?: AbortSignal;
}

/** Small talk has only its empty `evidence`. */
export type Searched = Pick<SearchResult, 'evidence'> & Partial<SearchResult>;

export function searcherOf<Options>(
  index: Searchable<Options>,
  settings: Options | undefined,
): (turn: Turn) => Promise<Searched> {
  const requirement = 'the awaited result of openIndex(), a pipeline or the client';
  demand(typeof index?.search === 'function', 'The index', requirement, index);
  // Only `search` knows its keys, and checks them at each call.
  demandKind(settings === undefined || kindOf(settings) === 'an object', 'The options', 'an object', settings);
  const search = (question: string, call: Omit<Partial<Turn>, 'question'>): Promise<SearchResult> =>
    index.search(question, { ...settings, ...call } as Options);
  // A pipeline and a server follow a conversation themselves, and may have an LLM to reword the question.
  if ('ask' in index) return ({ question, ...call }) => search(question, call);
  return (turn) =>
    inConversation(turn, (question) => {
      const call = { ...(question === turn.question ? {} : asFollowUp({ ...settings })), signal: turn.signal };
      return search(question, call);
    });
}

/** Follows a conversation for a gated search that knows only single questions. */
export async function inConversation<Result extends { readonly evidence: readonly Passage[] }>(
  { question, messages, signal }: Turn,
  search: (question: string) => Promise<Result>,
): Promise<Result | { readonly evidence: readonly [] }> {
  validateMessages(messages);
  signal?.throwIfAborted();
  if (smallTalkReply(question)) return { evidence: [] };
  return searchFollowUp(question, standaloneQuestion(question, messages), search);
}
