// What the adapters add to `release`: marks, a notice and `onError`. Like all that they import, it needs nothing of Node's.

import type { CallOptions } from '../core/call.ts';
import type { Keys } from '../core/options.ts';
import { demand, demandOneOf } from '../core/validate.ts';
import type { AskResult } from '../pipeline/ask.ts';
import type { VerifyInput } from '../verify/input.ts';
import type { CheckedAnswer, Outcome } from '../verify/release/outcome.ts';
import { hidesUnbacked, markUnbacked, type Policy } from '../verify/release/policy.ts';
import { type Rejected, type ReleaseRequest, release } from '../verify/release/release.ts';
import type { Verifier } from '../verify/verifier.ts';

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

export interface Reply extends Pick<CallOptions, 'signal'> {
  readonly question: string;
  readonly context: () => VerifyInput['context'] | Promise<VerifyInput['context']>;
  /** Whole, or as it is written. */
  readonly answer: string | AsyncIterable<string>;
  /** The stock reply, when the question is small talk. */
  readonly smallTalk: string | undefined;
  readonly retry?: (rejected: Rejected) => Promise<string | undefined>;
}

export type CheckedDraft = Checked & { readonly draft?: CheckedAnswer };

export const NOTICE = "I can't answer that from the sources.";
const UNCHECKED = '[not checked against the sources]';

export function validateCheckOptions(options: CheckOptions, policies: readonly Policy[]): void {
  const { verifier, onUngrounded, notice = NOTICE } = options;
  demand(typeof verifier?.verify === 'function', 'verifier', 'the result of createVerifier(), or the client', verifier);
  demandOneOf('onUngrounded', onUngrounded, policies);
  demand(typeof notice === 'string', 'notice', 'a string', notice);
}

/** Yields what the reader may see, with its marks. When the answer returned is null, nothing was yielded. */
export async function* releaseMarked(
  { verifier, onUngrounded: policy = 'flag', onError }: CheckOptions,
  { question, context, answer, smallTalk, retry, signal }: Reply,
): AsyncGenerator<{ readonly text: string }, CheckedDraft> {
  const recording = new Recording(answer);
  let released = '';
  let outcome: Outcome | undefined;
  try {
    const request: ReleaseRequest = {
      question,
      context: await context(),
      answer: smallTalk || typeof answer === 'string' ? await recording.whole() : recording,
      policy: smallTalk ? 'flag' : policy,
      retry: (rejected) => recording.replace(async () => retry?.(rejected)),
    };
    for await (const event of release(verifier, request, { signal })) {
      if (event.type === 'outcome') outcome = event;
      else if (!smallTalk) {
        released += event.text;
        yield { text: markUnbacked(event.text, event.claims, event.start) };
      }
    }
  } catch (error) {
    if (!onError || recording.hasFailed || signal?.aborted) throw error;
    await onError(error);
  }

  const draft = outcome?.draft;
  // A reply to "Thanks" that makes up a fact gives way to a stock one: a mark or a refusal would be out of place.
  if (smallTalk) {
    const shown = draft && outcome?.status !== 'flagged' ? draft : { answer: smallTalk, verification: null };
    yield { text: shown.answer };
    return { status: 'small-talk', ...shown, draft };
  }
  if (outcome) return { status: outcome.status, answer: null, verification: null, ...outcome.shown, draft };

  const whole = await recording.whole();
  if (hidesUnbacked(policy)) return { status: 'unverified', answer: released || null, verification: null };
  yield { text: `${whole.slice(released.length).trimEnd()}\n\n${UNCHECKED}` };
  return { status: 'unverified', answer: whole, verification: null };
}

/** The LLM's text. It can still be read to its end when the check has given up, and tells its own failure from that. */
class Recording implements AsyncIterable<string> {
  hasFailed = false;
  #text = '';
  readonly #chunks: AsyncIterator<string> | Iterator<string>;

  constructor(answer: Reply['answer']) {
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

  async replace(write: () => Promise<string | undefined>): Promise<{ answer: string } | undefined> {
    const answer = await this.#watch(write);
    this.#text = answer || this.#text;
    return answer ? { answer } : undefined;
  }

  #watch<Result>(read: () => Promise<Result>): Promise<Result> {
    return read().catch((error: unknown) => {
      this.hasFailed = true;
      throw error;
    });
  }
}
