import type { Span } from '../core/document.ts';
import type { Statement } from './evidence/sources.ts';

/** What code found wrong with a claim, whatever a model says. The offsets index the claim's text. */
export interface Fault {
  readonly verdict: 'unsupported' | 'contradicted';
  readonly reason: string;
  readonly offending: readonly Span[];
  /** The one that the reason speaks of. */
  readonly statement?: Statement;
}
