// A sentence copied from the context needs no model, unless something there governs it that the answer leaves out.
import { tidy } from '../../text/markup.ts';
import { keyOf, quantitiesOf } from '../../text/quantities.ts';
import { keywordsOf, wordsOf } from '../../text/words.ts';
import { plainWords } from '../claims/plain-words.ts';
import type { Claim } from '../claims/split-claims.ts';
import { LEANS_BACK, type Selection } from '../evidence/select.ts';
import type { Sources, Statement } from '../evidence/sources.ts';
import type { Fault } from '../fault.ts';
import { revisionsOf } from './disagreement.ts';

export interface Quotation {
  /** Indices of statements: the sentence, and what governs it that the answer doesn't have. */
  readonly source: number;
  readonly omitted: readonly number[];
}

interface Setting {
  readonly question: string;
  /** The claim before this one. */
  readonly previous?: Claim;
}

const CONDITION = /^,? ((?:but )?(?:only|unless|if|provided|as long as) .+)/;
/** How many statements back a heading is looked for, and a lead-in outside the statement's own list. */
const REACH = 500;
const LEAD_IN_REACH = 20;
const COPIES_TRIED = 10;
/** A sentence that may take back or limit the one before. */
const QUALIFIES =
  /^\W*(?:this|that|these|those|but|however|except|unless|only|not?|false|wrong|fact|actually|in (?:fact|reality))\b/i;

/**
 * Where the context has the claim as a whole sentence. Less wouldn't do: "It is false that fees are refunded" holds
 * "fees are refunded".
 */
export function findQuotation(
  sources: Sources,
  selection: Selection,
  claim: Claim,
  { question, previous }: Setting,
): Quotation | undefined {
  if (claim.leansOn === 'question') return undefined;
  const own = comparable(claim.assertion);
  const carried = [...claim.under, previous?.assertion ?? ''].map(comparable);
  const named = new Set(wordsOf([question, claim.assertion, ...claim.under].join(' ')).map(({ stem }) => stem));
  const isCarried = ({ sentence = '', words, isHeading }: Statement): boolean =>
    carried.includes(comparable(plainWords(sentence))) || (isHeading && words.every(({ stem }) => named.has(stem)));
  const copies = selection.ranked.slice(0, COPIES_TRIED).flatMap((source) => {
    const { sentence, passage } = sources.statements[source]!;
    if (sentence === undefined || comparable(plainWords(sentence)) !== own) return [];
    const above = governorsAbove(sources, source);
    // What the claim leans on in the answer must be what the sentence leans on in the context.
    const leantOn = comparable((claim.leansOn === previous?.start ? previous?.assertion : claim.under.at(-1)) ?? '');
    const isSame = (index: number): boolean =>
      comparable(plainWords(sources.statements[index]!.sentence ?? '')) === leantOn;
    if (claim.leansOn !== undefined && ![...above, source - 1].some((index) => index >= 0 && isSame(index))) return [];
    const next = sources.statements[source + 1];
    const below = next?.passage === passage && QUALIFIES.test(next.text) ? [source + 1] : [];
    const omitted = above.filter((index) => !isCarried(sources.statements[index]!));
    return { source, omitted: [...omitted, ...below, ...revisionsOf(sources, selection, source)] };
  });
  return copies.find(({ omitted }) => omitted.length === 0) ?? copies[0];
}

/** A sentence copied from another product's section, or cut off from a condition that nothing else brings up. */
export function misquotation(
  sources: Sources,
  selection: Selection,
  claim: Claim,
  { question, previous }: Setting,
): Fault | undefined {
  if (claim.form !== 'statement') return undefined;
  const own = comparable(claim.assertion);
  const wordsIn = ({ sentence = '' }: Statement): string => comparable(plainWords(sentence));
  const [source] = selection.core.map((index) => sources.statements[index]!);
  const other = selection.aboutOthers?.find((statement) => wordsIn(statement) === own);
  const isBacked =
    source && quantitiesOf(own).length > 0 && quantitiesOf(own).every((one) => source.terms.has(keyOf(one)));
  if (other && !isBacked)
    return {
      verdict: 'unsupported',
      reason: `The context says this of "${other.leadIn ?? other.section}" instead.`,
      offending: [],
      statement: other,
    };

  const whole = source ? wordsIn(source) : '';
  const [, opening = '', rest = ''] = /^(if [^,]+), (?:then )?(.+)/.exec(whole) ?? [];
  const closing = whole.startsWith(own) ? CONDITION.exec(whole.slice(own.length))?.[1] : undefined;
  const condition = closing ?? (comparable(rest) === own ? opening : undefined);
  const named = new Set(keywordsOf([question, previous?.assertion, ...claim.under].join(' ')));
  const isRaised = keywordsOf(condition ?? '').some((stem) => named.has(stem) && !keywordsOf(own).includes(stem));
  if (!condition || isRaised) return undefined;
  return {
    verdict: 'unsupported',
    reason: `This leaves out the evidence's condition "${condition}".`,
    offending: [],
    statement: source,
  };
}

/** Only the first letter's case is free: "MB" is not "Mb". */
function comparable(text: string): string {
  return tidy(text)
    .replace(/[.!。:]$/, '')
    .replace(/^./, (first) => first.toLowerCase());
}

/** The headings above a statement, and the label, lead-in, open quotation or antecedent nearest to it. */
export function governorsAbove({ statements }: Sources, index: number): number[] {
  const { passage, block, text } = statements[index]!;
  const governors: number[] = [];
  let level = block?.kind === 'heading' ? block.level : Number.POSITIVE_INFINITY;
  let hasLeadIn = block?.kind === 'heading';
  for (let at = index - 1; at >= index - REACH && statements[at]?.passage === passage; at--) {
    const above = statements[at]!;
    if (above.block?.kind === 'heading') {
      if (above.block.level < level) governors.push(at);
      [level, hasLeadIn] = [Math.min(level, above.block.level), true];
    } else if (!hasLeadIn && (block?.kind === 'list' || index - at <= LEAD_IN_REACH) && leadsIn(above, block)) {
      governors.push(at);
      hasLeadIn = true;
    } else if (at === index - 1 && (LEANS_BACK.test(text) || above.text.endsWith('?'))) governors.push(at);
  }
  return governors;
}

function leadsIn({ sentence = '', block }: Statement, below: Statement['block']): boolean {
  const words = tidy(sentence);
  if (!block || !below || block.kind === 'code') return false;
  // Whatever stands above a list or code introduces it, and so may an item that has others nested under it.
  if (block.kind === 'list') return block === below && words.endsWith(':');
  if (block !== below && (below.kind === 'list' || below.kind === 'code')) return true;
  const isLabel = !/[.!?。！？]\W{0,3}$/.test(words);
  const opensSpeech = (words.match(/["“”]/g) ?? []).length % 2 === 1 || /^[^:]{1,40}: /.test(words);
  return isLabel || /\b(?:following|below)\b/i.test(words) || (block === below && opensSpeech);
}
