// From the runs of text that PDF.js reports to those that a reader sees.
import type { Box, Marks } from './pdf-marks.ts';

/** A run of text as PDF.js reports it. */
export interface TextItem {
  readonly str: string;
  /** The matrix [a, b, c, d, x, y] that places it. */
  readonly transform: readonly number[];
  readonly width: number;
  readonly fontName: string;
  readonly hasEOL: boolean;
}

/** Text on one line, measured in the direction in which it stands. */
export interface Run {
  readonly text: string;
  readonly left: number;
  readonly right: number;
  /** The baseline's height above the foot of the page. */
  readonly level: number;
  readonly size: number;
  readonly isBold?: boolean;
  readonly address?: string;
}

/** In font sizes: how far from the first print a second may be, to fake bold or a shadow. */
const OVERPRINT_SHIFT = 0.15;

export function runsOf(items: readonly TextItem[], marks: Marks): Run[] {
  const placed = items.map((item) => ({ item, run: runOf(item, marks) }));
  const isFirstPrint = createPrintRecord();
  const printed = placed.filter(({ run }) => !run.text.trim() || isFirstPrint(run));
  const [rulesNear, runsNear, linksNear] = [
    byLevel(marks.rules, ({ bottom, top }) => (bottom + top) / 2),
    byLevel(
      printed.map(({ run }) => run).filter(({ text }) => text.trim()),
      ({ level }) => level,
    ),
    byLevel(marks.links, ({ bottom }) => bottom),
  ];
  const runs = printed.flatMap(({ item, run }) => {
    const { level, size } = run;
    const isUpright = item.transform[0]! > 0 && Math.abs(item.transform[1]!) < 0.01;
    if (!isUpright || !item.str.trim()) return run;
    const crosses = ({ left, right }: Box): boolean => left < run.right && right > run.left;
    // A line that goes on past the text is a border or part of a chart.
    const isOnText = (x: number): boolean =>
      runsNear(level - size / 2, level + size / 2).some(
        ({ left, right }) => x > left - size / 2 && x < right + size / 2,
      );
    const strikes = rulesNear(level + size * 0.15, level + size * 0.5).filter(
      (rule) => crosses(rule) && isOnText(rule.left) && isOnText(rule.right),
    );
    const links = linksNear(level - size, level + size * 0.3).filter(
      (link) => crosses(link) && link.top > level + size * 0.3,
    );
    if (strikes.length + links.length === 0) return run;
    return charactersOf(run, item, marks).map((character) => {
      const covers = ({ left, right }: Box): boolean =>
        left < (character.left + character.right) / 2 && right > (character.left + character.right) / 2;
      return strikes.some(covers) ? { ...character, text: '' } : { ...character, address: links.find(covers)?.address };
    });
  });
  return withFields(runs, marks.fields);
}

function runOf({ str, transform, width, fontName, hasEOL }: TextItem, marks: Marks): Run {
  const [alongX = 1, alongY = 0, upX = 0, upY = 1, x = 0, y = 0] = transform;
  const scale = Math.hypot(alongX, alongY) || 1;
  const [cos, sin] = [alongX / scale, alongY / scale];
  // Not the length of the upward vector, which leans in imitation italics.
  const height = upY * cos - upX * sin;
  const left = x * cos + y * sin;
  const level = (y * cos - x * sin) * (Math.sign(height) || 1);
  const text = hasEOL ? `${str} ` : str;
  return { text, left, right: left + width, level, size: Math.abs(height) || 1, isBold: marks.isBold(fontName) };
}

function createPrintRecord(): (run: Run) => boolean {
  const prints = new Map<string, Run[]>();
  return (run) => {
    const earlier = prints.get(run.text.trim()) ?? [];
    const shift = Math.min(run.size * OVERPRINT_SHIFT, (run.right - run.left) / 2);
    if (
      earlier
        .slice(-200)
        .some(({ left, level }) => Math.abs(left - run.left) < shift && Math.abs(level - run.level) < shift)
    )
      return false;
    earlier.push(run);
    prints.set(run.text.trim(), earlier);
    return true;
  };
}

/** Gives the function that finds the items between two heights. */
function byLevel<Item>(items: readonly Item[], levelOf: (item: Item) => number): (low: number, high: number) => Item[] {
  const sorted = items.toSorted((a, b) => levelOf(a) - levelOf(b));
  const firstFrom = (level: number): number => {
    let [from, to] = [0, sorted.length];
    while (from < to) {
      const middle = (from + to) >> 1;
      if (levelOf(sorted[middle]!) < level) from = middle + 1;
      else to = middle;
    }
    return from;
  };
  return (low, high) => sorted.slice(firstFrom(low), firstFrom(high));
}

function charactersOf(run: Run, { str, fontName }: TextItem, { widths }: Marks): Run[] {
  // In thousandths of the font's size. Spaces take up what is left, since a justified line stretches them.
  const characters = [...str].map((text) => ({
    text,
    width: ((widths.get(fontName)?.get(text) ?? 280) * run.size) / 1000,
  }));
  const natural = characters.reduce((sum, { width }) => sum + width, 0);
  const spaces = characters.filter(({ text }) => text === ' ').length;
  const slack = run.right - run.left - natural;
  let right = run.left;
  const parts = characters.map(({ text, width }) => {
    const left = right;
    right += width + (spaces > 0 && slack > 0 ? (text === ' ' ? slack / spaces : 0) : (slack * width) / natural);
    return { ...run, text, left, right };
  });
  return run.text === str ? parts : [...parts, { ...run, text: ' ', left: right }];
}

/** Puts each field's value beside the text that is nearest to it on its line. */
function withFields(runs: readonly Run[], fields: Marks['fields']): Run[] {
  const near = byLevel(
    runs.filter(({ text }) => text.trim()),
    ({ level }) => level,
  );
  const beside = new Map<Run | undefined, Run[]>();
  for (const { text, left, right, bottom, top } of fields) {
    const distance = (run: Run): number => Math.max(0, run.left - right, left - run.right);
    const [host] = near(bottom - 2, top).sort((a, b) => distance(a) - distance(b));
    const run = { text, left, right, level: host?.level ?? bottom, size: host?.size ?? 10 };
    if (!beside.get(host)?.push(run)) beside.set(host, [run]);
  }
  return [
    ...runs.flatMap((run) => [run, ...(beside.get(run) ?? [])].sort((a, b) => a.left - b.left)),
    ...(beside.get(undefined) ?? []),
  ];
}
