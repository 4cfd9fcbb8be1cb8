// Running headers and footers.
import { type Fragment, joinFragments, linesOf } from './pdf-lines.ts';

export interface PageText {
  readonly fragments: readonly Fragment[];
  /** The levels of its lower and upper edges. */
  readonly edges: readonly [number, number];
}

export interface PageParts {
  readonly header: readonly Fragment[];
  readonly body: readonly Fragment[];
  readonly footer: readonly Fragment[];
}

/** The share of a page's height, at its top and at its foot, in which they are looked for. */
const MARGIN = 0.12;
/** How far a printed page number may be from the page's place in the file. */
const MAX_NUMBER_OFFSET = 30;

/** Parts each page's body from what stands in its margins. What is repeated there is kept once. */
export function withoutRepeats(pages: readonly PageText[], bodySize: number): PageParts[] {
  const outer = pages.map((page, index) =>
    outerLines(page).map((line) => ({ ...line, keys: keysOf(line.whole, index) })),
  );
  const counts = new Map<string, number>();
  for (const key of outer.flatMap((lines) => [...new Set(lines.flatMap(({ keys }) => keys))]))
    counts.set(key, (counts.get(key) ?? 0) + 1);
  const seen = new Set<string>();
  return pages.map(({ fragments }, index) => {
    const [header, footer]: [Fragment[], Fragment[]] = [[], []];
    const taken = new Set<Fragment>();
    for (const { parts, whole, keys, isAtTop, isSetApart } of outer[index]!) {
      const key = keys.find((one) => counts.get(one)! > 1);
      if (!isSetApart || !(key || whole.size < bodySize * 0.92)) continue;
      for (const part of parts) taken.add(part);
      // A large line that comes again is the title of a slide or a form, and belongs to each of its pages.
      const isDropped =
        key && whole.size < bodySize * 1.1 && (seen.has(key) || (key !== keys[0] && !/\p{L}{5}/u.test(whole.text)));
      if (key) seen.add(key);
      if (!isDropped) (isAtTop ? header : footer).push(whole);
    }
    return { header, body: fragments.filter((fragment) => !taken.has(fragment)), footer };
  });
}

interface OuterLine {
  readonly parts: readonly Fragment[];
  readonly whole: Fragment;
  readonly isAtTop: boolean;
  /** Whether a gap parts it, with up to two lines next to it, from the rest of the page. */
  readonly isSetApart: boolean;
}

function outerLines({ fragments, edges: [bottom, top] }: PageText): OuterLine[] {
  const lines = linesOf(fragments.toSorted((a, b) => b.level - a.level)).map((line) =>
    line.sort((a, b) => a.left - b.left),
  );
  return [true, false].flatMap((isAtTop) => {
    const inward = isAtTop ? lines : lines.toReversed();
    const isInMargin = ([{ level }]: readonly [Fragment]): boolean =>
      (isAtTop ? top - level : level - bottom) < (top - bottom) * MARGIN;
    const gapAfter = (index: number): number =>
      Math.abs((inward[index]?.[0]?.level ?? 0) - (inward[index + 1]?.[0]?.level ?? Number.NaN));
    const near = inward.slice(0, 3).filter((line) => isInMargin([line[0]!]));
    // A page's only line is its body, and the rows of a table are as far from each other as from the first.
    const last = near.findIndex(
      ([first], index) =>
        gapAfter(index) > first!.size * 1.7 &&
        !(gapAfter(index) < gapAfter(index + 1) * 1.2 && near[index]!.length > 1 && inward[index + 1]!.length > 1),
    );
    const ordered = near.map((parts, index) => ({
      parts,
      whole: joinFragments(parts),
      isAtTop,
      isSetApart: index <= last,
    }));
    return isAtTop ? ordered : ordered.reverse();
  });
}

/** The text, and the text with each number that may be the page's. Other figures must be the same for a line to repeat. */
function keysOf({ text }: Fragment, page: number): string[] {
  const numbers = text.length < 200 ? [...text.matchAll(/\d+/g)] : [];
  const paged = numbers.filter(([digits]) => digits === text || Math.abs(Number(digits) - page) <= MAX_NUMBER_OFFSET);
  return [
    text,
    ...paged.map(
      ({ 0: digits, index }) =>
        `${text.slice(0, index)}\0${Number(digits) - page}\0${text.slice(index + digits.length)}`,
    ),
  ];
}
