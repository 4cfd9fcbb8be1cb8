import type { Span } from './document.ts';

/** Its offsets index the passage's `text`. */
export interface ScoredSentence extends Span {
  /** The mean, over its tokens, of the logit for being in the sentence that answers. */
  readonly logit: number;
}

/** What the answerability model makes of one passage. It is not part of the public interface. */
export interface AnswerJudgement {
  /** That the passage answers the question. */
  readonly probability: number;
  /** In the passage's order. Those that the model didn't read, such as boilerplate, are left out. */
  readonly sentences: readonly ScoredSentence[];
}
