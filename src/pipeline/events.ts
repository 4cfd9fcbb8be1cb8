import type { CheckedPiece } from '../verify/release/verify-stream.ts';
import type { AskResult } from './result.ts';
import type { AskEvent } from './types.ts';

/** The pieces, then the result. An answer that was not released sentence by sentence comes as one piece. */
export async function* eventsOf(answering: AsyncGenerator<CheckedPiece, AskResult>): AsyncGenerator<AskEvent> {
  let hasReleased = false;
  async function* events(): AsyncGenerator<AskEvent> {
    const result = yield* answering;
    const claims = result.verification?.claims ?? [];
    if (!hasReleased && result.answer) yield { type: 'text', text: result.answer, start: 0, claims };
    yield { type: 'result', result };
  }
  for await (const event of events()) {
    hasReleased = true;
    yield event;
  }
}
