// Passages that say the same thing differently, and which of them the context calls the newer.
import { backs, kindOf, type Quantity } from '../../text/quantities.ts';
import { negates } from '../../text/words.ts';
import type { Selection } from '../evidence/select.ts';
import type { Analysis, Sources, Statement } from '../evidence/sources.ts';
import { besideQuantities } from '../signals/comparison.ts';
import { LIGHT } from '../signals/light-words.ts';

export interface Disagreement {
  readonly statement: Statement;
  /** Whether the context says that this statement replaces the claim's evidence. */
  readonly supersedes: boolean;
}

const NEWER =
  /\b(?:correction|corrected|update:|updated|revised|amended|now|no longer|replace[sd]|supersedes|from this year|as of|effective)(?!\w)/i;
const OLDER =
  /\b(?:superseded|outdated|out of date|obsolete|deprecated|archived|withdrawn|no longer (?:valid|appl\w+|current|in \w+))\b/i;
const PAST = /\b(?:was|were|used to|previous\w*|former\w*|old\w*|until|before|earlier)\b/i;
const RIVALS_TRIED = 8;

const keywords = (text: Analysis): string[] =>
  besideQuantities(text).flatMap(({ content, stem }) => (content && !LIGHT.has(stem) ? stem : []));

/** A statement of another passage that has the claim's words, with another figure or a negation. */
export function disagreementWith(
  sources: Sources,
  { core, ranked }: Selection,
  claim: Analysis,
): Disagreement | undefined {
  const source = sources.statements[core[0] ?? -1];
  const words = keywords(claim);
  if (!source || words.length === 0) return undefined;
  const near = ranked.slice(0, RIVALS_TRIED).map((index) => sources.statements[index]!);
  const saying = near.filter(({ terms, isHeading }) => !isHeading && words.every((stem) => terms.has(stem)));
  const backing = saying.filter((one) => !differs(one, claim));
  if (backing.length === 0) return undefined;
  const isNewer = ({ text, section }: Statement): boolean => NEWER.test(`${section} ${text}`) && !OLDER.test(section);
  const isOlder = (one: Statement): boolean => OLDER.test(`${one.section} ${openingOf(sources, one).text}`);
  const found = saying.flatMap((statement) => {
    if (!differs(statement, claim) || backing.some(({ passage }) => passage === statement.passage)) return [];
    if (isOlder(statement) || (backing.some(isNewer) && !isNewer(statement))) return [];
    const supersedes =
      backing.every((one) => isOlder(one) || (isNewer(statement) && !isNewer(one))) && !PAST.test(claim.text);
    // With words of its own, it is likelier to be about another case: "the fee for children".
    const added = keywords(statement).filter((stem) => !backing.some(({ terms }) => terms.has(stem)));
    return added.length <= (supersedes ? 3 : 0) ? { statement, supersedes } : [];
  });
  return found.find(({ supersedes }) => supersedes) ?? found[0];
}

function differs(statement: Statement, claim: Analysis): boolean {
  return (
    claim.quantities.some((claimed) => {
      const same = statement.quantities.find((stated) => backs(stated, claimed));
      const isDisowned = same && /\b(?:not|instead of|was|from|previously) $/.test(statement.text.slice(0, same.start));
      const isRival = (stated: Quantity): boolean =>
        kindOf(stated) === kindOf(claimed) && !claim.quantities.some((one) => backs(stated, one));
      return (!same || isDisowned) && statement.quantities.some(isRival);
    }) ||
    (negates(statement.text) !== negates(claim.text) && statement.quantities.length === claim.quantities.length)
  );
}

function openingOf({ statements }: Sources, statement: Statement): Statement {
  return statements.find(({ passage, isHeading }) => passage === statement.passage && !isHeading) ?? statement;
}

/** The statements that may have put this one out of date, for the model to read beside it. */
export function revisionsOf(sources: Sources, { ranked }: Selection, index: number): number[] {
  const source = sources.statements[index]!;
  const words = keywords(source);
  const revisions = ranked.slice(0, RIVALS_TRIED).filter((other) => {
    const { text, terms } = sources.statements[other]!;
    return (
      text !== source.text && NEWER.test(text) && words.filter((stem) => terms.has(stem)).length > words.length / 2
    );
  });
  const opening = openingOf(sources, source);
  return opening !== source && OLDER.test(opening.text)
    ? [sources.statements.indexOf(opening), ...revisions]
    : revisions;
}
