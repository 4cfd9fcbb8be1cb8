// The whole product: `ask` searches, and then answers from what the gate let through.
import { generate, generateLive, rewriter } from '../answer/generate.ts';
import type { Collection } from '../collection/collection.ts';
import { collectionOf, type Index } from '../collection/open-index.ts';
import type { SearchResult } from '../collection/search/result.ts';
import { plainTopK } from '../collection/search/search.ts';
import { searchMessage } from '../collection/search/search-message.ts';
import { asFollowUp, searchFollowUp } from '../conversation/follow-up.ts';
import { focusOf, rewordToStandAlone } from '../conversation/standalone.ts';
import type { Generator } from '../core/models.ts';
import { demandOptions, type Keys } from '../core/options.ts';
import type { Question } from '../core/question.ts';
import { demandCount, demandKind } from '../core/validate.ts';
import { markExcerpts } from '../verify/input.ts';
import { needsWholeAnswer } from '../verify/release/policy.ts';
import type { Verifier } from '../verify/verifier.ts';
import { answerableIn, namingUnanswered, questionToAnswer, quoteAsAsked } from './as-asked.ts';
import { cite } from './citations.ts';
import { ECHO } from './create-generator.ts';
import { createVerifier } from './create-verifier.ts';
import { withDefinitions } from './definitions.ts';
import { quotingIn } from './quote.ts';
import { type AskOptions, type AskRequest, type ConversationOptions, readRequest } from './request.ts';
import {
  type AskEvent,
  type AskResult,
  type Comparison,
  type ConversationSearch,
  checkedResult,
  isRefusal,
  NOT_SEARCHED,
  observedResult,
  plainEvents,
  resultOf,
} from './result.ts';
import { type Flushable, WATCH_KEYS, Watch, type WatchOptions } from './watch/watch.ts';
import { enforce, exchangeOf, observe, reportUnanswered } from './watch/watched.ts';

export type { AskEvent, AskOptions, AskResult, Comparison };

async function* ask(parts: Parts, request: AskRequest): Events {
  if (request.smallTalk) return yield* plainEvents('small-talk', NOT_SEARCHED, request.smallTalk);
  const found = await search(parts, request);
  if (found.hasEvidence) return yield* namingUnanswered(parts.answer(parts, request, found));
  await reportUnanswered(parts.watch, exchangeOf(found, request.policy));
  yield* plainEvents('no-evidence', found);
}

/** Makes the question stand alone, interprets it, retrieves behind the guard, and has the gate decide. */
async function search({ collection, generator }: Parts, request: AskRequest): Promise<ConversationSearch> {
  const { asked, messages, plan, call } = request;
  const standalone = await rewordToStandAlone(asked, messages, rewriter(generator, asked, messages, call));
  return searchFollowUp(asked, standalone, async (text) => {
    const isFollowUp = text !== asked;
    const [question, options] = isFollowUp ? [text, asFollowUp(plan)] : [request.question, plan];
    return { ...(await searchMessage(collection, question, options)), isFollowUp };
  });
}

/** Drafts an answer from the evidence, releases what the policy allows of it, and cites. */
async function* answer(parts: Parts, request: AskRequest, found: ConversationSearch): Events {
  const { collection, generator, verifier, watch, write } = parts;
  const { asked, policy, includeDraft, call } = request;
  const question = questionToAnswer(asked, found);
  const focus = focusOf(asked, answerableIn(found));
  // Only CGS uses them, which a verifier that shows no config may be.
  const logprobs = (verifier.config?.method ?? 'cgs') === 'cgs';
  const quotation = generator ? undefined : await quoteAsAsked(collection, focus, found, call);
  const { evidence, warnings } = quotation ?? {
    evidence: await withDefinitions(collection, found.evidence),
    warnings: [],
  };
  const draft = quotation
    ? { answer: quotation.answer }
    : await write(generator!, { question, evidence, logprobs }, call);

  const exchange = exchangeOf(found, policy, evidence);
  markExcerpts(exchange.context, quotation && quotingIn(quotation));
  const making = { ...draft, found: { ...found, warnings: [...found.warnings, ...warnings] }, focus, evidence };
  if (policy === 'observe')
    return yield { type: 'result', result: observedResult(yield* observe(watch, exchange, draft), making) };
  for await (const event of enforce(watch, exchange, draft, call)) {
    if (event.type === 'outcome') {
      const citations = await cite(collection, evidence, event.shown?.verification.claims ?? []);
      yield { type: 'result', result: checkedResult(event, { ...making, citations }, includeDraft) };
    } else if (!isRefusal(event)) yield event;
  }
}

