// An entailer that reads about two plans, rows or products at once mixes them up.

import { keywordsOf, negates } from '../../text/words.ts';
import type { Analysis, Statement } from './sources.ts';

/** A statement about something else than the claim is `aside`; under a lead-in that parallels the claim's, `barred`. */
type Standing = 'aside' | 'barred' | undefined;

/** Judges statements against the subjects of `candidates`: the names of rows and objects, and the lead-ins of lists. */
export function standingFor(claim: Analysis, candidates: readonly Statement[]): (statement: Statement) => Standing {
  const isClaimed = (term: string): boolean => claim.terms.has(term);
  const subjects = new Map(candidates.map(({ subject = [] }) => [subject.join(' '), subject]));
  const touched = [...subjects.values()].filter((subject) => subject.some(isClaimed));
  return ({ subject, structured }) => {
    if (!subject) return undefined;
    const preferred = touched.filter((other) => {
      const [theirs, own] = [without(other, subject), without(subject, other)];
      return theirs.length > 0 && theirs.every(isClaimed) && own.length > 0 && !own.some(isClaimed);
    });
    if (preferred.length === 0) return undefined;
    // Rows may be one thing's properties, and "Basic has no SSO" may rest on the other plan's list.
    const isParallel = preferred.some((other) => without(other, subject).length <= other.length / 2);
    return isParallel && !structured && !negates(claim.text) ? 'barred' : 'aside';
  };
}

/**
 * The statements that have a twin in another section, where `named` has all that sets the twin's section apart and
 * nothing that sets theirs apart: "The battery lasts 8 hours" under "K100", when the question is about the K200.
 */
export function aboutAnother(named: ReadonlySet<string>, candidates: readonly Statement[]): Set<Statement> {
  const placed = candidates
    .filter(({ isHeading }) => !isHeading)
    .map((statement) => ({
      statement,
      place: keywordsOf(`${statement.section} ${statement.leadIn ?? ''}`),
      terms: [...statement.terms].filter((term) => !term.startsWith('#')),
    }));
  const isNamed = (term: string): boolean => named.has(term);
  const others = placed.filter((one) =>
    placed.some((twin) => {
      const [theirs, own] = [without(twin.place, one.place), without(one.place, twin.place)];
      if (theirs.length === 0 || own.length === 0 || !theirs.every(isNamed) || own.some(isNamed)) return false;
      const shared = one.terms.length - without(one.terms, twin.terms).length;
      const isParallel = shared >= 2 && shared >= Math.max(one.terms.length, twin.terms.length) / 2;
      return isParallel && !theirs.some((term) => one.terms.includes(term));
    }),
  );
  return new Set(others.map(({ statement }) => statement));
}

/** The terms by which a text may name a section. A path has "gen2" for "Gen 2", and "v2" for "version 2". */
export function namesIn({ terms, words }: Analysis): string[] {
  const joined = words.flatMap(({ form }, at) => {
    const before = words[at - 1];
    return before?.content && /^\d+$/.test(form) ? [before.form + form, before.form[0] + form] : [];
  });
  return [...terms, ...joined];
}

function without(terms: readonly string[], others: readonly string[]): string[] {
  return terms.filter((term) => !others.includes(term));
}
