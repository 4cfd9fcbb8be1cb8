import { escapeMarkdown } from './markdown.ts';

/** A run of text as PDF.js reports it. */
export interface TextRun {
  readonly str: string;
  /** The matrix [a, b, c, d, x, y] that places it. */
  readonly transform: readonly number[];
  readonly hasEOL: boolean;
}

interface Line {
  text: string;
  /** The baseline's height above the foot of the page, in the direction in which the text stands. */
  level: number;
  fontSize: number;
}

const BULLET = /^[•◦▪‣●○■\uF0A7\uF0B7]\s*/;
const LIST_ITEM = /^(?:- |\d{1,2}[.)] )/;
const UNSPACED_SCRIPT = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}。、，]/u;

/** A PDF knows only lines. This joins them again, so that a sentence isn't cut where the page's edge was. */
export function paragraphsOf(runs: readonly TextRun[]): string {
  const lines = linesOf(runs);
  const drops = lines.map((line, index) => ((lines[index - 1]?.level ?? line.level) - line.level) / line.fontSize);
  // In font sizes. Double spacing is about 2.4; anything wider is a gap even on a page that has nothing else.
  const spacings = drops.filter((drop) => drop > 0.8 && drop < 2.5).sort((a, b) => a - b);
  const usualSpacing = spacings[spacings.length >> 2] ?? 1.2;

  return lines
    .map((line, index) => {
      const next = lines[index + 1];
      const text = escapeMarkdown(line.text);
      if (!next) return text;
      const drop = drops[index + 1]!;
      const changesSize = Math.abs(next.fontSize / line.fontSize - 1) > 0.1;
      // Text that jumps up has gone on to the next column, perhaps in mid-sentence.
      const isBreak = drop < 0 ? !/^\p{Ll}/u.test(next.text) : drop > usualSpacing * 1.25;
      if (changesSize || isBreak) return `${text}\n\n`;
      return LIST_ITEM.test(next.text) ? `${text}\n` : continued(text, next.text);
    })
    .join('');
}

function continued(text: string, next: string): string {
  const isBrokenWord = /\p{Ll}[-\u00AD]$/u.test(text) && /^\p{Ll}/u.test(next);
  if (isBrokenWord) return text.slice(0, -1);
  const needsNoSpace = /\S-$/.test(text) || (UNSPACED_SCRIPT.test(text.at(-1)!) && UNSPACED_SCRIPT.test(next[0]!));
  return needsNoSpace ? text : `${text} `;
}

function linesOf(runs: readonly TextRun[]): Line[] {
  const lines: Line[] = [];
  let current: Line | undefined;
  for (const { str, transform, hasEOL } of runs) {
    const [, , upX = 0, upY = 1, x = 0, y = 0] = transform;
    const fontSize = Math.hypot(upX, upY) || 1;
    const level = (x * upX + y * upY) / fontSize;
    if (str.trim() && (!current || Math.abs(level - current.level) > Math.max(fontSize, current.fontSize) * 0.7)) {
      current = { text: '', level, fontSize };
      lines.push(current);
    }
    if (!current) continue;
    // A line is measured by its words, not by the small bullet or footnote mark that it may begin with.
    if (str.trim().length > current.text.length) Object.assign(current, { level, fontSize });
    current.text += hasEOL ? `${str} ` : str;
  }
  return lines.map((line) => ({ ...line, text: line.text.replace(/\s+/g, ' ').trim().replace(BULLET, '- ') }));
}
