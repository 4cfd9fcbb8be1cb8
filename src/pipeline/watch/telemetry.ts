// A span and an evaluation event for each verdict, after OpenTelemetry's conventions for generative AI.
import { type Attributes, type Context, context, SpanStatusCode } from '@opentelemetry/api';
import type { CallOptions } from '../../core/call.ts';
import { demandOptions, type Keys } from '../../core/options.ts';
import { errorTypeOf, tracer } from '../../core/trace.ts';
import { demand, demandKind } from '../../core/validate.ts';
import type { VerifyInput } from '../../verify/input.ts';
import { unbacked } from '../../verify/release/policy.ts';
import type { Verification } from '../../verify/result.ts';
import type { Verifier } from '../../verify/verifier.ts';

export interface TelemetryOptions {
  /** Adds the question, the answer and the reasons for a verdict. By default, no text is recorded. */
  readonly recordText?: boolean;
  /** An OpenTelemetry logger, which gets each evaluation event as a log record too. */
  readonly logger?: { emit(record: object): void };
}

/** The call of the LLM that an answer came from. */
export interface Origin {
  readonly parent: Context;
  responseId?: string;
}

interface Evaluation extends Partial<Pick<VerifyInput, 'question' | 'answer'>> {
  readonly origin: Origin;
  /** Since the epoch, in milliseconds. */
  readonly startTime?: number;
  readonly verification?: Verification;
  readonly error?: unknown;
  readonly status?: string;
  readonly policy?: string | null;
}

/** On the options of a call whose caller records the verdict, which may rest on several calls. */
export const IS_WATCHED = Symbol('isWatched');

const EVENT = 'gen_ai.evaluation.result';

export function validateTelemetry(options: TelemetryOptions = {}): void {
  demandOptions('telemetry', options, { recordText: true, logger: true } satisfies Keys<TelemetryOptions>);
  const { recordText = false, logger } = options;
  demand(typeof recordText === 'boolean', 'recordText', 'true or false', recordText);
  demandKind(logger === undefined || typeof logger?.emit === 'function', 'logger', 'an OpenTelemetry logger', logger);
}

export function originHere(): Origin {
  return { parent: context.active() };
}

/** Without a verification, it records a check that failed. */
export function recordEvaluation(evaluation: Evaluation, { recordText, logger }: TelemetryOptions = {}): void {
  const { origin, startTime, verification, question, answer } = evaluation;
  const errorType = verification ? undefined : errorTypeOf(evaluation.error);
  const faults = unbacked(verification?.claims ?? []);
  const explanation = faults.map(({ text, reason }) => `"${text}": ${reason}`).join('\n');
  const event = present({
    'gen_ai.evaluation.name': 'groundedness',
    'gen_ai.evaluation.score.label': verification?.verdict,
    'gen_ai.evaluation.score.value': verification?.claims.length ? 1 - verification.risk : undefined,
    'gen_ai.evaluation.explanation': (recordText && explanation) || undefined,
    'gen_ai.response.id': origin.responseId,
    'error.type': errorType,
  });
  const attributes = present({
    'groundwire.status': evaluation.status,
    'groundwire.policy': evaluation.policy ?? undefined,
    ...(verification && {
      'groundwire.verdict': verification.verdict,
      'groundwire.risk': verification.risk,
      'groundwire.method': verification.method,
      'groundwire.claims': verification.claims.length,
      'groundwire.claims_unbacked': faults.length,
      'groundwire.claims_judged': verification.claims.filter(({ decidedBy }) => decidedBy === 'judge').length,
    }),
    ...(recordText && { 'groundwire.question': question, 'groundwire.answer': answer }),
    'error.type': errorType,
  });
  const span = tracer().startSpan('groundwire.verify', { startTime, attributes }, origin.parent);
  if (errorType) span.setStatus({ code: SpanStatusCode.ERROR });
  span.addEvent(EVENT, event).end();
  logger?.emit({ eventName: EVENT, attributes: event, context: origin.parent });
}

/** A verifier that records its own verdicts, for when it is called directly. */
export function traced(verifier: Verifier, options: TelemetryOptions | undefined): Verifier {
  validateTelemetry(options);
  async function recorded(
    inputs: readonly VerifyInput[],
    call: CallOptions | undefined,
    verify: () => Promise<Verification[]>,
  ): Promise<Verification[]> {
    if (IS_WATCHED in Object(call)) return verify();
    const begun = { origin: originHere(), startTime: Date.now() };
    const results = await verify().catch((error: unknown) => {
      recordEvaluation({ ...begun, error }, options);
      throw error;
    });
    for (const [row, verification] of results.entries()) {
      const { question, answer } = inputs[row]!;
      recordEvaluation({ ...begun, question, answer, verification }, options);
    }
    return results;
  }
  return {
    ...verifier,
    verify: async (input, call) =>
      (await recorded([input], call, async () => [await verifier.verify(input, call)]))[0]!,
    verifyMany: (inputs, call) => recorded(inputs, call, () => verifier.verifyMany(inputs, call)),
  };
}

function present(attributes: Attributes): Attributes {
  return Object.fromEntries(Object.entries(attributes).filter(([, value]) => value !== undefined));
}
