// Verifies an answer and lets through what the policy allows, for `ask` and the adapters alike.
import type { CallOptions } from '../../core/call.ts';
import type { GenerateRequest } from '../../core/models.ts';
import type { VerifyInput } from '../input.ts';
import { IS_PARTIAL } from '../partial.ts';
import type { Verification } from '../result.ts';
import type { Verifier } from '../verifier.ts';
import { type Chunks, flagBySentence, redactBySentence } from './by-sentence.ts';
import { lastEvent, outcomeOf, pieceOf, type Releasing } from './outcome.ts';
import { hidesUnbacked, needsWholeAnswer, type Policy, unbacked } from './policy.ts';

export type Rejected = NonNullable<GenerateRequest['rejected']>;

export interface ReleaseRequest extends Omit<VerifyInput, 'answer'> {
  /** Whole, or as it is written. */
  readonly answer: string | Chunks;
  readonly policy: Policy;
  /** Asks for a second answer, for "retry". Without one, the first is flagged. */
  readonly retry?: (rejected: Rejected) => Promise<Pick<VerifyInput, 'answer' | 'logprobs'> | undefined>;
}

/** An answer that is whole, or that the policy has to see whole, comes as one piece. */
export async function* release(
  verifier: Pick<Verifier, 'verify'>,
  request: ReleaseRequest,
  call: CallOptions = {},
): Releasing {
  const { question, context, logprobs, policy, retry } = request;
  function verify(answer: string, isPartial = false): Promise<Verification> {
    call.signal?.throwIfAborted();
    return verifier.verify(
      { question, context, logprobs, answer },
      { ...call, ...(isPartial && { [IS_PARTIAL]: true }) },
    );
  }
  if (typeof request.answer !== 'string' && !needsWholeAnswer(policy))
    return yield* (policy === 'redact' ? redactBySentence : flagBySentence)(verify, request.answer);

  const answer = await joined(request.answer);
  const draft = { answer, verification: await verify(answer) };
  const { verdict, method, claims } = draft.verification;
  if (verdict === 'ungrounded' && policy === 'retry') {
    const second = await retry?.({ answer, claims: unbacked(claims).map(({ text }) => text) });
    if (second) return yield* release(verifier, { question, context, ...second, policy: 'flag' }, call);
  }
  let outcome = outcomeOf(draft, verdict === 'ungrounded' && hidesUnbacked(policy) ? null : draft);
  // CGS judges the whole answer as one claim, so nothing would be left.
  if (!outcome.shown && policy === 'redact' && method !== 'cgs') {
    const again: typeof verify = async (text, ...rest) =>
      text === answer ? draft.verification : verify(text, ...rest);
    outcome = await lastEvent(redactBySentence(again, [answer]));
  }
  if (outcome.shown?.answer) yield pieceOf(outcome.shown.answer, 0, outcome.shown.verification.claims);
  yield outcome;
}

export async function joined(answer: ReleaseRequest['answer']): Promise<string> {
  if (typeof answer === 'string') return answer;
  let text = '';
  for await (const chunk of answer) text += chunk;
  return text;
}
