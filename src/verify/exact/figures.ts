// Where each figure of a claim comes from: the evidence, the asker, arithmetic, or nowhere.
import { backs, keyOf, type Quantity } from '../../text/quantities.ts';
import { keywordsOf } from '../../text/words.ts';
import type { Selection } from '../evidence/select.ts';
import { type Analysis, hasWord, type Sources, type Statement } from '../evidence/sources.ts';
import { besideQuantities } from '../signals/comparison.ts';
import { LIGHT } from '../signals/light-words.ts';
import {
  type Figure,
  figuresOf,
  isReachable,
  isShare,
  TOTAL,
  valueIn,
  type Working,
  workingsFor,
} from './arithmetic.ts';
import { borrowedFigure, comparisonOf, type Misstatement, oppositeBound, otherUnit } from './misstatements.ts';

export interface Reckoning {
  /** The claim's quantities that were worked out, or that went into a true working. */
  readonly derived: readonly Quantity[];
  readonly workings: readonly Working[];
  /** Figures in digits that the context lacks, that the asker didn't give, and that no arithmetic reaches. */
  readonly invented: readonly Figure[];
  /** Whether it is a total, or has figures to start from, and so may rest on a longer calculation than is tried here. */
  readonly mayBeCalculated: boolean;
  readonly misstated?: Misstatement;
}

/** A figure of the evidence, with the stems of its clause that the claim or the question has. */
type Operand = Figure & { readonly about: readonly string[] };

const NEAR = 4;
const FEW_FIGURES = 4;
const FEW_STATEMENTS = 20;
const MAX_WORKINGS = 3;
/** These count the answer's own parts. */
const OWN_COUNT = /^[ -]?(?:\w+ )?(?:steps|ways|options|things|tips|words|sentences)\b/i;
const CLAUSE_END = /[;,] | (?:and|or|plus|but) /;

export function reckon(sources: Sources, { ranked }: Selection, claim: Analysis, question: Analysis): Reckoning {
  const figures = figuresOf(claim);
  const near = ranked.slice(0, NEAR).map((index) => sources.statements[index]!);
  const stated = figures.length > 0 ? operandsIn(near, claim, question) : [];
  const asked = figuresOf(question);
  const has = (texts: readonly Analysis[], figure: Figure): boolean =>
    texts.some(({ quantities }) => quantities.some((one) => backs(one, figure)));
  // "Three tickets" is the claim's own supposition, but any other operand needs a source.
  const counts = figures.filter((one) => !one.unit && !/\d/.test(one.text) && !has([question, ...near], one));
  const inContext = sources.statements.slice(0, FEW_STATEMENTS + 1);
  // Among few figures, every calculation has been tried.
  const isExhausted =
    inContext.length <= FEW_STATEMENTS && asked.length + inContext.flatMap(figuresOf).length <= FEW_FIGURES;

  const derived: Figure[] = [];
  const workings: Working[] = [];
  const invented: Figure[] = [];
  let misstated = oppositeBound(figures, claim, near);
  for (const figure of figures.filter((one) => !has(near, one))) {
    const isAsked = has([question], figure);
    const comparison = isAsked ? comparisonOf(figure, claim, stated) : undefined;
    if (comparison?.isTrue === false) misstated ??= { claimed: figure, reason: comparison.sentence };
    const given = [...asked, ...counts.filter((one) => one !== figure)];
    const working = isAsked
      ? comparison?.isTrue && comparison
      : workingsFor(figure, [...given, ...stated], `${claim.text} ${question.text}`).find(({ operands }) =>
          isComplete(figure, operands, stated, given),
        );
    if (working) {
      workings.push(working);
      derived.push(figure, ...figures.filter((one) => working.operands.some((operand) => backs(operand, one))));
    } else if (!isAsked && !has(sources.statements, figure) && !isTitled(sources, claim, figure)) {
      const others = [
        ...asked,
        ...figures.filter((one) => one !== figure && (counts.includes(one) || has(near, one))),
        ...near.flatMap(figuresOf),
        ...(isExhausted ? inContext.flatMap(figuresOf) : []),
      ];
      if (isReachable(figure, [...new Map(others.map((one) => [one.text, one])).values()])) continue;
      misstated ??= otherUnit(figure, near);
      if (/\d/.test(figure.text) && !OWN_COUNT.test(claim.text.slice(figure.end))) invented.push(figure);
    }
  }
  const isDerived = ({ start }: Quantity): boolean => derived.some((one) => one.start === start);
  const mayBeCalculated = !isExhausted && (asked.length > 0 || figures.length > 1 || TOTAL.test(claim.text));
  if (asked.length + workings.length === 0) misstated ??= borrowedFigure(claim, sources, ranked);
  return { derived: claim.quantities.filter(isDerived), workings, invented, mayBeCalculated, misstated };
}

/** The model reads what was worked out as further evidence, and judges the rest of the claim itself. */
export function withWorkings(premise: string, { workings }: Reckoning): string {
  return [premise, ...workings.slice(0, MAX_WORKINGS).map(({ sentence }) => sentence)].join(' ');
}

/** A figure about something else is no operand, even if it makes the sum come out. */
function operandsIn(near: readonly Statement[], claim: Analysis, question: Analysis): Operand[] {
  const words = [claim, question].flatMap(besideQuantities).filter(({ content, stem }) => content && !LIGHT.has(stem));
  const subject = new Set([...words.map(({ stem }) => stem), ...claim.quantities.map(keyOf)]);
  const related = near.filter(({ terms }) => near.length === 1 || [...terms].some((term) => subject.has(term)));
  return related.flatMap((statement) =>
    figuresOf(statement).map((figure) => {
      const before = statement.text.slice(0, figure.start).split(CLAUSE_END).at(-1);
      const [after] = statement.text.slice(figure.end).split(CLAUSE_END);
      return { ...figure, about: keywordsOf(`${before} ${after}`).filter((stem) => subject.has(stem)) };
    }),
  );
}

/** A working that leaves out a count that was given, or a charge that was asked about, is right only by luck. */
function isComplete(
  claimed: Figure,
  used: readonly Figure[],
  stated: readonly Operand[],
  given: readonly Figure[],
): boolean {
  const isUsed = (figure: Figure): boolean => used.some(({ value }) => value === figure.value);
  const covered = stated.filter((one) => used.includes(one));
  const isAlike = (one: Figure): boolean =>
    isShare(one) || (!one.unit === !claimed.unit && valueIn(one, claimed) !== undefined);
  const isCovered = ({ about }: Operand): boolean =>
    about.every((stem) => covered.some((one) => one.about.includes(stem)));
  return (
    covered.length > 0 &&
    // A small number in words is met by chance too often.
    (/\d/.test(claimed.text) || covered.length === used.length) &&
    stated.every((one) => isUsed(one) || !isAlike(one) || isCovered(one)) &&
    given.every((one) => isUsed(one) || (one.unit ? !isAlike(one) : one.value === covered.length || one.value > 1900))
  );
}

/** A passage's title may have the year or the version. */
function isTitled(sources: Sources, { words }: Analysis, figure: Figure): boolean {
  const word = words.find(({ start, end }) => start === figure.start && end === figure.end);
  return word !== undefined && !sources.holders.has(word.stem) && hasWord(sources, word);
}
