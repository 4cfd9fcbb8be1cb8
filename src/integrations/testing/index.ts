// groundwire/testing: a matcher for Vitest and Jest, registered with `expect.extend({ toBeGroundedIn })`.

import type {} from 'expect';
import type {} from 'vitest';
import { demandOptions, type Keys } from '../../core/options.ts';
import { demand } from '../../core/validate.ts';
import type { Verifier, VerifierOptions } from '../../pipeline/create-verifier.ts';
import type { VerifyInput } from '../../verify/input.ts';
import { explain } from './explain.ts';

export interface GroundedOptions extends Pick<VerifyInput, 'question'> {
  /** A verifier, the client, or the options of `createVerifier`. By default, the default verifier. */
  readonly verifier?: Pick<Verifier, 'verify'> | VerifierOptions;
  /** Also passes an answer that asserts nothing, such as "I don't know" or an empty one. */
  readonly allowNoClaims?: boolean;
}

const KEYS: Keys<GroundedOptions> = { question: true, verifier: true, allowNoClaims: true };

interface GroundedMatchers {
  /** Passes when the context backs each claim of the answer. It must be awaited. */
  toBeGroundedIn(context: VerifyInput['context'], options?: GroundedOptions): Promise<void>;
}

declare module 'vitest' {
  // Its type parameters, which differ between versions, have defaults and so can be left out.
  interface Matchers extends GroundedMatchers {}
}

// The matchers of @types/jest.
declare global {
  namespace jest {
    interface Matchers<R> extends GroundedMatchers {}
  }
}

// The matchers of @jest/globals.
declare module 'expect' {
  interface Matchers<R> extends GroundedMatchers {}
}

/** Bad input and a failed check are thrown, since `.not` would turn a mere failure into a pass. */
export async function toBeGroundedIn(
  answer: unknown,
  context: VerifyInput['context'],
  options: GroundedOptions = {},
): Promise<{ pass: boolean; message: () => string }> {
  demandOptions('toBeGroundedIn', options, KEYS);
  const { question, verifier = {}, allowNoClaims = false } = options;
  demand(typeof answer === 'string', 'The value given to expect()', 'the answer as a string', answer, 'INVALID_INPUT');
  demand(Object(verifier) === verifier, 'verifier', 'a verifier, the client, or options for a verifier', verifier);
  const input = { question, answer: answer as string, context };
  const verification = await ('verify' in verifier ? verifier : await localVerifier(verifier)).verify(input);
  const pass = verification.verdict === 'grounded' || (allowNoClaims && verification.verdict === 'no-claims');
  return { pass, message: () => explain(verification, input, pass) };
}

const verifiers = new Map<string, Verifier>();

/** Imported late, so that tests that use the client need no Node module. Kept, so that its model loads once. */
async function localVerifier(options: VerifierOptions): Promise<Verifier> {
  const { createVerifier } = await import('../../pipeline/create-verifier.ts');
  if ([options.entailer, options.embedder].some((model) => typeof model === 'object')) return createVerifier(options);
  const key = JSON.stringify(options);
  if (!verifiers.has(key)) verifiers.set(key, createVerifier(options));
  return verifiers.get(key)!;
}
