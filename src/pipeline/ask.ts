import { unmentionedWarnings } from '../answer/unmentioned.ts';
import { collectionOf } from '../collection/open-index.ts';
import { type Question, textOf } from '../collection/search/questions.ts';
import { plainTopK } from '../collection/search/search.ts';
import { CONVERSATION_KEYS, type ConversationSearch, searchInConversation } from '../conversation/follow-up.ts';
import { focusOf, smallTalkReply } from '../conversation/standalone.ts';
import { demandOptions } from '../core/options.ts';
import { demandCount, demandKind, demandOneOf } from '../core/validate.ts';
import { POLICIES } from '../verify/release/policy.ts';
import { type CheckedPiece, resultOf } from '../verify/release/verify-stream.ts';
import { ECHO } from './create-generator.ts';
import { createVerifier } from './create-verifier.ts';
import { quote } from './draft.ts';
import { eventsOf } from './events.ts';
import { type AskResult, checkedResult, plainResult } from './result.ts';
import {
  ASK_KEYS,
  type AskEvent,
  type AskOptions,
  COMPARE_KEYS,
  type Comparison,
  PIPELINE_KEYS,
  type Pipeline,
  type PipelineOptions,
} from './types.ts';
import { check, write } from './write.ts';

export type { AskEvent, AskOptions, AskResult, Comparison, Pipeline, PipelineOptions };

/** Yields checked sentences as they come, and returns the result. */
type Answering = AsyncGenerator<CheckedPiece, AskResult>;

export function createPipeline(parts: PipelineOptions): Pipeline {
  validateParts(parts);
  const { index, generator, verifier = createVerifier() } = parts;
  const collection = collectionOf(index);

  /** Makes the question stand alone, then guards, retrieves and gates. */
  const search = (question: Question, options: AskOptions): Promise<ConversationSearch> =>
    searchInConversation(index, generator, question, options);

  async function* respond(question: Question, options: AskOptions, isLive: boolean): Answering {
    demandOptions(isLive ? 'stream' : 'ask', options, ASK_KEYS);
    demandOneOf('onUngrounded', options.onUngrounded, POLICIES);
    const found = await search(question, options);
    const asked = textOf(question) ?? '';
    const courtesy = found.searchedQuestion === null && smallTalkReply(asked);
    return courtesy ? plainResult('small-talk', found, courtesy) : yield* answer(asked, found, options, isLive);
  }

  /** Answers from the evidence, verifies the answer, and applies the policy to what is unbacked. */
  async function* answer(asked: string, found: ConversationSearch, options: AskOptions, isLive: boolean): Answering {
    if (!found.hasEvidence) return plainResult('no-evidence', found);
    const { onUngrounded: policy = 'flag', includeDraft, signal, onProgress } = options;
    const question = found.searchedQuestion ?? '';
    const task = { question, evidence: found.evidence, verifier, policy, call: { signal, onProgress } };
    if (generator === ECHO) return plainResult('unverified', found, (await ECHO.generate(task)).text);

    const focus = focusOf(asked, question);
    const { draft, outcome } = generator
      ? yield* write(generator, task, isLive)
      : await check(await quote(collection, focus, found, task.call), task);
    const warnings = [...found.warnings, ...unmentionedWarnings(focus, draft.evidence)];
    return checkedResult(collection, { ...found, warnings }, draft, outcome, includeDraft);
  }

  const ask: Pipeline['ask'] = (question, options = {}) => resultOf(respond(question, options, false));

  return {
    ask,
    async search(question, options = {}) {
      demandOptions('search', options, CONVERSATION_KEYS);
      return search(question, options);
    },
    stream: (question, options = {}) => eventsOf(respond(question, options, true)),
    async compare(question, call = {}) {
      demandOptions('compare', call, COMPARE_KEYS);
      const { k = 5, ...options } = call;
      demandCount('k', k, 1);
      const gated = await ask(question, options);
      const { searchedQuestion, isFollowUp } = gated;
      const asked = textOf(question) ?? '';
      const nearest = await plainTopK(collection, isFollowUp ? searchedQuestion! : question, k, options);
      const found = { ...nearest, searchedQuestion: searchedQuestion ?? asked, isFollowUp };
      return { gated, topK: await resultOf(answer(asked, found, { ...options, onUngrounded: 'flag' }, false)) };
    },
  };
}

function validateParts(parts: PipelineOptions): void {
  demandOptions('createPipeline', parts, PIPELINE_KEYS);
  const { generator, verifier } = parts;
  const isGenerator = typeof generator?.id === 'string' && typeof generator.generate === 'function';
  const requirement = 'the result of createGenerator(), or an object with `id` and `generate`';
  demandKind(generator === undefined || isGenerator, 'generator', requirement, generator);
  const isVerifier = typeof verifier?.verify === 'function';
  demandKind(
    verifier === undefined || isVerifier,
    'verifier',
    'the result of createVerifier(), or the client',
    verifier,
  );
}
