// All that code can find out about one claim, before a model reads it.
import { keywordsOf, negates } from '../text/words.ts';
import type { ClaimChecker } from './checkers/checker.ts';
import { addressBook, inventedLinks, linksIn, withLabels } from './citations/links.ts';
import type { Claim } from './claims/split-claims.ts';
import { inSourcesNotation } from './evidence/notation.ts';
import { type Selection, selectEvidence } from './evidence/select.ts';
import { analyse, type Sources } from './evidence/sources.ts';
import { borrowedTokens, isCopied, unknownNames, type Vocabulary, vocabularyOf } from './exact/code.ts';
import { disagreementWith } from './exact/disagreement.ts';
import { reckon } from './exact/figures.ts';
import { findQuotation, governorsAbove, misquotation } from './exact/quotation.ts';
import type { Finding, Quoted } from './finding.ts';
import type { Case } from './input.ts';
import { passageNames } from './miscitations.ts';
import { breaksRule, figureFault, supersession } from './overrides.ts';
import { compare } from './signals/comparison.ts';
import { wordSignals } from './signals/word-signals.ts';

/** Undefined for a reference whose addresses are all in the context, since it says nothing else. */
type Inquirer = (claim: Claim, previous: Claim | undefined) => Finding | undefined;

export function inquirerFor(one: Case, sources: Sources, checker: ClaimChecker): Inquirer {
  const { question, answer, passages, ids = [], titles = [] } = one;
  const asked = analyse(question);
  const names = passageNames(one);
  const texts = [...passages, ...[...ids, ...titles].filter((name) => name !== undefined)];
  // Most answers have no link and no code.
  let addresses: ReturnType<typeof addressBook> | undefined;
  let vocabulary: Vocabulary | undefined;

  return (claim, previous) => {
    const text = answer.slice(claim.start, claim.end);
    const links = linksIn(text, names);
    const tokens = borrowedTokens(text, /^(?:```|~~~)/.test(text));
    if (links.length > 0) addresses ??= addressBook([question, ...texts, ...ids.map((id = '') => `[](${id})`)]);
    if (tokens.length > 0) vocabulary ??= vocabularyOf(texts, question);
    const invention =
      (addresses && inventedLinks(text, links, addresses)) ?? (vocabulary && unknownNames(text, tokens, vocabulary));
    if (claim.form === 'reference' && !invention) return undefined;

    const stated = analyse(links.length > 0 ? withLabels(claim.statement, addresses!) : claim.statement);
    const found = selectEvidence(sources, stated, asked, claim.under.flatMap(keywordsOf));
    const disagreement = claim.denied ? undefined : disagreementWith(sources, found, stated);
    const quotation = findQuotation(sources, found, claim, { question, previous });
    const objection =
      invention ??
      supersession(disagreement) ??
      (quotation ? undefined : misquotation(sources, found, claim, { question, previous }));
    const omitted = quotation?.omitted ?? (claim.form === 'code' ? warningsAbove(sources, found) : []);
    const quoted = (indices: readonly number[]): Quoted => {
      const evidence = indices.map((index) => sources.statements[index]!);
      return { kind: 'quoted', claim, sources, disagreement, evidence };
    };
    if (!objection && omitted.length === 0) {
      if (quotation && isUntitled(titles[sources.statements[quotation.source]!.passage], claim, question))
        return quoted([quotation.source]);
      const lines = found.ranked
        .map((index) => sources.statements[index]!)
        .map(({ passage, start, end }) => passages[passage]!.slice(start, end));
      if (claim.form === 'code' && vocabulary && isCopied(text, tokens, lines, vocabulary)) return quoted(found.core);
    }

    const core = quotation ? [quotation.source] : found.core;
    const selection = { core, ranked: [...new Set([...core.slice(0, 1), ...omitted, ...found.ranked])] };
    const reckoning = reckon(sources, selection, stated, asked);
    const comparison = compare(sources, selection, stated, asked, claim.denied ?? false, reckoning.derived);
    const fault = objection ?? (claim.denied ? undefined : figureFault(text, reckoning));
    const isPlainlyUnbacked = breaksRule(checker, claim, comparison, reckoning);
    return {
      kind: 'weighed',
      question,
      answer,
      claim: { ...claim, statement: inSourcesNotation(stated, comparison.nearby.slice(0, 4)) },
      sources,
      selection,
      comparison,
      reckoning,
      disagreement,
      signals: wordSignals(stated, comparison),
      fault,
      isPlainlyUnbacked,
    };
  };
}

/** A passage's title governs what is quoted from it as a heading does, unless the answer or the question has its words. */
function isUntitled(title: string | undefined, { assertion, under }: Claim, question: string): boolean {
  const named = new Set(keywordsOf([question, assertion, ...under].join(' ')));
  return keywordsOf(title ?? '').every((stem) => named.has(stem));
}

/** "Never run this:" above the code that a block was copied from. */
function warningsAbove(sources: Sources, { core }: Selection): number[] {
  return core
    .slice(0, 1)
    .flatMap((index) => [index, ...governorsAbove(sources, index)])
    .filter((index) => {
      const { text, block } = sources.statements[index]!;
      return block?.kind !== 'code' && negates(text.replace(/-no-/g, ''));
    });
}
