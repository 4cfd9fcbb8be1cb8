import type { Span } from '../../core/document.ts';
import { type Block, cutSpan, LIST_MARKER, piecesOf, splitBlocks } from '../../text/blocks.ts';
import { tidy } from '../../text/markup.ts';
import { cellsOf, isRule, shortName } from '../../text/tables.ts';
import { assertionIn, withoutCitations } from './asides.ts';

export interface Sentence extends Span {
  readonly kind: Block['kind'];
  /** Without markup and citations. */
  readonly clean: string;
  /** Without asides too. Empty when it asserts nothing. */
  readonly assertion: string;
}

/** Longer text without a sentence's end is checked in parts, so that it always fits the entailer. */
export const MAX_CLAIM_BYTES = 700;

/** A title that states something: a full sentence, or a figure after a colon. */
const STATES =
  /^(?!\W*(?:how|what|why|when|where|which|who|step)\b)(?:.* (?:is|are|was|were|has|have|costs|opens|closes) \S|.*\S \S+ \S+[.!。]\W*$|.*: .*\d)/i;

/** An answer's sentences, list items, table rows and code blocks. */
export function sentencesOf(answer: string): Sentence[] {
  const slice = (span: Span | undefined): string => (span ? answer.slice(span.start, span.end) : '');
  return splitBlocks(answer, { frontMatter: false }).flatMap((block) => {
    const { kind } = block;
    const pieces = kind === 'code' ? [block] : piecesOf(answer, block);
    const columns =
      kind === 'table' && isRule(slice(pieces[1])) ? cellsOf(slice(pieces[0]), '|').map(({ text }) => text) : undefined;
    return pieces.slice(columns ? 2 : 0).flatMap((piece) => {
      const raw = slice(piece);
      if ((kind === 'heading' || isBoldTitle(answer, piece)) && !STATES.test(raw.slice(0, 300))) return [];
      const start = piece.start + (LIST_MARKER.exec(raw) ?? /^(?:>|#+)\s*/.exec(raw) ?? [''])[0].length;
      const size = Math.floor((MAX_CLAIM_BYTES * raw.length) / Buffer.byteLength(raw));
      return cutSpan(answer, { start, end: piece.end }, size, 0).map((span) => {
        const text = columns ? rowStatement(columns, slice(span)) : slice(span);
        const clean = tidy(kind === 'code' ? text : withoutCitations(text));
        return { ...span, kind, clean, assertion: kind === 'code' ? clean : assertionIn(clean) };
      });
    });
  });
}

/** A line in bold with more below it. At the very start, only before a list: it may be the short answer. */
function isBoldTitle(answer: string, { start, end }: Span): boolean {
  const below = start > 0 ? /^[ \t]*\r?\n\s*\S/ : /^[ \t]*\r?\n\s*(?:[-*+•]|\d+[.)])\s/;
  return /^\*\*[^*\d]+\*\*:?$/.test(answer.slice(start, end)) && below.test(answer.slice(end, end + 20));
}

function rowStatement(columns: readonly string[], row: string): string {
  return cellsOf(row, '|')
    .map((cell, index) => `${shortName(columns[index] ?? '')}: ${cell.text}`)
    .join('; ');
}
