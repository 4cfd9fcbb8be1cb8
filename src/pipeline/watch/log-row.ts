// What a log holds. Its `question`, `answer` and `context` are those of any file of answers.
import type { SearchResult } from '../../collection/search/result.ts';
import type { VerifyInput } from '../../verify/input.ts';
import type { Policy } from '../../verify/release/policy.ts';
import type { Verification } from '../../verify/result.ts';
import type { AskResult } from '../result.ts';

export interface LoggedGate
  extends Pick<SearchResult, 'hasEvidence'>,
    Partial<Pick<SearchResult, 'refusal' | 'pValue' | 'zScore' | 'sigma'>> {
  /** The document of the best passage, whether or not that passed. */
  readonly nearest?: string;
}

/** One question, and what became of it. */
export interface LogRow {
  readonly id: string;
  /** In ISO 8601. */
  readonly time: string;
  /** A follow-up is logged as it was made to stand alone. */
  readonly question: string;
  /** Null where no gate was seen to decide. */
  readonly gate: LoggedGate | null;
  readonly status: AskResult['status'];
  /** The policy in force. Null for an answer that was only verified. */
  readonly policy: Policy | null;
  /** As it was written, before any mark or redaction. Null when the question was refused, or only searched for. */
  readonly answer: string | null;
  readonly context: VerifyInput['context'];
  /** Of `answer`. Null when there is none, or the check failed. */
  readonly verification: Verification | null;
  /** What the check took. */
  readonly milliseconds: number | null;
}

export type LogEntry = Pick<LogRow, 'answer' | 'context' | 'verification'> & Partial<LogRow>;

export interface Log {
  /** Adds a row. What is left out is filled in, so an answer with its context and verification will do. */
  append(entry: LogEntry): Promise<void>;
}

export function loggedGate(found: SearchResult): LoggedGate {
  const { hasEvidence, refusal, pValue, zScore, sigma, evidence, nearestMisses } = found;
  return { hasEvidence, refusal, pValue, zScore, sigma, nearest: (evidence[0] ?? nearestMisses[0])?.documentId };
}
