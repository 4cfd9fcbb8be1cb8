// Has an answer written from the evidence, verifies it, and applies the policy.

import type { Evidence } from '../collection/search/search.ts';
import type { CallOptions } from '../core/call.ts';
import type { Generator } from '../core/models.ts';
import { type Policy, unbacked } from '../verify/release/policy.ts';
import { type CheckedPiece, type Outcome, releaseChecked, verifyWhole } from '../verify/release/verify-stream.ts';
import type { Verifier } from './create-verifier.ts';
import { type Draft, generate, generateLive } from './draft.ts';

export interface Task {
  readonly question: string;
  readonly evidence: readonly Evidence[];
  readonly verifier: Pick<Verifier, 'verify'> & Partial<Pick<Verifier, 'config'>>;
  readonly policy: Policy;
  readonly call: CallOptions;
}

export interface Written {
  readonly draft: Omit<Draft, 'text'>;
  readonly outcome: Outcome;
}

export async function check(draft: Draft, { question, verifier, policy, call }: Task): Promise<Written> {
  const { text: answer, evidence, logprobs } = draft;
  const onUngrounded = policy === 'retry' ? 'flag' : policy;
  const input = { question, answer, context: contextOf(evidence), logprobs, onUngrounded };
  return { draft, outcome: await verifyWhole(verifier, input, call) };
}

async function writeWhole(generator: Generator, task: Task): Promise<Written> {
  const { question, evidence, policy, call } = task;
  const first = await check(await generate(generator, { question, evidence }, call), task);
  const { answer, verification } = first.outcome.draft;
  if (policy !== 'retry' || verification.verdict !== 'ungrounded') return first;
  const rejected = { answer, claims: unbacked(verification.claims).map(({ text }) => text) };
  return check(await generate(generator, { question, evidence, rejected }, call), task);
}

/** When live, yields each sentence once it is checked, unless the policy or CGS has to see the end first. */
export async function* write(generator: Generator, task: Task, isLive: boolean): AsyncGenerator<CheckedPiece, Written> {
  const { question, evidence, verifier, policy, call } = task;
  const needsWhole = policy === 'withhold' || policy === 'retry' || verifier.config?.method === 'cgs';
  if (!isLive || !generator.stream || needsWhole) return await writeWhole(generator, task);
  const draft = generateLive(generator, { question, evidence }, call);
  const input = { question, context: contextOf(evidence), onUngrounded: policy };
  let outcome: Outcome | undefined;
  async function* pieces(): AsyncGenerator<CheckedPiece> {
    outcome = yield* releaseChecked(verifier, input, draft.chunks, call);
  }
  // A first piece without a claim is the whole reply, and a refusal, which is no answer.
  for await (const piece of pieces()) if (piece.start > 0 || piece.claims.length > 0) yield piece;
  return { draft, outcome: outcome! };
}

function contextOf(evidence: readonly Evidence[]): { id: string; text: string }[] {
  return evidence.map(({ documentId, text }) => ({ id: documentId, text }));
}
