import type { Index } from '../collection/open-index.ts';
import type { Generator } from '../core/models.ts';
import { demandOptions, type Keys } from '../core/options.ts';
import { demandKind, demandOneOf } from '../core/validate.ts';
import { POLICIES, type Policy } from '../verify/release/policy.ts';
import type { Verifier } from './create-verifier.ts';
import { CONVERSATION_KEYS, type ConversationOptions } from './search-in-conversation.ts';

export interface PipelineOptions {
  readonly index: Index;
  /** Without one, the answer quotes the sources. */
  readonly generator?: Generator;
  readonly verifier?: Pick<Verifier, 'verify'> & Partial<Pick<Verifier, 'config'>>;
}

export interface AskOptions extends ConversationOptions {
  /**
   * For an answer with an unbacked claim. "flag", the default, reports the claim, "redact" drops it, "withhold" drops
   * the answer, and "retry" tells the LLM once what was unbacked, and flags what still is.
   */
  readonly onUngrounded?: Policy;
  /** Adds a redacted, withheld or declined draft to the result. */
  readonly includeDraft?: boolean;
}

const PIPELINE_KEYS: Keys<PipelineOptions> = { index: true, generator: true, verifier: true };
const ASK_KEYS: Keys<AskOptions> = { onUngrounded: true, includeDraft: true, ...CONVERSATION_KEYS };

export function validateAskOptions(method: 'ask' | 'stream' | 'compare', options: AskOptions): void {
  demandOptions(method, options, method === 'compare' ? { k: true, ...ASK_KEYS } : ASK_KEYS);
  demandOneOf('onUngrounded', options.onUngrounded, POLICIES);
}

export function validateParts(parts: PipelineOptions): void {
  demandOptions('createPipeline', parts, PIPELINE_KEYS);
  const { generator, verifier } = parts;
  const isGenerator = typeof generator?.id === 'string' && typeof generator.generate === 'function';
  const requirement = 'the result of createGenerator(), or an object with `id` and `generate`';
  demandKind(generator === undefined || isGenerator, 'generator', requirement, generator);
  const isVerifier = typeof verifier?.verify === 'function';
  demandKind(
    verifier === undefined || isVerifier,
    'verifier',
    'the result of createVerifier(), or the client',
    verifier,
  );
}
