import type { CallOptions } from './call.ts';
import type { Span } from './document.ts';

/** The offsets index the second text of the pair. */
export interface MarkedToken extends Span {
  readonly logit: number;
}

export interface Marking {
  /** One for each of the model's classes, in the order of training/recipes.py. */
  readonly probabilities: readonly number[];
  readonly tokens: readonly MarkedToken[];
  /** True when the pair was too long, so that the end of its longer text went unread. */
  readonly truncated: boolean;
}

/** A model that training/ made: it classes a pair of texts, and scores each token of the second. Not public. */
export interface Marker {
  readonly id: string;
  mark(pairs: readonly (readonly [first: string, second: string])[], options?: CallOptions): Promise<Marking[]>;
}
