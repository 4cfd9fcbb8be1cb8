import type { Span } from '../../core/document.ts';
import { type Block, cutSpan } from '../../text/blocks.ts';
import { FENCE_LINES, ITEM, LIST_MARKER } from '../../text/markers.ts';
import { tidy } from '../../text/markup.ts';
import { type Cell, cellsOf, isRule, shortName } from '../../text/tables.ts';
import { isName, type PassageNames, withoutMarkers } from '../citations/markers.ts';
import { blocksWithPieces, type Piece } from '../lead-ins.ts';
import { type Fact, jsonFacts, NO_VALUE, rowFacts } from '../structured.ts';
import { plainWords } from './plain-words.ts';
import { withoutReasoning } from './reasoning.ts';

/** A title is a heading or a lead-in. A reference only names a source, as a footnote may. */
export type Form = 'statement' | 'title' | 'question' | 'code' | 'reference';

export interface Sentence extends Piece {
  readonly kind: Block['kind'];
  readonly form: Form;
  /** Without markup and citations. */
  readonly clean: string;
  /** The heading that it stands under. */
  readonly heading: string;
}

/** Longer text without a sentence's end is checked in parts, so that it always fits the entailer. */
export const MAX_CLAIM_BYTES = 700;

const SOURCES_LABEL = /^(?:sources?|references?|citations?)(?: ?: ?|$)/i;
const FOOTNOTE = /^\[\^?[\w-]{1,30}\]:? /;

/** An answer's headings, sentences, list items, table rows and code blocks. */
export function sentencesOf(given: string, names?: PassageNames): Sentence[] {
  const answer = withoutReasoning(given);
  const slice = (span: Span | undefined): string => (span ? answer.slice(span.start, span.end) : '');
  let heading = '';
  return blocksWithPieces(answer).flatMap((block) => {
    const { kind } = block;
    const pieces: readonly Piece[] = kind === 'code' ? [block] : block.pieces;
    // A header is checked with each of its rows, or alone where there are none.
    const hasHeader = kind === 'table' && pieces.length > 2 && isRule(slice(pieces[1]));
    const columns = hasHeader ? cellsOf(slice(pieces[0]), '|') : undefined;
    return pieces.slice(columns ? 2 : 0).flatMap((piece) => {
      const raw = slice(piece);
      const isTitle = kind === 'heading' || isBoldTitle(answer, piece);
      const start = piece.start + (LIST_MARKER.exec(raw) ?? /^(?:>|#+)\s*/.exec(raw) ?? [''])[0].length;
      const size = Math.floor((MAX_CLAIM_BYTES * raw.length) / Buffer.byteLength(raw));
      return cutSpan(answer, { start, end: piece.end }, size, 0).flatMap((span): Sentence[] => {
        const own = slice(span);
        const prose = columns ? rowStatement(columns, withoutMarkers(own, names)) : jsonStatement(own);
        const isCode = kind === 'code' && prose === undefined;
        const clean = isCode ? tidy(own) : plainWords(prose ?? own, kind === 'code' ? undefined : names);
        const isListed =
          FOOTNOTE.test(own) || SOURCES_LABEL.test(clean) || SOURCES_LABEL.test(piece.leadIn?.text ?? '');
        const isReference = isListed && isName(clean.replace(SOURCES_LABEL, ''), names);
        const form = isCode ? 'code' : isReference ? 'reference' : formOf(clean, isTitle);
        const sentence = { ...span, leadIn: piece.leadIn, kind, form, clean, heading: isTitle ? '' : heading } as const;
        if (isTitle && /[\p{L}\p{N}]/u.test(clean)) heading = clean;
        return /[\p{L}\p{N}]/u.test(own + clean) ? [sentence] : [];
      });
    });
  });
}

function formOf(clean: string, isTitle: boolean): Form {
  if (isTitle || /[:：]$/.test(clean)) return 'title';
  return /[?？؟]\W{0,2}$/.test(clean) ? 'question' : 'statement';
}

/** A line in bold with more below it. At the very start, only before a list: it may be the short answer. */
function isBoldTitle(answer: string, { start, end }: Span): boolean {
  const below = start > 0 ? /^[ \t]*\r?\n\s*\S/ : new RegExp(String.raw`^[ \t]*\r?\n\s*${ITEM}\s`);
  return /^\*\*[^*]*[^*.!]\*\*:?$/.test(answer.slice(start, end)) && below.test(answer.slice(end, end + 20));
}

function rowStatement(columns: readonly Cell[], row: string): string {
  const cells = cellsOf(row, '|');
  const listed = cells.map((cell, index) => `${shortName(columns[index]?.text ?? '')}: ${cell.text}`);
  return inProse(rowFacts(columns, cells)) ?? listed.join('; ');
}

function jsonStatement(text: string): string | undefined {
  return inProse(jsonFacts(text.replace(FENCE_LINES, '')) ?? []);
}

/** In the words that the context's tables and JSON are put into, where those fit. An empty value claims nothing. */
function inProse(facts: readonly Fact[]): string | undefined {
  const prose = facts.flatMap(({ text }) => (text.startsWith(NO_VALUE) ? [] : text)).join(' ');
  return prose && Buffer.byteLength(prose) <= MAX_CLAIM_BYTES ? prose : undefined;
}
