// The ways in which a question of a pipeline can end, each told to its watch.
import type { Draft } from '../../answer/generate.ts';
import type { CallOptions } from '../../core/call.ts';
import type { CheckedPiece, Releasing } from '../../verify/release/outcome.ts';
import { release } from '../../verify/release/release.ts';
import type { ConversationSearch } from '../result.ts';
import { loggedGate } from './log-row.ts';
import type { Exchange, Watch } from './watch.ts';

export function exchangeOf(found: ConversationSearch, policy: Exchange['policy'], evidence = found.evidence): Exchange {
  const context = evidence.map(({ documentId, about, text }) => ({
    id: documentId,
    ...(about && { title: about }),
    text,
  }));
  return { question: found.searchedQuestion ?? '', context, gate: loggedGate(found), policy };
}

/** For a question that was refused, or only searched for. */
export async function reportUnanswered(watch: Watch, exchange: Exchange): Promise<void> {
  const status = exchange.gate?.hasEvidence ? 'unverified' : 'no-evidence';
  const report = (): Promise<void> => watch.begin().report(exchange, { status, answer: null, verification: null });
  return exchange.policy === 'observe' ? watch.later(report) : report();
}

/** Verifies the draft, and lets through what the policy allows. */
export async function* enforce(watch: Watch, exchange: Exchange, draft: Draft, call: CallOptions): Releasing {
  const check = watch.begin();
  for await (const event of release(check, { ...draft, ...exchange, policy: exchange.policy ?? 'flag' }, call)) {
    if (event.type === 'outcome') {
      const { status, shown, draft } = event;
      await check.report(exchange, { status, answer: null, verification: null, ...shown, draft });
    }
    yield event;
  }
}

/** Lets the draft through as it is written, returns all of it, and has it checked afterwards. */
export async function* observe(watch: Watch, exchange: Exchange, draft: Draft): AsyncGenerator<CheckedPiece, string> {
  let answer = '';
  for await (const text of typeof draft.answer === 'string' ? [draft.answer] : draft.answer) {
    if (text) yield { type: 'text', text, start: answer.length, claims: [] };
    answer += text;
  }
  watch.later(() => watch.verify(exchange, { answer, logprobs: draft.logprobs }));
  return answer;
}
