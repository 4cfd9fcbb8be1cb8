// Checks an answer that another framework has had written. Like all that the adapters import, it needs nothing of Node's.

import { smallTalkReply } from '../conversation/standalone.ts';
import type { CallOptions } from '../core/call.ts';
import type { Keys } from '../core/options.ts';
import { demand, demandOneOf } from '../core/validate.ts';
import type { AskResult } from '../pipeline/ask.ts';
import type { Verifier } from '../pipeline/create-verifier.ts';
import type { VerifyInput } from '../verify/input.ts';
import { markUnbacked, type Policy } from '../verify/release/policy.ts';
import { type CheckedAnswer, type Outcome, verifyStream, verifyWhole } from '../verify/release/verify-stream.ts';

/** The fields of `ask`'s result. `answer` is without marks or notice, and "unverified" means that the check failed. */
export type Checked = Pick<AskResult, 'status' | 'answer' | 'verification'>;

export interface CheckOptions<Policies extends Policy = Policy> {
  /** `createVerifier()`, or the client. */
  readonly verifier: Pick<Verifier, 'verify'>;
  /** Default "flag", which puts a mark after each unbacked claim. */
  readonly onUngrounded?: Policies;
  /** What the reader sees in place of an answer. */
  readonly notice?: string;
  /** Called for each answer. `draft` is what the LLM wrote, so it holds any text that was withheld or dropped. */
  readonly onVerdict?: (result: Checked & { readonly draft?: CheckedAnswer }) => void | Promise<void>;
  /** Without it, a check that fails also fails the call. With it, the answer goes on as "unverified". */
  readonly onError?: (error: unknown) => void | Promise<void>;
}

export const CHECK_KEYS: Keys<CheckOptions> = {
  verifier: true,
  onUngrounded: true,
  notice: true,
  onVerdict: true,
  onError: true,
};

export interface Task extends CallOptions {
  readonly question: string;
  readonly context: () => VerifyInput['context'] | Promise<VerifyInput['context']>;
  /** Whole, or as it is written. */
  readonly answer: string | AsyncIterable<string>;
  /** Whether the user's "OK" led to work, and so was more than small talk. */
  readonly hasActed?: boolean;
  /** Asks for a second answer. Without one, the first is flagged. */
  readonly retry?: (draft: CheckedAnswer) => Promise<string | undefined>;
}

export type Concluded = Checked & { readonly draft?: CheckedAnswer };

export const NOTICE = "I can't answer that from the sources.";
const UNCHECKED = '[not checked against the sources]';

export function validateCheckOptions(options: CheckOptions, policies: readonly Policy[]): void {
  const { verifier, onUngrounded, notice = NOTICE } = options;
  demand(typeof verifier?.verify === 'function', 'verifier', 'the result of createVerifier(), or the client', verifier);
  demandOneOf('onUngrounded', onUngrounded, policies);
  demand(typeof notice === 'string', 'notice', 'a string', notice);
}

/** Yields what the reader may see, with its marks. When the answer returned is null, nothing was yielded. */
export async function* check(options: CheckOptions, task: Task): AsyncGenerator<string, Concluded> {
  const { verifier, onUngrounded: policy = 'flag', onError } = options;
  const { question, signal } = task;
  const courtesy = task.hasActed ? undefined : smallTalkReply(question);
  const source = new Source(task.answer);
  let released = '';

  async function* release(): AsyncGenerator<string, Outcome> {
    const onUngrounded = policy === 'retry' ? 'flag' : policy;
    const input = { question, context: await task.context(), onUngrounded };
    if (typeof task.answer !== 'string' && policy !== 'retry' && !courtesy) {
      for await (const next of verifyStream(verifier, input, source, { signal })) {
        if (next.type === 'outcome') return next;
        released += next.text;
        yield markUnbacked(next.text, next.claims, next.start);
      }
    }
    let outcome = await verifyWhole(verifier, { ...input, answer: await source.whole() }, { signal });
    if (courtesy) return outcome;
    if (policy === 'retry' && outcome.draft.verification.verdict === 'ungrounded') {
      const answer = await source.replace(async () => task.retry?.(outcome.draft));
      if (answer) outcome = await verifyWhole(verifier, { ...input, answer }, { signal });
    }
    if (outcome.shown) yield markUnbacked(outcome.shown.answer, outcome.shown.verification.claims);
    return outcome;
  }

  let outcome: Outcome | undefined;
  try {
    outcome = yield* release();
  } catch (error) {
    if (!onError || source.hasFailed || signal?.aborted) throw error;
    await onError(error);
  }

  // A reply to "Thanks" that makes up a fact gives way to a stock one: a mark or a refusal would be out of place.
  if (courtesy) {
    const own = outcome?.draft.verification.verdict === 'ungrounded' ? undefined : outcome?.draft;
    yield own?.answer ?? courtesy;
    return { status: 'small-talk', answer: courtesy, verification: null, ...own, draft: outcome?.draft };
  }
  if (outcome) return concluded(outcome);

  const whole = await source.whole();
  if (policy === 'redact' || policy === 'withhold')
    return { status: 'unverified', answer: released || null, verification: null };
  yield `${whole.slice(released.length).trimEnd()}\n\n${UNCHECKED}`;
  return { status: 'unverified', answer: whole, verification: null };
}

function concluded({ shown, draft }: Outcome): Concluded {
  if (!shown) return { status: 'withheld', answer: null, verification: null, draft };
  if (shown.answer !== draft.answer) return { status: 'redacted', ...shown, draft };
  const statuses = { grounded: 'answered', ungrounded: 'flagged', 'no-claims': 'declined' } as const;
  return { status: statuses[shown.verification.verdict], ...shown, draft };
}

/** The LLM's text. It can still be read to its end when the check has given up, and tells its own failure from that. */
class Source implements AsyncIterable<string> {
  hasFailed = false;
  #text = '';
  readonly #chunks: AsyncIterator<string> | Iterator<string>;

  constructor(answer: Task['answer']) {
    this.#chunks = typeof answer === 'string' ? [answer].values() : answer[Symbol.asyncIterator]();
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<string> {
    for (;;) {
      const { done, value } = await this.#watch(async () => this.#chunks.next());
      if (done) return;
      this.#text += value;
      yield value;
    }
  }

  async whole(): Promise<string> {
    for await (const _ of this);
    return this.#text;
  }

  async replace(write: () => Promise<string | undefined>): Promise<string | undefined> {
    const text = await this.#watch(write);
    this.#text = text || this.#text;
    return text;
  }

  #watch<Result>(read: () => Promise<Result>): Promise<Result> {
    return read().catch((error: unknown) => {
      this.hasFailed = true;
      throw error;
    });
  }
}
