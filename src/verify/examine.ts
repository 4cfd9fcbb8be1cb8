// Gathers everything that is known about each claim. Weighing it is left to risk.ts, so that weights can be refitted.
import type { CallOptions } from '../core/call.ts';
import { trimSpan } from '../text/sentences.ts';
import { keywordsOf } from '../text/words.ts';
import { assessed, type ClaimChecker } from './checkers/checker.ts';
import { type Claim, splitClaims } from './claims/split-claims.ts';
import { readSources } from './evidence/sources.ts';
import type { Finding } from './finding.ts';
import type { Case, Excerpt } from './input.ts';
import { inquirerFor } from './inquire.ts';
import { passageNames } from './miscitations.ts';
import { assertsSomething } from './nothing-to-check.ts';
import { LIGHT } from './signals/light-words.ts';

/** The findings on each case's claims. */
export async function examine(cases: readonly Case[], checker: ClaimChecker, call: CallOptions): Promise<Finding[][]> {
  const findings = cases.map((one) =>
    one.excerpts?.length ? excerpted(one, one.excerpts) : compareWords(one, checker),
  );
  // With no context, all that a model can add is that a sentence asserts nothing.
  const inquiries = findings
    .flat()
    .filter((finding) => finding.kind === 'weighed')
    .filter(({ sources }) => checker.readsSentences || sources.statements.length > 0);
  const assessments = (await checker.check?.(inquiries, call)) ?? [];
  const read = new Map(
    assessments.map((assessment, index): [Finding, Finding] => [
      inquiries[index]!,
      assessed(inquiries[index]!, assessment),
    ]),
  );
  return findings.map((claims) =>
    claims.map((finding) => read.get(finding) ?? finding).filter((finding) => assertsSomething(finding, checker)),
  );
}

function compareWords(one: Case, checker: ClaimChecker): Finding[] {
  const { question, answer, passages, ids = [], titles = [] } = one;
  if (answer.trim() === '') return [];
  const sources = readSources(
    passages,
    passages.map((_, index) => titles[index] ?? wordsInId(ids[index])),
  );
  const claims = splitClaims(answer, question, {
    isKnown: (text) => keywordsOf(text).some((stem) => sources.holders.has(stem) && !LIGHT.has(stem)),
    names: passageNames(one),
    keepsWhole: checker.readsSentences,
  });
  const inquire = inquirerFor(one, sources, checker);
  return claims
    .flatMap((claim, index) => inquire(claim, claims[index - 1]) ?? [])
    .filter((finding) => assertsSomething(finding, checker));
}

/** A path such as "relay/v2/config.md" says what its passage is about. A number or a hash doesn't. */
function wordsInId(id = ''): string | undefined {
  const words = id.replace(/^\w+:\/\/|\.[a-z]{2,4}(?=$|#)|#\d*$/g, '').replace(/[/#_-]+/g, ' ');
  return /\p{L}{3}/u.test(words) && !/[\da-f]{8}|^\W*(?:doc\w*|passage|chunk|source)?\W*\d*$/i.test(words)
    ? words.slice(-60)
    : undefined;
}

/** An answer that was cut from the passages is its own evidence. */
function excerpted({ answer }: Case, excerpts: readonly Excerpt[]): Finding[] {
  const stated = splitClaims(answer, '').filter(({ form }) => form !== 'title');
  const sources = readSources([]);
  const findingsOn = (claims: readonly Claim[]): Finding[] =>
    claims.flatMap((claim): Finding | [] => {
      const evidence = excerpts.flatMap(({ passage, start, end, at }) => {
        const own = { start: Math.max(start, start + claim.start - at), end: Math.min(end, start + claim.end - at) };
        return own.start < own.end ? { passage, ...own } : [];
      });
      return evidence.length > 0 ? { kind: 'quoted', claim, sources, evidence } : [];
    });
  const findings = findingsOn(stated);
  if (findings.length > 0) return findings;
  const span = trimSpan(answer, 0, answer.length);
  return findingsOn([{ ...span, form: 'statement', assertion: answer, statement: answer, under: [] }]);
}
