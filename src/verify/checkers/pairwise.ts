import type { CallOptions } from '../../core/call.ts';
import { GroundwireError } from '../../core/errors.ts';
import type { Entailer, Entailment } from '../../core/models.ts';
import { sum } from '../../math/statistics.ts';
import { backs } from '../../text/quantities.ts';
import type { Claim } from '../claims/split-claims.ts';
import { type Selection, windowOf } from '../evidence/select.ts';
import type { Analysis, Sources } from '../evidence/sources.ts';

export interface Inquiry {
  readonly claim: Claim;
  readonly sources: Sources;
  readonly selection: Selection;
}

/** What the entailer made of a claim, on tight evidence and, where that failed, on wider evidence. */
export interface Readings {
  readonly tight: Entailment;
  readonly wide?: Entailment;
  /** Whether the whole context fits in the wider evidence. */
  readonly sawAll: boolean;
}

const TIGHT_BYTES = 400;
const WIDE_BYTES = 900;
/** A first reading this sure makes the second unnecessary. */
const SETTLED = 0.8;

/** The wider reading costs twice the first, so it is kept for claims that the first leaves `inDoubt`. */
export async function readClaims<One extends Inquiry>(
  entailer: Entailer,
  inquiries: readonly One[],
  inDoubt: (inquiry: One, first: Readings) => boolean,
  options: CallOptions,
): Promise<Readings[]> {
  const tight = await entail(entailer, inquiries, (claim) => claim.statement, TIGHT_BYTES, options);
  const first = inquiries.map(({ sources }, index) => ({ tight: tight[index]!, sawAll: fitsWhole(sources) }));
  const doubtful = inquiries.filter((inquiry, index) => {
    if (tight[index]!.entailment >= SETTLED) return false;
    const { claim, sources, selection } = inquiry;
    const window = (bytes: number): string => windowOf(sources, selection.ranked, bytes);
    return claim.alternative || (inDoubt(inquiry, first[index]!) && window(WIDE_BYTES) !== window(TIGHT_BYTES));
  });
  const wide = await entail(entailer, doubtful, (claim) => claim.alternative ?? claim.statement, WIDE_BYTES, options);
  const second = new Map(doubtful.map((inquiry, index) => [inquiry, wide[index]]));
  return inquiries.map((inquiry, index) => ({ ...first[index]!, wide: second.get(inquiry) }));
}

function fitsWhole({ statements }: Sources): boolean {
  return statements.length < WIDE_BYTES && sum(statements.map(({ bytes }) => bytes + 1)) <= WIDE_BYTES;
}

/** An entailer can't convert, so "1,500 metres" is put to it as the evidence's "1.5 km" once the values agree. */
export function inSourcesNotation(claim: Analysis, evidence: readonly Analysis[]): string {
  const digits = (text: string): string => text.replace(/[:.]00?\b|\D/g, '');
  return claim.quantities.reduceRight((text, claimed) => {
    const own = claim.text.slice(claimed.start, claimed.end);
    const spellings = evidence.flatMap((source) =>
      source.quantities
        .filter((stated) => stated.kind === claimed.kind && backs(stated, claimed) && backs(claimed, stated))
        .map(({ start, end }) => source.text.slice(start, end)),
    );
    const differs =
      digits(own) !== '' &&
      spellings.length > 0 &&
      spellings.every((spelling) => ![digits(own), ''].includes(digits(spelling)));
    return differs ? text.slice(0, claimed.start) + spellings[0] + text.slice(claimed.end) : text;
  }, claim.text);
}

async function entail(
  entailer: Entailer,
  inquiries: readonly Inquiry[],
  hypothesisOf: (claim: Claim) => string,
  bytes: number,
  options: CallOptions,
): Promise<Entailment[]> {
  if (inquiries.length === 0) return [];
  const pairs = inquiries.map(({ claim, sources, selection }) => ({
    premise: windowOf(sources, selection.ranked, bytes),
    hypothesis: hypothesisOf(claim),
  }));
  const results = await entailer.entail(pairs, options);

  // A pair that the model had to cut is read again with less evidence, so that no part of the claim goes unread.
  const cut = inquiries.filter((_, index) => results[index]!.truncated);
  if (cut.length > 0 && bytes < 100) {
    const message = `A claim and its evidence don't fit in ${entailer.id}. Split the sentence "${cut[0]!.claim.assertion.slice(0, 40)}…".`;
    throw new GroundwireError('LIMIT_EXCEEDED', message);
  }
  const again = await entail(entailer, cut, hypothesisOf, bytes / 2, options);
  return results.map((first, index) => {
    const { entailment, neutral, contradiction } = first.truncated ? again.shift()! : first;
    return inquiries[index]!.claim.denied
      ? { entailment: contradiction, neutral, contradiction: entailment }
      : { entailment, neutral, contradiction };
  });
}
