// Sets a claim beside the context word by word, to find what the context lacks or says differently.
import { backs, kindOf, type Quantity } from '../../text/quantities.ts';
import { isNegation, type Word } from '../../text/words.ts';
import { LEANS_BACK, type Selection } from '../evidence/select.ts';
import { type Analysis, hasWord, type Sources, type Statement } from '../evidence/sources.ts';
import { LIGHT } from './light-words.ts';
import { oppositesOf } from './opposites.ts';

export interface ClaimWord extends Word {
  /** How much it matters if the context lacks it. */
  readonly weight: number;
  readonly isName: boolean;
  readonly isMissing: boolean;
}

export interface WordComparison {
  /** The claim's content words, quantities aside. */
  readonly words: readonly ClaimWord[];
  /** The statements nearest to the claim, best first. */
  readonly nearby: readonly Statement[];
  /** Quantities that the context has nowhere. */
  readonly missing: readonly Quantity[];
  /** Quantities that the nearest statements lack, each with the one that they have in its place. A plain conflict is with a statement that has all of the claim's words. */
  readonly conflicts: readonly {
    readonly claimed: Quantity;
    readonly stated: string;
    readonly statement: Statement;
    readonly isPlain: boolean;
  }[];
  /** Words that the claim negates and its evidence doesn't, or the reverse. */
  readonly flipped: readonly ClaimWord[];
  /** Words whose opposite the evidence has instead. */
  readonly opposed: readonly { readonly claimed: Word; readonly stated: string; readonly statement: Statement }[];
}

const NEARBY = 10;
/** How many content words a "not" reaches. */
const NEGATION_REACH = 4;

export function compare(
  sources: Sources,
  selection: Selection,
  claim: Analysis,
  question: Analysis,
  denied: boolean,
  /** Quantities that were worked out, and so need no source. */
  derived: readonly Quantity[] = [],
): WordComparison {
  const nearby = selection.ranked.slice(0, NEARBY).map((index) => sources.statements[index]!);
  const core = selection.core.map((index) => sources.statements[index]!);
  const words = besideQuantities(claim)
    .filter((word) => word.content)
    .map((word) => {
      const asked = question.terms.has(word.stem);
      const isName = /^\p{Lu}/u.test(claim.text[word.start]!) && word.start > 0 && !LIGHT.has(word.stem);
      const weight = LIGHT.has(word.stem) ? 0.2 : asked ? 0.6 : 1;
      return { ...word, weight, isName, isMissing: !hasWord(sources, word) };
    });

  const backedBy = (statements: readonly Statement[], claimed: Quantity): boolean =>
    statements.some(({ quantities }) => quantities.some((stated) => backs(stated, claimed)));
  const quantities = claim.quantities.filter((claimed) => !derived.includes(claimed));
  const missing = quantities.filter((claimed) => !backedBy(sources.statements, claimed));
  const close = core.slice(0, 2).some(({ structured }) => structured) ? nearby : nearby.slice(0, 2);
  // Where a statement has all of the claim's words, a figure can't be borrowed from one about something else.
  const weighty = words.filter(({ weight }) => weight > 0.5);
  const saying = nearby.filter(({ terms }) => weighty.length > 0 && weighty.every(({ stem }) => terms.has(stem)));
  const leaning = nearby.filter(({ text }) => LEANS_BACK.test(text));
  const conflicts = quantities.flatMap((claimed) => {
    const isMissing = missing.includes(claimed);
    const plain = backedBy([...saying, ...leaning], claimed) ? undefined : rivalOf(claimed, claim, saying);
    if (plain) return { ...plain, isPlain: true };
    const rival = isMissing || !backedBy(close, claimed) ? rivalOf(claimed, claim, core.slice(0, 2)) : undefined;
    return rival ? { ...rival, isPlain: false } : [];
  });
  const flipped = flippedWords(words, claim, core, denied);
  return { words, nearby, missing, conflicts, flipped, opposed: opposedWords(claim, nearby.slice(0, 3)) };
}

export function besideQuantities({ words, quantities }: Analysis): Word[] {
  return words.filter((word) => !quantities.some(({ start, end }) => word.start < end && word.end > start));
}

/** A quantity of the same kind that stands beside the same word in the evidence, and that the claim doesn't use. */
function rivalOf(
  claimed: Quantity,
  claim: Analysis,
  evidence: readonly Statement[],
): { claimed: Quantity; stated: string; statement: Statement } | undefined {
  const company = ({ words }: Analysis, { start, end }: Quantity): string[] =>
    [
      words.findLast((word) => word.content && word.end <= start),
      words.find((word) => word.content && word.start >= end),
    ].flatMap((word) => word?.stem ?? []);
  const own = company(claim, claimed);
  for (const statement of evidence) {
    const rival = statement.quantities.find(
      (stated) =>
        kindOf(stated) === kindOf(claimed) &&
        !claim.quantities.some((other) => backs(stated, other)) &&
        company(statement, stated).some((stem) => own.includes(stem)),
    );
    if (rival) return { claimed, stated: statement.text.slice(rival.start, rival.end), statement };
  }
  return undefined;
}

function opposedWords(claim: Analysis, evidence: readonly Statement[]): WordComparison['opposed'] {
  const stated = new Map(evidence.flatMap(besideQuantities).map(({ stem, form }) => [stem, form]));
  return besideQuantities(claim).flatMap((claimed) => {
    if (evidence.some(({ words }) => words.some(({ stem }) => stem === claimed.stem))) return [];
    const opposite = oppositesOf(claimed.stem).find((stem) => stated.has(stem) && !claim.terms.has(stem));
    const statement = evidence.find(({ words }) => words.some(({ stem }) => stem === opposite));
    return opposite && statement ? { claimed, stated: stated.get(opposite)!, statement } : [];
  });
}

function flippedWords(
  words: readonly ClaimWord[],
  claim: Analysis,
  evidence: readonly Statement[],
  denied: boolean,
): ClaimWord[] {
  const claimNegates = claim.words.some(({ form }) => isNegation(form)) !== denied;
  const inClaim = negatedIn(claim);
  const inEvidence = evidence.map(negatedIn);
  const verbs = new Set([claim, ...evidence].flatMap(afterNot));
  return words.filter((word) => {
    const holders = evidence.flatMap((statement, index) => (statement.terms.has(word.stem) ? index : []));
    if (holders.length === 0 || (word.weight < 0.5 && !verbs.has(word.stem))) return false;
    if (!claimNegates) return holders.every((index) => inEvidence[index]!.has(word.stem));
    return (
      (denied || inClaim.has(word.stem)) &&
      holders.every((index) => !evidence[index]!.words.some(({ form }) => isNegation(form)))
    );
  });
}

/** The words that stand straight after a "not": a negation counts on those even if they are light, as "offered" is. */
function afterNot({ words }: Analysis): string[] {
  return words
    .filter((_, index) => /^(?:not|t|never|cannot)$/.test(words[index - 1]?.form ?? ''))
    .map(({ stem }) => stem);
}

function negatedIn({ text, words }: Analysis): Set<string> {
  const negated = new Set<string>();
  let reach = 0;
  for (const [index, word] of words.entries()) {
    if (/[,;:]/.test(text.slice(words[index - 1]?.end, word.start)) || word.form === 'but') reach = 0;
    if (isNegation(word.form)) reach = /^(?:only|just)$/.test(words[index + 1]?.form ?? '') ? 0 : NEGATION_REACH;
    else if (word.content && reach-- > 0) negated.add(word.stem);
  }
  return negated;
}
