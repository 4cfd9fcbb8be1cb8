// What the adapters add to `release`: marks, a notice and `onError`. Like all that they import, it needs nothing of Node's.

import type { CallOptions } from '../core/call.ts';
import type { Keys } from '../core/options.ts';
import { demand, demandOneOf } from '../core/validate.ts';
import type { Origin } from '../pipeline/watch/telemetry.ts';
import {
  type Checked,
  type CheckedDraft,
  type Exchange,
  type Verdict,
  WATCH_KEYS,
  Watch,
  type WatchOptions,
} from '../pipeline/watch/watch.ts';
import type { VerifyInput } from '../verify/input.ts';
import type { Outcome } from '../verify/release/outcome.ts';
import { hidesUnbacked, MARK, markUnbacked, type Policy } from '../verify/release/policy.ts';
import { type Rejected, type ReleaseRequest, release } from '../verify/release/release.ts';
import type { Verifier } from '../verify/verifier.ts';

export type { Checked, Verdict };

export interface CheckOptions<Policies extends Policy = Policy> extends WatchOptions {
  /** `createVerifier()`, or the client. */
  readonly verifier: Pick<Verifier, 'verify'>;
  /** Default "flag", which puts a mark after each unbacked claim. "observe" changes nothing, and checks afterwards. */
  readonly onUngrounded?: Policies;
  /** What "flag" adds. Default "[not backed by the sources]". */
  readonly mark?: string;
  /** What the reader sees in place of an answer. */
  readonly notice?: string;
  /** Without it, a check that fails also fails the call, unless it is observed. With it, the answer goes on as "unverified". */
  readonly onError?: WatchOptions['onError'];
}

export const CHECK_KEYS: Keys<CheckOptions> = {
  verifier: true,
  onUngrounded: true,
  mark: true,
  notice: true,
  ...WATCH_KEYS,
};

/** Options that have been checked, with every default filled in. */
export interface Checking extends Required<Pick<CheckOptions, 'mark' | 'notice'>>, Pick<CheckOptions, 'onError'> {
  readonly watch: Watch;
  readonly policy: Policy;
}

export interface Reply extends Pick<CallOptions, 'signal'>, Pick<Exchange, 'question' | 'gate'> {
  readonly context: () => VerifyInput['context'] | Promise<VerifyInput['context']>;
  /** Whole, or as it is written. */
  readonly answer: string | AsyncIterable<string>;
  /** The stock reply, when the question is small talk. */
  readonly smallTalk: string | undefined;
  readonly retry?: (rejected: Rejected) => Promise<string | undefined>;
  readonly origin?: Origin;
  /** For a bare value that isn't the answer to the question, and so must not be read as one. */
  readonly ignoresQuestion?: boolean;
}

export interface Released {
  readonly result: Checked;
  readonly context: Exchange['context'];
  /** Tells the callback and the log. */
  report(): Promise<void>;
}

const NOTICE = "I can't answer that from the sources.";
const UNCHECKED = '[not checked against the sources]';

export function checkingOf(options: CheckOptions, policies: readonly Policy[]): Checking {
  const { verifier, onUngrounded: policy = 'flag', mark = MARK, notice = NOTICE } = options;
  const watch = new Watch(verifier, options);
  demandOneOf('onUngrounded', policy, policies);
  demand(typeof mark === 'string', 'mark', 'a string', mark);
  demand(typeof notice === 'string', 'notice', 'a string', notice);
  return { watch, policy, mark, notice, onError: policy === 'observe' ? watch.warn : options.onError };
}

/** Yields what the reader may see, with its marks. When the answer returned is null, nothing was yielded. */
export async function* releaseMarked(
  { watch, policy, mark, onError }: Checking,
  reply: Reply,
): AsyncGenerator<{ readonly text: string }, Released> {
  const { question, gate, answer, smallTalk, retry, signal } = reply;
  const check = watch.begin(reply.origin);
  const recording = new Recording(answer);
  let context: Exchange['context'] = [];
  let released = '';
  let outcome: Outcome | undefined;
  try {
    context = await reply.context();
    const request: ReleaseRequest = {
      question: reply.ignoresQuestion ? '' : question,
      context,
      answer: smallTalk || typeof answer === 'string' ? await recording.whole() : recording,
      policy: smallTalk ? 'flag' : policy,
      retry: (rejected) => recording.replace(async () => retry?.(rejected)),
    };
    for await (const event of release(check, request, { signal })) {
      if (event.type === 'outcome') outcome = event;
      else if (!smallTalk) {
        released += event.text;
        yield { text: markUnbacked(event.text, event.claims, event.start, mark) };
      }
    }
  } catch (error) {
    if (!onError || recording.hasFailed || signal?.aborted) throw error;
    await onError(error);
  }

  const written = await recording.whole();
  const ended = ({ draft, ...result }: CheckedDraft): Released => ({
    result,
    context,
    report: () => check.report({ question, context, gate, policy }, { ...result, draft }, written),
  });
  const draft = outcome?.draft;
  // A reply to "Thanks" that makes up a fact gives way to a stock one: a mark or a refusal would be out of place.
  if (smallTalk && policy !== 'observe') {
    const shown = draft && outcome?.status !== 'flagged' ? draft : { answer: smallTalk, verification: null };
    yield { text: shown.answer };
    return ended({ status: 'small-talk', ...shown, draft });
  }
  if (outcome) {
    const status = smallTalk && outcome.status !== 'flagged' ? 'small-talk' : outcome.status;
    return ended({ status, answer: null, verification: null, ...outcome.shown, draft });
  }

  if (hidesUnbacked(policy)) return ended({ status: 'unverified', answer: released || null, verification: null });
  yield { text: `${written.slice(released.length).trimEnd()}\n\n${UNCHECKED}` };
  return ended({ status: 'unverified', answer: written, verification: null });
}

/** Reads past the text. */
export async function resultOf(texts: ReturnType<typeof releaseMarked>): Promise<Released> {
  for (;;) {
    const { done, value } = await texts.next();
    if (done) return value;
  }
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
