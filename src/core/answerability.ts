import type { CallOptions } from './call.ts';
import type { Span } from './document.ts';

export interface AnswerJudgement {
  /** Higher when the passages answer the question. */
  readonly score: number;
  /** The words that answer it, in the passage at that place, if the model points to any. */
  readonly answer?: Span & { readonly passage: number };
}

/** Judges whether passages answer a question, beyond being on its subject. It is not part of the public interface. */
export interface Answerability {
  readonly id: string;
  /** The lowest score that counts as an answer. */
  readonly threshold: number;
  /** One judgement a case. Its passages come best first, and there is at least one. */
  score(
    cases: readonly { readonly question: string; readonly passages: readonly string[] }[],
    options: CallOptions,
  ): Promise<AnswerJudgement[]>;
}
