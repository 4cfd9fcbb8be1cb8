import type { CallOptions } from '../core/call.ts';
import type { Span } from '../core/document.ts';
import { GroundwireError } from '../core/errors.ts';
import type { Reader } from '../core/models.ts';

/** Its offsets index the document. */
export interface ShortAnswer extends Span {
  readonly documentId: string;
  readonly text: string;
}

const PASSAGES_READ = 2;
/** Chosen on other squad2 questions than those that bench/gate.ts reports on. */
const MIN_MARGIN = 0.5;

/** The answer in the first passage where the reader finds one. */
export async function findShortAnswer(
  reader: Reader,
  question: string | undefined,
  evidence: readonly ShortAnswer[],
  options: CallOptions,
): Promise<ShortAnswer | null> {
  if (!question) throw new GroundwireError('INVALID_INPUT', 'To require an answer, the question needs text.');
  for (const { documentId, text, start } of evidence.slice(0, PASSAGES_READ)) {
    const [span] = await reader.read([{ question, passage: text }], options);
    if (span!.margin < MIN_MARGIN) continue;
    return { documentId, text: text.slice(span!.start, span!.end), start: start + span!.start, end: start + span!.end };
  }
  return null;
}
