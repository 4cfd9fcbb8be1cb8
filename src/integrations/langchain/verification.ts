import type { DocumentInterface } from '@langchain/core/documents';
import type { BaseMessage } from '@langchain/core/messages';
import { _coerceToRunnable, type Runnable, RunnableLambda, type RunnableLike } from '@langchain/core/runnables';
import { smallTalkReply } from '../../conversation/small-talk.ts';
import { standaloneQuestion } from '../../conversation/standalone.ts';
import { demandOptions } from '../../core/options.ts';
import { demand, demandKind } from '../../core/validate.ts';
import type { Flushable } from '../../pipeline/watch/watch.ts';
import type { VerifyInput } from '../../verify/input.ts';
import {
  CHECK_KEYS,
  type Checked,
  type Checking,
  type CheckOptions,
  checkingOf,
  type Reply,
  releaseMarked,
  resultOf,
} from '../checking.ts';
import { type QuestionInput, turnOf } from './conversation.ts';

export interface AnswerInput extends QuestionInput {
  readonly context: string | readonly (string | DocumentInterface)[];
}

/** A stream gives `{ text }` for each checked sentence, and then the other fields. */
export interface VerifiedOutput extends Checked {
  /** For the reader: the answer with its marks, or the notice. */
  readonly text: string;
}

/** "retry" is left out, since only the chain knows its prompt. */
const POLICIES = ['flag', 'redact', 'withhold', 'observe'] as const;

export type VerificationOptions = CheckOptions<(typeof POLICIES)[number]>;

/** Runs a chain that answers from `context`, and checks its answer. With no context, it is run only to be observed. */
export function withVerification<Input extends AnswerInput = AnswerInput>(
  chain: RunnableLike<NoInfer<Input>, string | BaseMessage>,
  options: VerificationOptions,
): Runnable<Input, VerifiedOutput> & Flushable {
  demandOptions('withVerification', options, CHECK_KEYS);
  const checking = checkingOf(options, POLICIES);
  const isAgent = 'graph' in Object(chain) && !('pipe' in Object(chain));
  demandKind(!isAgent, 'The chain', 'a runnable; give an agent `verifyingMiddleware` instead', chain);
  const answerer = _coerceToRunnable(chain);
  const verified = RunnableLambda.from<Input, unknown>(async function* (input, config) {
    const answer = textsOf(() => answerer.stream(input, config));
    try {
      const result = yield* checking.policy === 'observe'
        ? observe(checking, input, answer)
        : enforce(checking, { ...replyTo(input), answer, signal: config.signal });
      yield { text: result.answer === null ? checking.notice : '', ...result };
    } finally {
      await answer.return();
    }
  });
  const named = verified.withConfig({ runName: 'GroundwireVerification' }) as Runnable<Input, VerifiedOutput>;
  return Object.assign(named, { flush: checking.watch.flush });
}

type Texts = AsyncGenerator<{ readonly text: string }, Checked>;

async function* enforce(checking: Checking, reply: Reply): Texts {
  const { question, gate, smallTalk } = reply;
  if (gate?.hasEvidence === false && !smallTalk) {
    const refusal = { status: 'no-evidence', answer: null, verification: null } as const;
    await checking.watch.begin().report({ question, context: [], gate, policy: checking.policy }, refusal);
    return refusal;
  }
  const { result, report } = yield* releaseMarked(checking, reply);
  await report();
  return result;
}

async function* observe(checking: Checking, input: AnswerInput, texts: AsyncIterable<string>): Texts {
  // The caller may well have added to its lists by the time of the check.
  const asked = { ...input, context: [input?.context].flat(), messages: input?.messages?.slice() };
  let answer = '';
  for await (const text of texts) {
    yield { text };
    answer += text;
  }
  checking.watch.later(async () => (await resultOf(releaseMarked(checking, { ...replyTo(asked), answer }))).report());
  return { status: 'unverified', answer, verification: null };
}

function replyTo(input: AnswerInput): Omit<Reply, 'answer'> {
  const { question, messages } = turnOf(input);
  const context = passagesOf(input.context);
  return {
    question: standaloneQuestion(question, messages),
    context: () => context,
    gate: context.some(({ text }) => text.trim() !== '') ? null : { hasEvidence: false },
    smallTalk: smallTalkReply(question),
  };
}

function passagesOf(context: AnswerInput['context']): Exclude<VerifyInput['context'][number], string>[] {
  return [context].flat().map((passage) => {
    if (typeof passage === 'string') return { text: passage };
    const requirement = 'a string, or a list of strings or documents';
    demand(typeof passage?.pageContent === 'string', '`context`', requirement, passage, 'INVALID_INPUT');
    const id = [passage.metadata?.documentId, passage.id, passage.metadata?.source].find((x) => typeof x === 'string');
    return { id, text: passage.pageContent };
  });
}

/** The chain is run only once its text is read. */
async function* textsOf(run: () => Promise<AsyncIterable<string | BaseMessage>>): AsyncGenerator<string, void> {
  for await (const chunk of await run()) {
    const text = typeof chunk === 'string' ? chunk : chunk?.text;
    demand(typeof text === 'string', "The chain's output", 'a string or a message', chunk, 'INVALID_INPUT');
    yield text;
  }
}
