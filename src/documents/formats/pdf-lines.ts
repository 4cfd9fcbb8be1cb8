import { isFigure } from '../../text/tables.ts';
import { finishLine, link, positioned } from './inline.ts';
import type { Run } from './pdf-runs.ts';

/** A line of prose, or what one cell of a table has on a line. */
export type Fragment = Omit<Run, 'address'>;

/** In font sizes. A space is about 0.3. */
const CELL_GAP = 0.8;
const BULLET = /^[•◦▪‣●○■\uF0A7\uF0B7]\s*/;
const ITEM_LABEL = /^(?:[-–*]|\[[ x]\]|\(?(?:\d+(?:\.\d+)*|[a-z]|[ivx]+)[.)])$/i;

export function isOnLineOf(a: Fragment, b: Fragment): boolean {
  return Math.abs(a.level - b.level) <= Math.max(a.size, b.size) * 0.7;
}

/** The page's lines in the order in which they were drawn, each cut at its wide gaps. */
export function fragmentsOf(runs: readonly Run[]): Fragment[] {
  const lines: { main: Run; readonly runs: Run[] }[] = [];
  for (const run of runs) {
    const line = lines.at(-1);
    if (line && (!run.text.trim() || isOnLineOf(line.main, run))) {
      line.runs.push(run);
      // A line is measured by its words, not by the small bullet or footnote mark that it may begin with.
      if (run.size > line.main.size && /[\p{L}\p{N}]/u.test(run.text)) line.main = run;
    } else if (run.text.trim()) lines.push({ main: run, runs: [run] });
  }
  return lines.flatMap((line) =>
    withoutFalseCells(
      cutAtGaps(line.runs)
        .map(fragmentOf)
        .filter(({ text }) => text),
    ),
  );
}

function cutAtGaps(runs: readonly Run[]): Run[][] {
  const parts: Run[][] = [];
  let last: Run | undefined;
  for (const run of runs) {
    // Struck text is empty, and still takes up its room.
    if (isSpace(run)) parts.at(-1)?.push(run);
    else {
      const gap = last ? Math.max(run.left - last.right, last.left - run.right) : Number.POSITIVE_INFINITY;
      if (gap > CELL_GAP * Math.max(run.size, last?.size ?? 0)) parts.push([]);
      parts.at(-1)!.push(run);
      last = run;
    }
  }
  return parts;
}

function isSpace({ text }: Run): boolean {
  return /^\s+$/.test(text);
}

function fragmentOf(runs: readonly Run[]): Fragment {
  const inked = runs.filter((run) => !isSpace(run));
  const weight = ({ text, size }: Run): number => (/[\p{L}\p{N}]/u.test(text) ? size ** 4 * Math.sqrt(text.length) : 0);
  const { level, size } = inked.reduce((main, run) => (weight(run) > weight(main) ? run : main));
  const shown = (run: Run): string => {
    const rise = run.size < size * 0.9 && !isSpace(run) && !BULLET.test(run.text) ? (run.level - level) / size : 0;
    return positioned(run.text, rise > 0.2 ? 'superscript' : rise < -0.05 ? 'subscript' : undefined);
  };
  let text = '';
  for (let start = 0, end = 1; start < runs.length; start = end++) {
    const { address } = runs[start]!;
    while (end < runs.length && (runs[end]!.address === address || (address && isSpace(runs[end]!)))) end++;
    text += link(runs.slice(start, end).map(shown).join(''), address);
  }
  return {
    // Here a soft hyphen is one that was drawn.
    text: finishLine(text.replace(/\u00AD(?=\s*$)/, '-'))
      .replace(BULLET, '- ')
      .trim(),
    left: inked.reduce((least, { left }) => Math.min(least, left), Number.POSITIVE_INFINITY),
    right: inked.reduce((most, { right }) => Math.max(most, right), Number.NEGATIVE_INFINITY),
    level,
    size,
    isBold: inked.every(({ isBold }) => isBold),
  };
}

/** Wide gaps also follow the label of a list's item, and part the words of a justified line. */
function withoutFalseCells(line: readonly Fragment[]): readonly Fragment[] {
  const gaps = line.slice(1).map((fragment, index) => (fragment.left - line[index]!.right) / fragment.size);
  const isItem = line.length === 2 && ITEM_LABEL.test(line[0]!.text);
  const isJustified =
    gaps.length > 1 &&
    gaps.every((gap) => gap < 2.5 && Math.abs(gap - gaps[0]!) < 0.05) &&
    line.filter(({ text }) => isFigure(text)).length < 2;
  return isItem || isJustified ? [joinFragments(line)] : line;
}

/** With only a space between them, 10 and 200 would read as ten thousand two hundred. */
export function joinFragments(line: readonly Fragment[]): Fragment {
  const main = line.reduce((longest, one) => (one.text.length > longest.text.length ? one : longest));
  const text = line
    .map((one) => one.text)
    .join('\n')
    .replace(/(?<=\d)\n(?=\d)/g, '; ')
    .replaceAll('\n', ' ');
  return { ...main, text, left: line[0]!.left, right: line.at(-1)!.right };
}

export function linesOf(fragments: readonly Fragment[]): Fragment[][] {
  const lines: Fragment[][] = [];
  for (const fragment of fragments) {
    const line = lines.at(-1);
    if (line && isOnLineOf(line[0]!, fragment)) line.push(fragment);
    else lines.push([fragment]);
  }
  return lines;
}
