// Figures that have the right digits, and the wrong unit, bound or comparison.

import { backs, keyOf, type Quantity } from '../../text/quantities.ts';
import { rateOf } from '../../text/units.ts';
import { negates } from '../../text/words.ts';
import type { Analysis, Sources, Statement } from '../evidence/sources.ts';
import { besideQuantities } from '../signals/comparison.ts';
import { LIGHT } from '../signals/light-words.ts';
import { type Figure, figuresOf, valueIn, type Working } from './arithmetic.ts';

export interface Misstatement {
  readonly claimed: Quantity;
  readonly reason: string;
  readonly statement?: Statement;
}

const MAX_OWNERS = 50;
const BELOW = 'under|below|within|less than|fewer than|up to|at most|maximum of|[<≤]=?';
const ABOVE = 'over|above|more than|at least|exceeds?|minimum of|[>≥]=?';
const BOUND = new RegExp(String.raw`(no |not |n't )?(?<!\p{L})(?:(${BELOW})|${ABOVE}) ?$`, 'iu');
const COMPARES = new RegExp(
  String.raw`(?:\b(?:is|are|was|falls?|'s|'re)(?:n't)? (?:\p{L}+ )?(?:(${BELOW})|${ABOVE})|\bexceeds?) (?:the|our|your|that) `,
  'iu',
);

/** "Your 19 kg bag is under the 23 kg limit": the asker's figure beside the limit that the claim or its evidence gives. */
export function comparisonOf(
  own: Figure,
  claim: Analysis,
  stated: readonly Figure[],
): (Working & { readonly isTrue: boolean }) | undefined {
  const said = COMPARES.exec(claim.text);
  if (!said || said.index < own.start || /\b(?:if|unless|when|once|not)\b/i.test(claim.text.slice(0, said.index)))
    return undefined;
  const alike = stated.filter(({ unit }) => unit?.dimension === own.unit?.dimension);
  const named = figuresOf(claim).find(({ start }) => start > said.index);
  const [limit, rival] = named ? alike.filter((one) => backs(one, named)).slice(0, 1) : alike;
  const gap = limit && !rival ? valueIn(own, limit)! - limit.value : 0;
  if (!limit || !gap) return undefined;
  const sum = `${own.text} is ${gap < 0 ? 'less' : 'more'} than ${limit.text}`;
  const isBelow = Boolean(said[1]) !== negates(said[0]);
  return { isTrue: isBelow === gap < 0, sum, sentence: `${sum}.`, operands: [own, limit] };
}

/** The evidence's number with another unit. Where the evidence also uses the claimed unit, the number may be chance. */
export function otherUnit(claimed: Figure, near: readonly Statement[]): Misstatement | undefined {
  const hasClaimedUnit = ({ unit }: Figure): boolean => !!unit && !!claimed.unit && rateOf(unit, claimed.unit) === 1;
  if (near.flatMap(figuresOf).some(hasClaimedUnit)) return undefined;
  for (const statement of near.slice(0, 2)) {
    const stated = figuresOf(statement).find(({ value, unit }) => unit && claimed.unit && value === claimed.value);
    if (stated) return { claimed, statement, reason: `The evidence says "${stated.text}", not "${claimed.text}".` };
  }
  return undefined;
}

/** A figure that only another row, object or list has, where the one that the claim names has its own in that place. */
export function borrowedFigure(
  claim: Analysis,
  { statements, holders }: Sources,
  ranked: readonly number[],
): Misstatement | undefined {
  const near = ranked.slice(0, MAX_OWNERS).map((index) => statements[index]!);
  const isNamed = ({ subject = [] }: Statement): boolean =>
    subject.length > 0 && subject.every((stem) => claim.terms.has(stem));
  const property = (one: Statement): string =>
    besideQuantities(one)
      .flatMap(({ content, stem }) => (content && !one.subject?.includes(stem) ? stem : []))
      .join(' ');
  for (const claimed of claim.quantities) {
    const owners = (holders.get(keyOf(claimed)) ?? []).slice(0, MAX_OWNERS).map((index) => statements[index]!);
    if (owners.some(({ subject }) => !subject || subject.some((stem) => claim.terms.has(stem)))) continue;
    for (const statement of near.filter(
      (one) => isNamed(one) && owners.some((owner) => property(owner) === property(one)),
    )) {
      const stated = statement.quantities.find(({ kind }) => kind === claimed.kind);
      if (!stated || claim.quantities.some((one) => backs(stated, one))) continue;
      const [own, theirs] = [
        claim.text.slice(claimed.start, claimed.end),
        statement.text.slice(stated.start, stated.end),
      ];
      return { claimed, statement, reason: `The evidence says "${theirs}", not "${own}".` };
    }
  }
  return undefined;
}

/** Only where the rest of the words are the same: "under $50 you pay" may follow from "over $50 it is free". */
export function oppositeBound(
  figures: readonly Figure[],
  claim: Analysis,
  near: readonly Statement[],
): Misstatement | undefined {
  for (const claimed of figures) {
    const own = boundOf(claim, claimed);
    if (!own) continue;
    const words = besideQuantities(claim).filter(
      ({ content, stem, start }) => content && !LIGHT.has(stem) && (start < own.start || start > claimed.start),
    );
    const bounds = near
      .filter(({ terms }) => words.every(({ stem }) => terms.has(stem)))
      .flatMap((statement) =>
        figuresOf(statement).flatMap((one) => (backs(one, claimed) ? { statement, ...boundOf(statement, one) } : [])),
      );
    const [first] = bounds;
    if (first && bounds.every(({ isBelow, isNegated }) => isBelow === !own.isBelow && isNegated === own.isNegated))
      return { claimed, statement: first.statement, reason: `The evidence says "${first.text}", not "${own.text}".` };
  }
  return undefined;
}

interface Bound {
  readonly start: number;
  readonly text: string;
  readonly isBelow: boolean;
  /** Whether the rest of its sentence is. */
  readonly isNegated: boolean;
}

function boundOf({ text }: Analysis, figure: Figure): Bound | undefined {
  const [words, denial, below] = BOUND.exec(text.slice(Math.max(0, figure.start - 20), figure.start)) ?? [];
  if (words === undefined) return undefined;
  const start = figure.start - words.length;
  const isNegated = negates(text.slice(0, start) + text.slice(figure.end));
  return { start, text: text.slice(start, figure.end), isBelow: !below === Boolean(denial), isNegated };
}
