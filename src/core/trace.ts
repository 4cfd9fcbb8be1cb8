// OpenTelemetry's API does nothing until the application registers an SDK.
import { type Attributes, SpanStatusCode, type Tracer, trace } from '@opentelemetry/api';
import { GroundwireError } from './errors.ts';

export function tracer(): Tracer {
  return trace.getTracer('groundwire');
}

/** Runs the work in a span, which is then given the attributes of its result. */
export function inSpan<Result>(
  name: string,
  work: () => Promise<Result>,
  describe: (result: Result) => Attributes,
): Promise<Result> {
  return tracer().startActiveSpan(name, async (span) => {
    try {
      const result = await work();
      span.setAttributes(describe(result));
      return result;
    } catch (error) {
      span.setAttribute('error.type', errorTypeOf(error)).setStatus({ code: SpanStatusCode.ERROR });
      throw error;
    } finally {
      span.end();
    }
  });
}

/** An error's message is left out of traces, since it may quote users' text. */
export function errorTypeOf(error: unknown): string {
  return error instanceof GroundwireError ? error.code : error instanceof Error ? error.name : '_OTHER';
}
