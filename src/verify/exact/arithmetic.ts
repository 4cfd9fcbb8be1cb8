// A model can't add, so figures that the evidence doesn't state are worked out here, and shown to it.
import type { Amount, Quantity } from '../../text/quantities.ts';
import { rateOf } from '../../text/units.ts';
import type { Analysis } from '../evidence/sources.ts';

export type Figure = Quantity & Amount & { readonly text: string };

export interface Working {
  /** "$120 + $18 = $138" */
  readonly sum: string;
  /** The same as a sentence, for the model. */
  readonly sentence: string;
  readonly operands: readonly Figure[];
}

/** An operation, with its value in the claimed figure's units. Its sentence stops short of that figure. */
type Step = readonly [value: number, sum: string, sentence: string, operands: readonly Figure[]];

/** More would reach almost any figure by luck. */
const MAX_OPERANDS = 10;
export const TOTAL = /\b(?:total|together|in all|combined|altogether)\b/i;
const DIFFERENCE = /\b(?:left|remain\w*|difference|sav(?:e|es|ing)|cheaper|than)\b/i;

export function figuresOf({ text, quantities }: Analysis): Figure[] {
  return quantities.flatMap((one) => (one.kind === 'amount' ? { ...one, text: text.slice(one.start, one.end) } : []));
}

export function isShare({ unit }: Figure): boolean {
  return unit?.dimension === 'percent';
}

/** The figure in the units of another. One without a unit is taken as it is. */
export function valueIn(figure: Figure, { unit }: Figure): number | undefined {
  const rate = figure.unit && unit ? rateOf(figure.unit, unit) : isShare(figure) ? undefined : 1;
  return rate && figure.value * rate;
}

/** To the last digit written, and within 1%: "4" doesn't stand for 4.4. */
function equals(value: number, claimed: Figure): boolean {
  const slack = claimed.hedge === 'about' ? 0.05 * claimed.value : Math.min(claimed.step / 2, 0.01 * claimed.value);
  return Math.abs(value - claimed.value) <= Math.abs(slack) + 1e-9;
}

/** The ways in which one step gives the claimed figure. `words`, the claim's and the question's, may rule an operation out. */
export function workingsFor(claimed: Figure, figures: readonly Figure[], words: string): Working[] {
  const operands = figures.slice(0, MAX_OPERANDS);
  const [isTotal, isDifference] = [TOTAL.test(words), DIFFERENCE.test(words)];
  const steps = operands.flatMap((a) =>
    operands.flatMap((b): Step[] => {
      if (a === b) return [];
      if (isShare(claimed) && !isShare(a)) return shares(a, b);
      // The first operand gives the result its unit.
      const [x, y] = [valueIn(a, claimed), valueIn(b, claimed)];
      if (x === undefined || !claimed.unit !== !a.unit) return [];
      if (isShare(b) && !isShare(a)) return percentages(x, a, b);
      const isCount = !b.unit || y === undefined;
      const product: Step[] =
        isCount && b.value > 1
          ? [[x * b.value, `${b.text} × ${a.text}`, `${b.text} at ${a.text} each comes in total to`, [a, b]]]
          : [];
      // A bare number is no amount of money.
      if (y === undefined || (!b.unit && /^\D/.test(a.text) && a.unit)) return product;
      const difference: Step[] = [
        [x - y, `${a.text} − ${b.text}`, `The difference, or what is left of ${a.text} after ${b.text}, is`, [a, b]],
      ];
      const triples = operands.flatMap((c) =>
        isTotal && c !== a && c !== b && !c.unit === !a.unit ? [[a, b, c]] : [],
      );
      const sums = [[a, b], ...triples].map((terms) => sumOf(terms, claimed));
      return [...product, ...(isDifference || !isTotal ? difference : []), ...(isTotal || !isDifference ? sums : [])];
    }),
  );
  return steps
    .filter(([value]) => equals(value, claimed))
    .map(([, sum, sentence, operands]) => ({
      sum: `${sum} = ${claimed.text}`,
      sentence: `${sentence} ${claimed.text}.`,
      operands,
    }));
}

function sumOf(terms: readonly Figure[], claimed: Figure): Step {
  const texts = terms.map(({ text }) => text);
  const value = terms.reduce((total, term) => total + (valueIn(term, claimed) ?? Number.NaN), 0);
  return [value, texts.join(' + '), `${texts.join(' and ')} together come in total to`, terms];
}

function shares(a: Figure, b: Figure): Step[] {
  const ratio = a.unit?.dimension === b.unit?.dimension ? valueIn(b, a)! / a.value : Number.NaN;
  const change = `From ${a.text} to ${b.text} is ${ratio > 1 ? 'an increase' : 'a decrease'} of`;
  return [
    [Math.abs(100 * (ratio - 1)), `the change from ${a.text} to ${b.text}`, change, [a, b]],
    [ratio < 1 ? 100 * ratio : Number.NaN, `${b.text} ÷ ${a.text}`, `${b.text} out of ${a.text} is`, [a, b]],
  ];
}

function percentages(value: number, a: Figure, share: Figure): Step[] {
  const part = (value * share.value) / 100;
  return [
    [part, `${share.text} of ${a.text}`, `${share.text} of ${a.text} is`, [a, share]],
    [value - part, `${a.text} − ${share.text}`, `${a.text} with ${share.text} off comes to`, [a, share]],
    [value + part, `${a.text} + ${share.text}`, `${a.text} with ${share.text} added comes to`, [a, share]],
  ];
}

/** Whether one or two steps of any kind reach the figure. That is too easy to vouch for it, but leaves it to the model. */
export function isReachable(claimed: Figure, figures: readonly Figure[]): boolean {
  const sizeOf = (one: Figure): number =>
    isShare(one) && !isShare(claimed) ? one.value / 100 : (valueIn(one, claimed) ?? one.value);
  const values = figures.slice(0, MAX_OPERANDS).map(sizeOf);
  const pairs = values.flatMap((a, i) => values.filter((_, j) => j !== i).map((b) => [a, b] as const));
  const once = pairs.flatMap(([a, b]) => [a + b, a - b, a * b, a / b]);
  const twice = pairs.flatMap(([a, b]) => values.flatMap((c) => [a + b + c, a * b + c, a * b * c, (a - b) * c]));
  return [...values.flatMap((a) => [a * 12, a / 12]), ...once, ...twice].some((value) => equals(value, claimed));
}
