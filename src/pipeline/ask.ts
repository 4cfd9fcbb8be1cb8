import { unmentionedWarnings } from '../answer/unmentioned.ts';
import { demandCount, demandOneOf } from '../core/validate.ts';
import { focusOf, smallTalkReply } from './answering/conversation.ts';
import { eventsOf } from './answering/events.ts';
import { type Found, searchInConversation } from './answering/follow-up.ts';
import { ECHO } from './answering/generator.ts';
import { POLICIES } from './answering/policy.ts';
import { type AskResult, checkedResult, plainResult } from './answering/result.ts';
import type { AskEvent, AskOptions, Comparison, Pipeline, PipelineOptions } from './answering/types.ts';
import { type CheckedPiece, resultOf } from './answering/verify-stream.ts';
import { check, write } from './answering/write.ts';
import { quote } from './draft.ts';
import { corpusOf } from './open-index.ts';
import { type Question, textOf } from './search/questions.ts';
import { plainTopK } from './search/search.ts';
import { createVerifier } from './verifying/verifier.ts';

export type { AskEvent, AskOptions, AskResult, Comparison, Pipeline, PipelineOptions };

/** Yields checked sentences as they come, and returns the result. */
type Answering = AsyncGenerator<CheckedPiece, AskResult>;

export function createPipeline({ index, generator, verifier = createVerifier() }: PipelineOptions): Pipeline {
  const corpus = corpusOf(index);

  /** Makes the question stand alone, then guards, retrieves and gates. */
  const search = (question: Question, options: AskOptions = {}): Promise<Found> =>
    searchInConversation(index, generator, question, options);

  async function* respond(question: Question, options: AskOptions, isLive: boolean): Answering {
    demandOneOf('onUngrounded', options.onUngrounded, POLICIES);
    const found = await search(question, options);
    const asked = textOf(question) ?? '';
    const courtesy = found.searchedQuestion === null && smallTalkReply(asked);
    return courtesy ? plainResult('small-talk', found, courtesy) : yield* answer(asked, found, options, isLive);
  }

  /** Answers from the evidence, verifies the answer, and applies the policy to what is unbacked. */
  async function* answer(asked: string, found: Found, options: AskOptions, isLive: boolean): Answering {
    if (!found.hasEvidence) return plainResult('no-evidence', found);
    const { onUngrounded: policy = 'flag', includeDraft, signal, onProgress } = options;
    const question = found.searchedQuestion ?? '';
    const task = { question, evidence: found.evidence, verifier, policy, call: { signal, onProgress } };
    if (generator === ECHO) return plainResult('unverified', found, (await ECHO.generate(task)).text);

    const focus = focusOf(asked, question);
    const { draft, outcome } = generator
      ? yield* write(generator, task, isLive)
      : await check(await quote(corpus, focus, found, task.call), task);
    const warnings = [...found.warnings, ...unmentionedWarnings(focus, draft.evidence)];
    return checkedResult(corpus, { ...found, warnings }, draft, outcome, includeDraft);
  }

  const ask: Pipeline['ask'] = (question, options = {}) => resultOf(respond(question, options, false));

  return {
    ask,
    search,
    stream: (question, options = {}) => eventsOf(respond(question, options, true)),
    async compare(question, { k = 5, ...options } = {}) {
      demandCount('k', k, 1);
      const gated = await ask(question, options);
      const { searchedQuestion, isFollowUp } = gated;
      const asked = textOf(question) ?? '';
      const nearest = await plainTopK(corpus, isFollowUp ? searchedQuestion! : question, k, options);
      const found = { ...nearest, searchedQuestion: searchedQuestion ?? asked, isFollowUp };
      return { gated, topK: await resultOf(answer(asked, found, { ...options, onUngrounded: 'flag' }, false)) };
    },
  };
}
