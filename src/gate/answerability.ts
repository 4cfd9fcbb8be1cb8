// A veto after the p-value. It can only refuse, so the false-alarm rate holds with it too.
import type { Answerability, AnswerJudgement } from '../core/answerability.ts';
import type { CallOptions } from '../core/call.ts';
import type { Span } from '../core/document.ts';
import { GroundwireError } from '../core/errors.ts';
import type { Reader } from '../core/models.ts';

/** Its offsets index the document. */
export interface ShortAnswer extends Span {
  readonly documentId: string;
  readonly text: string;
}

export interface Conclusion<Passage> {
  readonly hasEvidence: boolean;
  /** Best first. Empty when `hasEvidence` is false. */
  readonly evidence: readonly Passage[];
  /** The best passages that fell short. */
  readonly nearestMisses: readonly Passage[];
  /** Why there is no evidence, or null when there is. */
  readonly refusal: 'noise' | 'no-answer' | 'no-passages' | null;
  /** Set by `requireAnswer`. */
  readonly shortAnswer: ShortAnswer | null;
}

export const MISSES_SHOWN = 3;
const PASSAGES_READ = 2;
/** Chosen on other squad2 questions than those that bench/gate.ts reports on. */
const MIN_MARGIN = 0.5;

/** An extractive reader reads one passage at a time, up to the first in which it finds an answer. */
export function answerabilityFrom(reader: Reader): Answerability {
  return {
    id: reader.id,
    threshold: MIN_MARGIN,
    async score(cases, options) {
      const judgements = cases.map((): AnswerJudgement => ({ score: Number.NEGATIVE_INFINITY }));
      for (const [index, { question, passages }] of cases.entries()) {
        for (const [place, passage] of passages.slice(0, PASSAGES_READ).entries()) {
          const { margin, start, end } = (await reader.read([{ question, passage }], options))[0]!;
          if (margin > judgements[index]!.score)
            judgements[index] = { score: margin, answer: { passage: place, start, end } };
          if (margin >= MIN_MARGIN) break;
        }
      }
      return judgements;
    },
  };
}

/** The last word on the passages that passed, and the reason for a refusal. Without a model there is no veto. */
export async function conclude<Passage extends ShortAnswer>(
  found: { readonly question?: string; readonly passed: readonly Passage[]; readonly missed: readonly Passage[] },
  model: Answerability | undefined,
  options: CallOptions,
): Promise<Conclusion<Passage>> {
  const { question = '', passed, missed } = found;
  if (model && !question) throw new GroundwireError('INVALID_INPUT', 'To require an answer, the question needs text.');
  const refused = { hasEvidence: false, evidence: [], nearestMisses: missed, refusal: null, shortAnswer: null };
  if (passed.length === 0) return { ...refused, refusal: missed.length > 0 ? 'noise' : 'no-passages' };
  const accepted = { ...refused, hasEvidence: true, evidence: passed };
  if (!model) return accepted;

  const { score, answer } = (await model.score([{ question, passages: passed.map(({ text }) => text) }], options))[0]!;
  if (score < model.threshold)
    return { ...refused, nearestMisses: passed.slice(0, MISSES_SHOWN), refusal: 'no-answer' };
  if (!answer) return accepted;
  const { documentId, text, start } = passed[answer.passage]!;
  const span = { start: start + answer.start, end: start + answer.end };
  return { ...accepted, shortAnswer: { documentId, text: text.slice(answer.start, answer.end), ...span } };
}
