import type { DocumentInterface } from '@langchain/core/documents';
import type { BaseMessage } from '@langchain/core/messages';
import { _coerceToRunnable, type Runnable, RunnableLambda, type RunnableLike } from '@langchain/core/runnables';
import { smallTalkReply } from '../../conversation/small-talk.ts';
import { standaloneQuestion } from '../../conversation/standalone.ts';
import { demandOptions } from '../../core/options.ts';
import { demand } from '../../core/validate.ts';
import type { VerifyInput } from '../../verify/input.ts';
import {
  CHECK_KEYS,
  type Checked,
  type CheckedDraft,
  type CheckOptions,
  NOTICE,
  releaseMarked,
  validateCheckOptions,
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
const POLICIES = ['flag', 'redact', 'withhold'] as const;

export type VerificationOptions = CheckOptions<(typeof POLICIES)[number]>;

/** Runs a chain that answers from `context`, and checks its answer. With no context, the chain is not run. */
export function withVerification<Input extends AnswerInput = AnswerInput>(
  chain: RunnableLike<NoInfer<Input>, string | BaseMessage>,
  options: VerificationOptions,
): Runnable<Input, VerifiedOutput> {
  demandOptions('withVerification', options, CHECK_KEYS);
  validateCheckOptions(options, POLICIES);
  const { notice = NOTICE, onVerdict } = options;
  const answerer = _coerceToRunnable(chain);

  const verified = RunnableLambda.from<Input, unknown>(async function* (input, config) {
    const { question, messages } = turnOf(input);
    const context = passagesOf(input.context);
    const smallTalk = smallTalkReply(question);
    let result: CheckedDraft = { status: 'no-evidence', answer: null, verification: null };
    if (smallTalk || context.some(({ text }) => text.trim() !== '')) {
      const answer = textsOf(await answerer.stream(input, config));
      const reply = { question: standaloneQuestion(question, messages), context: () => context, answer, smallTalk };
      try {
        result = yield* releaseMarked(options, { ...reply, signal: config.signal });
      } finally {
        await answer.return();
      }
    }
    await onVerdict?.(result);
    const { status, answer, verification } = result;
    yield { text: answer === null ? notice : '', status, answer, verification };
  });
  return verified.withConfig({ runName: 'GroundwireVerification' }) as Runnable<Input, VerifiedOutput>;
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

async function* textsOf(chunks: AsyncIterable<string | BaseMessage>): AsyncGenerator<string, void> {
  for await (const chunk of chunks) {
    const text = typeof chunk === 'string' ? chunk : chunk?.text;
    demand(typeof text === 'string', "The chain's output", 'a string or a message', chunk, 'INVALID_INPUT');
    yield text;
  }
}
