// Gathers everything that is known about each claim. Weighing it is left to risk.ts, so that weights can be refitted.
import type { CallOptions } from '../core/call.ts';
import { trimSpan } from '../text/sentences.ts';
import { keywordsOf } from '../text/words.ts';
import { assessed, type ClaimChecker } from './checkers/checker.ts';
import { type Claim, splitClaims } from './claims/split-claims.ts';
import { inSourcesNotation } from './evidence/notation.ts';
import { findQuotation } from './evidence/quotation.ts';
import { selectEvidence } from './evidence/select.ts';
import { analyse, readSources, type Sources } from './evidence/sources.ts';
import type { Finding } from './finding.ts';
import type { Case } from './input.ts';
import { isPlainEdit } from './overrides.ts';
import { compare } from './signals/comparison.ts';
import { LIGHT } from './signals/light-words.ts';
import { wordSignals } from './signals/word-signals.ts';

/** The findings on each case's claims. */
export async function examine(cases: readonly Case[], checker: ClaimChecker, call: CallOptions): Promise<Finding[][]> {
  const findings = cases.map(compareWords);
  if (!checker.check) return findings;
  const inquiries = findings.flat().filter((finding) => finding.kind === 'weighed');
  const assessments = await checker.check(inquiries, call);
  let next = 0;
  return findings.map((claims) =>
    claims
      .map((finding) => (finding.kind === 'weighed' ? assessed(finding, assessments[next++]!) : finding))
      .filter(assertsSomething),
  );
}

/** Where the model is unsure, or a figure or a rule raises a doubt, the sentence stays a claim. */
function assertsSomething(finding: Finding): boolean {
  if (finding.kind !== 'weighed' || finding.isPlainlyUnbacked || finding.comparison.missing.length > 0) return true;
  return (finding.assessment?.nothingToCheck ?? 0) < 0.6;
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
    const found = { comparison, signals: wordSignals(stated, comparison), isPlainlyUnbacked: isPlainEdit(comparison) };
    return { kind: 'weighed', question, answer, claim: respelt, sources, selection, ...found };
  });
}
