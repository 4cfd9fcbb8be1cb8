import type { Span } from '../core/document.ts';

const FENCE = /^\s*(`{3,}(?=[^`]*$)|~{3,})/;
const HEADING_OR_TABLE_ROW = /^\s*(?:#{1,6}\s|\|)/;
const HEADING_UNDERLINE = /^(?:=+|-+)\s*$/;
const TABLE_RULE = /^(?=[^|]*\|)(?=[^-]*-)[\s|:-]+$/;
const INDENTED = /^(?: {4}|\t)/;

/** The paragraphs of a plain or Markdown text. Headings, code and tables repeat for good reasons, and are left out. */
export function proseParagraphs(text: string): Span[] {
  const paragraphs: Span[] = [];
  let open: { start: number; end: number } | undefined;
  let fence: string | undefined;
  let inTable = false;
  let start = 0;
  for (const line of text.split('\n')) {
    const span = { start, end: start + line.length };
    start = span.end + 1;
    if (fence) {
      if (line.trimStart().startsWith(fence)) fence = undefined;
      continue;
    }
    fence = FENCE.exec(line)?.[1];
    const isBlank = line.trim() === '';
    const isRule = TABLE_RULE.test(line);
    inTable = isRule || (inTable && !isBlank);
    if (open && (isRule || HEADING_UNDERLINE.test(line))) {
      // The line above turns out to have been a heading, or a table's first row.
      open.end = Math.max(open.start, text.lastIndexOf('\n', open.end - 1));
      open = undefined;
    } else if (fence || isBlank || inTable || HEADING_OR_TABLE_ROW.test(line)) {
      open = undefined;
    } else if (open) {
      open.end = span.end;
    } else if (span.start === 0 || !INDENTED.test(line)) {
      open = span;
      paragraphs.push(open);
    }
  }
  return paragraphs.filter((paragraph) => paragraph.end > paragraph.start);
}
