import { splitSentences } from '../../text/sentences.ts';
import { escapeMarkdown } from './inline.ts';
import { continued, settleHyphens } from './pdf-hyphens.ts';
import { type Fragment, joinFragments, linesOf } from './pdf-lines.ts';
import { type PageText, withoutRepeats } from './pdf-margins.ts';
import { describePdfTable, findTables, type Header } from './pdf-tables.ts';

interface Block {
  text: string;
  /** The font's size in a paragraph of the body. A row, a header and a footer have none. */
  readonly size?: number;
  readonly isAside?: boolean;
  /** Whether its last line reaches the right margin. */
  readonly endsFull?: boolean;
}

const LIST_ITEM = /^(?:- |\[[ x]\] |\d{1,2}[.)] )/;
/** A subheading or a wrapped cell may come between two parts of a table. */
const MAX_INTERRUPTION = 1;

/** The text of each page. A PDF knows only lines, and a sentence must not be cut where an edge of the page was. */
export function textsOfPages(pages: readonly PageText[]): readonly string[] {
  const bodySize = commonestSize(pages);
  let header: Header | undefined;
  const blocks = withoutRepeats(pages, bodySize).map((page) => {
    const body: Block[] = [];
    let next = 0;
    const addProse = (end: number): void => {
      const lines = linesOf(page.body.slice(next, end)).map(joinFragments);
      if (lines.filter(({ size }) => size > bodySize * 0.92).length > MAX_INTERRUPTION) header = undefined;
      for (const paragraph of paragraphsOf(lines)) body.push(paragraph);
    };
    for (const table of findTables(page.body)) {
      const isNear = linesOf(page.body.slice(next, table.start)).length <= MAX_INTERRUPTION;
      const described = describePdfTable(table, isNear ? header : undefined, page.body);
      if (!described) continue;
      addProse(table.start);
      for (const text of described.lines) body.push({ text });
      [header, next] = [described.header, table.end];
    }
    addProse(page.body.length);
    const aside = ({ text }: Fragment): Block => ({ text: escapeMarkdown(text), isAside: true });
    return [...page.header.map(aside), ...body, ...page.footer.map(aside)];
  });
  for (let index = 1; index < blocks.length; index++) finishSentence(blocks[index - 1]!, blocks[index]!);
  return settleHyphens(
    blocks.map((page) =>
      page
        .map(({ text }) => text)
        .filter(Boolean)
        .join('\n\n'),
    ),
  );
}

function commonestSize(pages: readonly PageText[]): number {
  const lengths = new Map<number, number>();
  for (const { text, size } of pages.flatMap(({ fragments }) => fragments)) {
    lengths.set(Math.round(size), (lengths.get(Math.round(size)) ?? 0) + text.length);
  }
  return [...lengths].sort((a, b) => b[1] - a[1])[0]?.[0] ?? 0;
}

function paragraphsOf(lines: readonly Fragment[]): Block[] {
  const drops = lines.map((line, index) => ((lines[index - 1]?.level ?? line.level) - line.level) / line.size);
  // In font sizes. Double spacing is about 2.4; anything wider is a gap even on a page that has nothing else.
  const spacings = drops.filter((drop) => drop > 0.8 && drop < 2.5).sort((a, b) => a - b);
  const usualSpacing = spacings[spacings.length >> 2] ?? 1.2;
  const margin = lines.reduce((most, { right }) => Math.max(most, right), 0);

  const paragraphs: Block[] = [];
  let text = '';
  for (const [index, line] of lines.entries()) {
    const next = lines[index + 1];
    const own = escapeMarkdown(line.text);
    const drop = drops[index + 1] ?? 0;
    // Text that jumps up has gone on to the next column, perhaps in mid-sentence.
    if (
      next &&
      isSameSize(next.size, line.size) &&
      (drop < 0 ? /^\p{Ll}/u.test(next.text) : drop <= usualSpacing * 1.25)
    ) {
      text += LIST_ITEM.test(next.text) || endsEarly(lines, index) ? `${own}\n` : continued(own, next.text);
    } else {
      paragraphs.push({
        text: text + own,
        size: line.size,
        endsFull: text !== '' && margin - line.right < line.size * 6,
      });
      text = '';
    }
  }
  return paragraphs;
}

/** Whether a line was ended on purpose, with much room left, and not in the middle of a sentence. */
function endsEarly(lines: readonly Fragment[], index: number): boolean {
  const { right, size } = lines[index]!;
  const near = lines.slice(Math.max(0, index - 3), index + 4).filter(({ left }) => left < right);
  return near.some((line) => line.right - right > size * 10) && !/^\p{Ll}/u.test(lines[index + 1]!.text);
}

function isSameSize(a: number, b: number): boolean {
  return Math.abs(a / b - 1) <= 0.1;
}

/** Moves the rest of a sentence back to the page on which it began, past any footnotes and margins. */
function finishSentence(page: readonly Block[], nextPage: readonly Block[]): void {
  const rest = nextPage.find(({ isAside }) => !isAside);
  const size = rest?.size;
  if (!rest || !size || LIST_ITEM.test(rest.text)) return;
  const open = page.findLast((block) => block.text && !block.isAside && !(block.size && block.size < size * 0.9));
  if (!open?.size || !isSameSize(open.size, size) || /[.!?:。！？]["'”’)]*(?:\^\S+)?$/.test(open.text.slice(-20)))
    return;
  if (!open.endsFull && !/^\p{Ll}/u.test(rest.text)) return;
  const end = splitSentences(rest.text)[0]?.end ?? 0;
  open.text = continued(open.text, rest.text) + rest.text.slice(0, end);
  rest.text = rest.text.slice(end).trimStart();
}
