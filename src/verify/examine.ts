// Gathers everything that is known about each claim. Weighing it is left to risk.ts, so that weights can be refitted.
import type { CallOptions } from '../core/call.ts';
import type { Entailer } from '../core/models.ts';
import { trimSpan } from '../text/sentences.ts';
import { keywordsOf } from '../text/words.ts';
import { type Inquiry, inSourcesNotation, type Readings, readClaims } from './checkers/pairwise.ts';
import { type Claim, splitClaims } from './claims/split-claims.ts';
import { type EvidenceSpan, findQuotation } from './evidence/quotation.ts';
import { selectEvidence } from './evidence/select.ts';
import { analyse, readSources, type Sources } from './evidence/sources.ts';
import { riskOf, SHIPPED } from './risk.ts';
import { type Comparison, compare } from './signals/comparison.ts';
import { entailerSignals, isFirmlyRejected } from './signals/entailer-signals.ts';
import { LIGHT } from './signals/light-words.ts';
import { isPlainEdit, wordSignals } from './signals/word-signals.ts';

/** An answer to check, after validation. */
export interface Case {
  readonly question: string;
  readonly answer: string;
  readonly passages: readonly string[];
  readonly logprobs?: readonly number[];
}

export type Signals = Readonly<Record<string, number>>;

export interface Weighable extends Inquiry {
  readonly kind: 'weighed';
  readonly comparison: Comparison;
  readonly signals: Signals;
  /** Whether a signal objects so plainly that the weights may not overrule it. */
  readonly isPlainlyUnbacked: boolean;
  readonly readings?: Readings;
}

export type Finding =
  | Weighable
  | { readonly kind: 'quoted'; readonly claim: Claim; readonly evidence: EvidenceSpan }
  | { readonly kind: 'no-context'; readonly claim: Claim };

/** The findings on each case's claims. Without an entailer, only the words are compared. */
export async function examine(
  cases: readonly Case[],
  entailer: Entailer | undefined,
  options: CallOptions,
): Promise<Finding[][]> {
  const findings = cases.map(compareWords);
  const open = findings.flat().filter((finding) => finding.kind === 'weighed');
  if (!entailer) return findings;
  const readings = await readClaims(entailer, open, wouldBeFlagged, options);
  let next = 0;
  return findings.map((claims) =>
    claims.map((finding) => (finding.kind === 'weighed' ? withReadings(finding, readings[next++]!) : finding)),
  );
}

/** By the shipped weights, whatever the verifier's own, so that findings can be weighed anew without the model. */
function wouldBeFlagged(finding: Weighable, readings: Readings): boolean {
  return riskOf(SHIPPED.claims, withReadings(finding, readings)) >= SHIPPED.claims.threshold;
}

function withReadings(finding: Weighable, readings: Readings): Weighable {
  const signals = { ...finding.signals, ...entailerSignals(readings) };
  return { ...finding, readings, signals, isPlainlyUnbacked: finding.isPlainlyUnbacked || isFirmlyRejected(readings) };
}

/** Whether the context has every claim of the answer word for word, so that no model is needed. */
export function isQuotation(one: Case): boolean {
  const claims = claimsOf(one);
  return claims.length > 0 && claims.every((claim) => findQuotation(one.passages, one.answer, claim));
}

/** What would be an aside in an answer, such as "Please ask your manager.", is a claim when quoted from the context. */
function claimsOf({ question, answer, passages }: Case): Claim[] {
  let known: ReadonlySet<string> | undefined;
  const claims = splitClaims(answer, question, (text) => {
    known ??= new Set(passages.flatMap(keywordsOf));
    return keywordsOf(text).some((stem) => known!.has(stem) && !LIGHT.has(stem));
  });
  if (claims.length > 0 || answer.trim() === '') return claims;
  const whole = { ...trimSpan(answer, 0, answer.length), assertion: answer, statement: answer };
  return findQuotation(passages, answer, whole) ? [whole] : [];
}

function compareWords(one: Case): Finding[] {
  const { question, answer, passages } = one;
  const asked = analyse(question);
  let sources: Sources | undefined;
  return claimsOf(one).map((claim) => {
    const evidence = findQuotation(passages, answer, claim);
    if (evidence) return { kind: 'quoted', claim, evidence };
    sources ??= readSources(passages);
    if (sources.statements.length === 0) return { kind: 'no-context', claim };
    const stated = analyse(claim.statement);
    const selection = selectEvidence(sources, stated, asked);
    const comparison = compare(sources, selection, stated, asked, claim.denied ?? false);
    const respelt = { ...claim, statement: inSourcesNotation(stated, comparison.nearby.slice(0, 4)) };
    return {
      kind: 'weighed',
      claim: respelt,
      sources,
      selection,
      comparison,
      signals: wordSignals(stated, comparison),
      isPlainlyUnbacked: isPlainEdit(comparison),
    };
  });
}
