// Tells the application what became of each answer. The adapters import it, so it needs nothing of Node's.
import type { CallOptions } from '../../core/call.ts';
import { GroundwireError, messageOf } from '../../core/errors.ts';
import type { Keys } from '../../core/options.ts';
import { demand, demandCount, demandKind } from '../../core/validate.ts';
import type { VerifyInput } from '../../verify/input.ts';
import { type CheckedAnswer, statusOf } from '../../verify/release/outcome.ts';
import type { Verification } from '../../verify/result.ts';
import type { Verifier } from '../../verify/verifier.ts';
import { Backlog } from './backlog.ts';
import type { Log, LogRow } from './log-row.ts';
import {
  IS_WATCHED,
  type Origin,
  originHere,
  recordEvaluation,
  type TelemetryOptions,
  validateTelemetry,
} from './telemetry.ts';

/** The fields of `ask`'s result. `answer` is without marks or notice, and "unverified" means that it wasn't checked. */
export type Checked = Pick<LogRow, 'status' | 'answer' | 'verification'>;

/** `draft` is what the LLM wrote, so it holds any text that was withheld or dropped. */
export type CheckedDraft = Checked & { readonly draft?: CheckedAnswer };

/** What an answer replied to, and under which policy. */
export type Exchange = Pick<LogRow, 'question' | 'context' | 'gate' | 'policy'>;

export interface Verdict extends Checked, Exchange, Pick<LogRow, 'milliseconds'> {
  /** What the LLM wrote, so it holds any text that was withheld or dropped. */
  readonly draft?: CheckedAnswer;
}

export interface WatchOptions {
  /** Called for each answer. With "observe", that is after the caller has it. */
  readonly onVerdict?: (verdict: Verdict) => void | Promise<void>;
  /** Gets what fails without failing the call: an observed check, or the log. By default the first is printed. */
  readonly onError?: (error: unknown) => void | Promise<void>;
  /** `createLog(path)`, which gets a row for each question. */
  readonly log?: Log;
  /** The most observed answers that may await their check. More are shed. Default 100. */
  readonly maxQueue?: number;
  readonly telemetry?: TelemetryOptions;
}

export const WATCH_KEYS: Keys<WatchOptions> = {
  onVerdict: true,
  onError: true,
  log: true,
  maxQueue: true,
  telemetry: true,
};

/** Of all the answers so far. */
export interface CheckCounts {
  readonly checked: number;
  readonly failed: number;
  /** Those that went unchecked because the queue was full. */
  readonly shed: number;
}

export interface Flushable {
  /** Waits for the checks of the answers observed so far, with their callbacks and log rows. It never rejects. */
  flush(): Promise<CheckCounts>;
}

/** The check of one answer, which may take several calls of `verify`. */
export interface Check extends Pick<Verifier, 'verify'> {
  /** `written` is the LLM's text, for when the check failed. */
  report(exchange: Exchange, result: CheckedDraft, written?: string): Promise<void>;
}

export class Watch implements Flushable {
  readonly #verifier: Pick<Verifier, 'verify'>;
  readonly #options: WatchOptions;
  readonly #backlog: Backlog;
  readonly #counts = { checked: 0, failed: 0, shed: 0 };
  #hasWarned = false;

  constructor(verifier: Pick<Verifier, 'verify'>, options: WatchOptions = {}) {
    const { onVerdict, onError, log, maxQueue = 100 } = options;
    const isVerifier = typeof verifier?.verify === 'function';
    demandKind(isVerifier, 'verifier', 'the result of createVerifier(), or the client', verifier);
    for (const [name, callback] of Object.entries({ onVerdict, onError }))
      demand(callback === undefined || typeof callback === 'function', name, 'a function', callback);
    demand(log === undefined || typeof log?.append === 'function', 'log', 'the result of createLog(path)', log);
    demandCount('maxQueue', maxQueue, 1);
    validateTelemetry(options.telemetry);
    this.#verifier = verifier;
    this.#options = options;
    this.#backlog = new Backlog(maxQueue);
  }

  begin(origin: Origin = originHere()): Check {
    const { telemetry } = this.#options;
    let startTime: number | undefined;
    let milliseconds: number | null = null;
    return {
      verify: async (input, call) => {
        startTime ??= Date.now();
        const start = performance.now();
        const watched = { ...call, [IS_WATCHED]: true };
        try {
          return await this.#verifier.verify(input, watched);
        } catch (error) {
          if (!call?.signal?.aborted) recordEvaluation({ origin, startTime, error }, telemetry);
          throw error;
        } finally {
          milliseconds = (milliseconds ?? 0) + performance.now() - start;
        }
      },
      report: (exchange, { draft, ...result }, written) => {
        if (draft) recordEvaluation({ origin, startTime, ...exchange, ...result, ...draft }, telemetry);
        return this.#report({ ...exchange, ...result, draft, milliseconds }, written);
      },
    };
  }

  /** Checks and reports an answer that is shown as it was written. */
  async verify(
    exchange: Exchange,
    input: Pick<VerifyInput, 'answer' | 'logprobs'>,
    call?: CallOptions,
  ): Promise<Verification> {
    const { question, context, policy } = exchange;
    const { answer } = input;
    const check = this.begin();
    const verification = await check.verify({ question, context, ...input }, call).catch(async (error: unknown) => {
      if (policy === 'observe') await check.report(exchange, { status: 'unverified', answer, verification: null });
      throw error;
    });
    const draft = { answer, verification };
    await check.report(exchange, { status: statusOf(verification), ...draft, draft });
    return verification;
  }

  /** Does the work once the caller has gone on, or sheds it. Its failure goes to `onError`. */
  later(work: () => Promise<unknown>): void {
    if (this.#backlog.add(() => work().then(() => {}, this.warn))) return;
    const message = `An answer went unchecked, since the queue is full: ${++this.#counts.shed} so far.`;
    const error = new GroundwireError('LIMIT_EXCEEDED', `${message} Raise \`maxQueue\`, or check on a server.`);
    recordEvaluation({ origin: originHere(), error }, this.#options.telemetry);
    void this.warn(error);
  }

  readonly warn = async (error: unknown): Promise<void> => {
    try {
      if (!this.#options.onError) throw error;
      await this.#options.onError(error);
    } catch (unhandled) {
      if (!this.#hasWarned) console.warn(`groundwire: ${messageOf(unhandled)} (Only \`onError\` gets further errors.)`);
      this.#hasWarned = true;
    }
  };

  readonly flush = async (): Promise<CheckCounts> => {
    await this.#backlog.flush();
    return { ...this.#counts };
  };

  async #report(verdict: Verdict, written: string | undefined): Promise<void> {
    const { log, onVerdict } = this.#options;
    const { draft, ...row } = verdict;
    const answer = written ?? row.answer;
    if (draft) this.#counts.checked++;
    else if (answer !== null) this.#counts.failed++;
    try {
      if (row.status !== 'small-talk') await log?.append({ ...row, answer, ...draft });
    } catch (error) {
      await this.warn(error);
    }
    await onVerdict?.(verdict);
  }
}
