// Finds the evidence for a question in a conversation, for the adapters.

import type { Evidence, SearchResult } from '../collection/search/search.ts';
import { type Passage, searchFollowUp } from '../conversation/follow-up.ts';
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

export function searcherOf<Options>(
  index: Searchable<Options>,
  settings: Options | undefined,
): (turn: Turn) => Promise<readonly Evidence[]> {
  const requirement = 'the awaited result of openIndex(), a pipeline or the client';
  demand(typeof index?.search === 'function', 'The index', requirement, index);
  // Only `search` knows its keys, and checks them at each call.
  demandKind(settings === undefined || kindOf(settings) === 'an object', 'The options', 'an object', settings);
  const search = async (question: string, call: Omit<Partial<Turn>, 'question'>): Promise<readonly Evidence[]> =>
    (await index.search(question, { ...settings, ...call } as Options)).evidence;
  // A pipeline and a server follow a conversation themselves, and may have an LLM to reword the question.
  if ('ask' in index) return ({ question, ...call }) => search(question, call);
  return (turn) => inConversation(turn, (question) => search(question, { signal: turn.signal }));
}

/** Follows a conversation for a gated search that knows only single questions. */
export async function inConversation<Found extends Passage>(
  { question, messages, signal }: Turn,
  search: (question: string) => Promise<readonly Found[]>,
): Promise<readonly Found[]> {
  validateMessages(messages);
  signal?.throwIfAborted();
  if (smallTalkReply(question)) return [];
  const standalone = standaloneQuestion(question, messages);
  return (await searchFollowUp(question, standalone, async (asked) => ({ evidence: await search(asked) }))).evidence;
}