/** In place of `answer`, for the "echo" generator: a prompt is nothing to verify. */
async function* showPrompt({ collection }: Parts, { asked }: AskRequest, found: ConversationSearch): Events {
  const evidence = await withDefinitions(collection, found.evidence);
  const { text } = await ECHO.generate({ question: questionToAnswer(asked, found), evidence });
  yield* plainEvents('unverified', found, text);
}

type Events = AsyncGenerator<AskEvent, void>;

interface Parts extends Pick<PipelineOptions, 'generator'>, Required<Pick<PipelineOptions, 'verifier'>> {
  readonly collection: Collection;
  readonly watch: Watch;
  readonly write: typeof generate;
  readonly answer: typeof answer;
}

export interface PipelineOptions extends WatchOptions {
  readonly index: Index;
  /** Without one, the answer quotes the sources. */
  readonly generator?: Generator;
  readonly verifier?: Pick<Verifier, 'verify'> & Partial<Pick<Verifier, 'config'>>;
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

export function createPipeline(options: PipelineOptions): Pipeline & Flushable {
  validateOptions(options);
  const { index, generator, verifier = createVerifier() } = options;
  const watch = new Watch(verifier, options);
  return { ...pipelineOf(index, { generator, verifier, watch }), flush: watch.flush };
}

/** A server's pipelines share one watch. */
export function pipelineOf(index: Index, shared: Pick<Parts, 'generator' | 'verifier' | 'watch'>): Pipeline {
  const { generator, verifier, watch } = shared;
  const collection = collectionOf(index);
  const parts = { ...shared, collection, write: generate, answer: generator === ECHO ? showPrompt : answer };
  return {
    ask: async (question, call = {}) => resultOf(ask(parts, await readRequest(collection, 'ask', question, call))),
    async *stream(question, call = {}) {
      const request = await readRequest(collection, 'stream', question, call);
      // CGS needs the log-probabilities, which come only with a whole answer.
      const needsWhole = needsWholeAnswer(request.policy) || verifier.config?.method === 'cgs';
      yield* ask({ ...parts, write: needsWhole ? generate : generateLive }, request);
    },
    async search(question, call = {}) {
      const request = await readRequest(collection, 'search', question, call);
      if (request.smallTalk) return NOT_SEARCHED;
      const found = await search(parts, request);
      await reportUnanswered(watch, exchangeOf(found, null));
      return found;
    },
    async compare(question, call = {}) {
      const request = await readRequest(collection, 'compare', question, call);
      const { k = 5 } = call;
      demandCount('k', k, 1);
      const gated = await resultOf(ask(parts, request));
      const { searchedQuestion, isFollowUp } = gated;
      const nearest = await plainTopK(collection, isFollowUp ? searchedQuestion! : question, k, call);
      const found = { ...nearest, searchedQuestion: isFollowUp ? searchedQuestion : request.asked, isFollowUp };
      const flagging = { ...request, policy: 'flag' } as const;
      // Top-k's answer is not the application's, so it stays out of the log.
      const unwatched = { ...parts, watch: new Watch(verifier) };
      const topK = found.hasEvidence ? parts.answer(unwatched, flagging, found) : plainEvents('no-evidence', found);
      return { gated, topK: await resultOf(topK) };
    },
  };
}

function validateOptions(options: PipelineOptions): void {
  const keys: Keys<PipelineOptions> = { index: true, generator: true, verifier: true, ...WATCH_KEYS };
  demandOptions('createPipeline', options, keys);
  const { generator } = options;
  const isGenerator = typeof generator?.id === 'string' && typeof generator.generate === 'function';
  const requirement = 'the result of createGenerator(), or an object with `id` and `generate`';
  demandKind(generator === undefined || isGenerator, 'generator', requirement, generator);
}
