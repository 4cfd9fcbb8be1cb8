import { generate, generateLive } from '../answer/generate.ts';
import type { Collection } from '../collection/collection.ts';
import { collectionOf } from '../collection/open-index.ts';
import type { Question } from '../collection/search/questions.ts';
import { plainTopK, type SearchResult } from '../collection/search/search.ts';
import { smallTalkReply } from '../conversation/small-talk.ts';
import { focusOf } from '../conversation/standalone.ts';
import { demandOptions } from '../core/options.ts';
import { questionText } from '../core/question.ts';
import { demandCount } from '../core/validate.ts';
import { lastEvent } from '../verify/release/outcome.ts';
import { needsWholeAnswer } from '../verify/release/policy.ts';
import { release } from '../verify/release/release.ts';
import { cite } from './citations.ts';
import { ECHO } from './create-generator.ts';
import { createVerifier } from './create-verifier.ts';
import { type AskOptions, type PipelineOptions, validateAskOptions, validateParts } from './options.ts';
import { quote } from './quote.ts';
import { type AskEvent, type AskResult, type Comparison, checkedResult, isRefusal, plainEvents } from './result.ts';
import {
  CONVERSATION_KEYS,
  type ConversationOptions,
  type ConversationSearch,
  searchInConversation,
} from './search-in-conversation.ts';

export type { AskEvent, AskOptions, AskResult, Comparison, PipelineOptions };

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

interface Steps extends Pick<PipelineOptions, 'generator'> {
  readonly collection: Collection;
  readonly verifier: NonNullable<PipelineOptions['verifier']>;
  readonly write: typeof generate;
  readonly answer: typeof answer;
}

type Events = AsyncGenerator<AskEvent, void>;

async function* ask(steps: Steps, question: Question, options: AskOptions): Events {
  const asked = questionText(question) ?? '';
  const found = await searchInConversation(steps.collection, steps.generator, question, options);
  if (found.searchedQuestion === null && asked) return yield* plainEvents('small-talk', found, smallTalkReply(asked));
  yield* found.hasEvidence ? steps.answer(steps, asked, found, options) : plainEvents('no-evidence', found);
}

/** Drafts an answer from the evidence, releases what the policy allows of it, and cites. */
async function* answer(steps: Steps, asked: string, found: ConversationSearch, options: AskOptions): Events {
  const { collection, generator, verifier, write } = steps;
  const { onUngrounded: policy = 'flag', includeDraft, signal, onProgress } = options;
  const call = { signal, onProgress };
  const question = found.searchedQuestion ?? '';
  const focus = focusOf(asked, question);

  const { evidence, ...draft } = generator
    ? { evidence: found.evidence, ...(await write(generator, { question, evidence: found.evidence }, call)) }
    : await quote(collection, focus, found, call);

  const context = evidence.map(({ documentId, text }) => ({ id: documentId, text }));
  for await (const event of release(verifier, { ...draft, question, context, policy }, call)) {
    if (event.type === 'outcome') {
      const citations = await cite(collection, evidence, event.shown?.verification.claims ?? []);
      const making = { ...draft, found, focus, evidence, citations };
      yield { type: 'result', result: checkedResult(event, making, includeDraft) };
    } else if (!isRefusal(event)) yield event;
  }
}

/** In place of `answer`, for the "echo" generator: a prompt is nothing to verify. */
async function* showPrompt(_steps: Steps, _asked: string, found: ConversationSearch): Events {
  const { text } = await ECHO.generate({ question: found.searchedQuestion ?? '', evidence: found.evidence });
  yield* plainEvents('unverified', found, text);
}

export function createPipeline(parts: PipelineOptions): Pipeline {
  validateParts(parts);
  const { index, generator, verifier = createVerifier() } = parts;
  const collection = collectionOf(index);
  const steps = {
    collection,
    generator,
    verifier,
    write: generate,
    answer: generator === ECHO ? showPrompt : answer,
  };
  const resultOf = async (events: AsyncIterable<AskEvent> | Iterable<AskEvent>): Promise<AskResult> =>
    (await lastEvent(events)).result;

  return {
    async ask(question, options = {}) {
      validateAskOptions('ask', options);
      return resultOf(ask(steps, question, options));
    },
    async *stream(question, options = {}) {
      validateAskOptions('stream', options);
      // CGS needs the log-probabilities, which come only with a whole answer.
      const needsWhole = needsWholeAnswer(options.onUngrounded ?? 'flag') || verifier.config?.method === 'cgs';
      yield* ask({ ...steps, write: needsWhole ? generate : generateLive }, question, options);
    },
    async search(question, options = {}) {
      demandOptions('search', options, CONVERSATION_KEYS);
      return searchInConversation(collection, generator, question, options);
    },
    async compare(question, call = {}) {
      validateAskOptions('compare', call);
      const { k = 5, ...options } = call;
      demandCount('k', k, 1);
      const gated = await resultOf(ask(steps, question, options));
      const { searchedQuestion, isFollowUp } = gated;
      const asked = questionText(question) ?? '';
      const nearest = await plainTopK(collection, isFollowUp ? searchedQuestion! : question, k, options);
      const found = { ...nearest, searchedQuestion: searchedQuestion ?? asked, isFollowUp };
      const flagging = { ...options, onUngrounded: 'flag' } as const;
      const topK = found.hasEvidence ? steps.answer(steps, asked, found, flagging) : plainEvents('no-evidence', found);
      return { gated, topK: await resultOf(topK) };
    },
  };
}
