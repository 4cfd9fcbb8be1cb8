// Whether the passages that a claim cites are the ones that back it. No verdict depends on this.
import { shift } from '../text/blocks.ts';
import { markersIn, type PassageNames } from './citations/markers.ts';
import { analyse, type Sources } from './evidence/sources.ts';
import type { Finding } from './finding.ts';
import type { Case } from './input.ts';
import type { ClaimResult, Miscitation } from './result.ts';

const MAX_COVERED = 20;

export function passageNames({ ids = [], titles = [] }: Case): PassageNames {
  return new Set([...ids, ...titles].flatMap((name) => name?.toLowerCase() || []));
}

/** A marker may also be for the sentences before its own, back to the last marker or the start of the line. */
export function withMiscitations(
  one: Case,
  findings: readonly Finding[],
  claims: readonly ClaimResult[],
): ClaimResult[] {
  const names = passageNames(one);
  let covered: number[] = [];
  return claims.map((claim, index) => {
    if (one.answer.slice(claims[index - 1]?.end, claim.start).includes('\n')) covered = [];
    const markers = markersIn(claim.text, names);
    const finding = findings[index]!;
    const backing = claim.verdict === 'supported' ? claim.evidence[0]?.passage : undefined;
    const earlier = covered;
    covered = markers.length > 0 ? [] : [...covered, ...(backing === undefined ? [] : [backing])].slice(-MAX_COVERED);
    const miscitations = markers.flatMap((marker): Miscitation[] => {
      const cited = marker.targets.map((target) => passagesNamed(target, one)).filter((some) => some !== undefined);
      const backs = (passage: number): boolean =>
        earlier.includes(passage) || (backing !== undefined && backsPart(finding, passage, backing));
      if (cited.every((some) => some.some(backs))) return [];
      const exists = cited.every((some) => some.length > 0);
      const reason = exists ? "The passage cited doesn't back this." : 'The context has no such passage.';
      return [{ ...shift(marker, claim.start), reason, passage: backing ?? null }];
    });
    return miscitations.length > 0 ? { ...claim, miscitations } : claim;
  });
}

/** Undefined when there is no telling, as for a file's name where the passages have none. */
function passagesNamed(target: string, { passages, ids = [], titles = [] }: Case): number[] | undefined {
  const lower = target.toLowerCase();
  const isNumber = /^\d+$/.test(target);
  const isIt = (name = ''): boolean =>
    name.toLowerCase() === lower || (!isNumber && name.toLowerCase().includes(lower));
  const named = [...passages.keys()].filter((index) => isIt(ids[index]) || isIt(titles[index]));
  if (named.length > 0) return named;
  if (!isNumber) {
    const hasFiles = ids.some((id) => /\.[a-z]{2,4}\b/i.test(id ?? ''));
    return hasFiles && /\.[a-z]{2,4}$/.test(lower) && !passages.some((text) => text.includes(target)) ? [] : undefined;
  }
  // The context may number its own parts, or have markers that the answer copied.
  const own = new RegExp(String.raw`\[\^?${target}\]|(?:passage|source|doc(?:ument)?) ?${target}\b`, 'i');
  if (passages.some((text) => own.test(text))) return undefined;
  return Number(target) >= 1 && Number(target) <= passages.length ? [Number(target) - 1] : [];
}

/** By words: a passage backs a part of the claim unless it adds nothing to the one that backs it, and lacks much of that. */
function backsPart({ sources, claim }: Finding, passage: number, backing: number): boolean {
  if (passage === backing) return true;
  const terms = [...analyse(claim.statement).terms];
  const [cited, best] = [heldBy(sources, passage, terms), heldBy(sources, backing, terms)];
  const lacked = best.filter((term) => !cited.includes(term));
  const added = cited.filter((term) => !best.includes(term));
  const lacksMuch = lacked.some((term) => term.startsWith('#')) || lacked.length >= Math.max(2, best.length / 2);
  return added.length >= 2 || added.some((term) => term.startsWith('#')) || !lacksMuch;
}

function heldBy({ holders, statements }: Sources, passage: number, terms: readonly string[]): string[] {
  return terms.filter((term) => holders.get(term)?.some((index) => statements[index]!.passage === passage));
}
