import type { Span } from '../../core/document.ts';
import { type Block, cutSpan } from '../../text/blocks.ts';
import { FENCE_LINES, ITEM, LIST_MARKER } from '../../text/markers.ts';
import { tidy } from '../../text/markup.ts';
import { type Cell, cellsOf, isRule, shortName } from '../../text/tables.ts';
import { blocksWithPieces, type Piece } from '../lead-ins.ts';
import { type Fact, jsonFacts, NO_VALUE, rowFacts } from '../structured.ts';
import { assertionIn, withoutCitations } from './asides.ts';

export interface Sentence extends Piece {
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
  return blocksWithPieces(answer).flatMap((block) => {
    const { kind } = block;
    const pieces: readonly Piece[] = kind === 'code' ? [block] : block.pieces;
    const columns = kind === 'table' && isRule(slice(pieces[1])) ? cellsOf(slice(pieces[0]), '|') : undefined;
    return pieces.slice(columns ? 2 : 0).flatMap((piece) => {
      const raw = slice(piece);
      if ((kind === 'heading' || isBoldTitle(answer, piece)) && !STATES.test(raw.slice(0, 300))) return [];
      const start = piece.start + (LIST_MARKER.exec(raw) ?? /^(?:>|#+)\s*/.exec(raw) ?? [''])[0].length;
      const size = Math.floor((MAX_CLAIM_BYTES * raw.length) / Buffer.byteLength(raw));
      return cutSpan(answer, { start, end: piece.end }, size, 0).map((span) => {
        const text = columns ? rowStatement(columns, slice(span)) : jsonStatement(slice(span));
        const clean = tidy(kind === 'code' ? text : withoutCitations(text));
        return { ...span, leadIn: piece.leadIn, kind, clean, assertion: kind === 'code' ? clean : assertionIn(clean) };
      });
    });
  });
}

/** A line in bold with more below it. At the very start, only before a list: it may be the short answer. */
function isBoldTitle(answer: string, { start, end }: Span): boolean {
  const below = start > 0 ? /^[ \t]*\r?\n\s*\S/ : new RegExp(String.raw`^[ \t]*\r?\n\s*${ITEM}\s`);
  return /^\*\*[^*\d]+\*\*:?$/.test(answer.slice(start, end)) && below.test(answer.slice(end, end + 20));
}

function rowStatement(columns: readonly Cell[], row: string): string {
  const cells = cellsOf(row, '|');
  const listed = cells.map((cell, index) => `${shortName(columns[index]?.text ?? '')}: ${cell.text}`);
  return inProse(rowFacts(columns, cells)) ?? listed.join('; ');
}

function jsonStatement(text: string): string {
  return inProse(jsonFacts(text.replace(FENCE_LINES, '')) ?? []) ?? text;
}

/** In the words that the context's tables and JSON are put into, where those fit. An empty value claims nothing. */
function inProse(facts: readonly Fact[]): string | undefined {
  const prose = facts.flatMap(({ text }) => (text.startsWith(NO_VALUE) ? [] : text)).join(' ');
  return prose && Buffer.byteLength(prose) <= MAX_CLAIM_BYTES ? prose : undefined;
}
