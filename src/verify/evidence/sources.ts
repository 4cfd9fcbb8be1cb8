import type { Span } from '../../core/document.ts';
import { type Block, cutSpan, shift, splitBlocks } from '../../text/blocks.ts';
import { FENCE_LINES, LIST_MARKER } from '../../text/markers.ts';
import { tidy } from '../../text/markup.ts';
import { keyOf, type Quantity, quantitiesOf } from '../../text/quantities.ts';
import { withTicksRead } from '../../text/ticks.ts';
import { keywordsOf, type Word, wordsOf } from '../../text/words.ts';
import { unwrapped } from '../../text/wrapping.ts';
import { blocksWithPieces, completed, needsLeadIn } from '../lead-ins.ts';
import { type Fact, jsonFacts, tableFacts } from '../structured.ts';

export interface Analysis {
  readonly text: string;
  readonly words: readonly Word[];
  readonly quantities: readonly Quantity[];
  /** What it can be looked up by: the stems of its content words, and the values of its quantities. */
  readonly terms: ReadonlySet<string>;
}

/** One sentence of the context, or one value of its JSON or tables. */
export interface Statement extends Analysis, Span {
  readonly passage: number;
  readonly bytes: number;
  readonly structured: boolean;
  /** The terms of what it is about: its row, object or list. */
  readonly subject?: readonly string[];
  /** Its passage's title and the headings above it, down to its own if it is one. */
  readonly section: string;
  readonly isHeading: boolean;
  /** The words before a colon that it stands under, where `text` doesn't have them. */
  readonly leadIn?: string;
  /** Absent in JSON and tables. */
  readonly block?: Block;
  /** Its own words, where those are a whole sentence, item or line of code. */
  readonly sentence?: string;
}

export interface Sources {
  readonly statements: readonly Statement[];
  /** The statements that hold each term. */
  readonly holders: ReadonlyMap<string, readonly number[]>;
  /** The stems of its words and titles, by their first five letters. */
  readonly stems: ReadonlyMap<string, ReadonlySet<string>>;
}

const MAX_STATEMENT_BYTES = 480;
const MAX_SECTION = 120;
const SHARED_LETTERS = 5;

export function analyse(text: string): Analysis {
  const quantities = quantitiesOf(text);
  const words = wordsOf(text);
  const terms = new Set([...words.filter((word) => word.content).map((word) => word.stem), ...quantities.map(keyOf)]);
  return { text, words, quantities, terms };
}

/** Reads all of the context into statements, indexed by their terms. */
export function readSources(passages: readonly string[], titles: readonly (string | undefined)[] = []): Sources {
  const statements: Statement[] = [];
  const holders = new Map<string, number[]>();
  const stems = new Map<string, Set<string>>();
  const note = ({ form, stem }: Word): void => {
    const key = form.slice(0, SHARED_LETTERS);
    stems.set(key, (stems.get(key) ?? new Set()).add(stem));
  };
  for (const [passage, text] of passages.entries()) {
    wordsOf(titles[passage] ?? '').forEach(note);
    for (const { about, ...fact } of factsIn(text, titles[passage])) {
      const analysis = analyse(tidy(fact.text));
      if (analysis.words.length === 0) continue;
      for (const term of analysis.terms) {
        if (!holders.has(term)) holders.set(term, []);
        holders.get(term)!.push(statements.length);
      }
      analysis.words.forEach(note);
      const subject = about ? keywordsOf(about) : undefined;
      statements.push({ ...fact, ...analysis, subject, passage, bytes: Buffer.byteLength(analysis.text) });
    }
  }
  return { statements, holders, stems };
}

/** Whether the context has the word, or a form that the stemmer doesn't link to it: "Europe" and "European". */
export function hasWord({ holders, stems }: Sources, { form, stem }: Word): boolean {
  if (holders.has(stem)) return true;
  const near = [...(stems.get(form.slice(0, SHARED_LETTERS)) ?? [])];
  // Stems often differ in their last letter alone: "analysi" and "analyz".
  const root = (one: string): string => (one.length > SHARED_LETTERS ? one.slice(0, -1) : one);
  const isForm = (other: string): boolean => other.startsWith(root(stem)) || stem.startsWith(root(other));
  return near.includes(stem) || (!/\d/.test(form) && near.some(isForm));
}

type PlacedFact = Fact & Pick<Statement, 'structured' | 'section' | 'isHeading' | 'leadIn' | 'block' | 'sentence'>;

function factsIn(wrapped: string, title = ''): PlacedFact[] {
  // A passage that starts within a table has the header in its title.
  const header = title.split('\n').filter((line) => line.startsWith('|'));
  const path = [
    title
      .split('\n')
      .filter((line) => !header.includes(line))
      .join(' > '),
  ];
  const place = (): string => [...new Set(path.filter(Boolean))].join(' > ').slice(-MAX_SECTION);
  const structured = (facts: readonly Fact[]): PlacedFact[] =>
    facts.flatMap(fitted).map((fact) => ({ ...fact, structured: true, section: place(), isHeading: false }));
  const whole = jsonFacts(wrapped);
  if (whole) return structured(whole);
  const blocks = splitBlocks(wrapped, { frontMatter: false });
  const text = unwrapped(wrapped, blocks);
  return blocksWithPieces(text, blocks).flatMap((block): PlacedFact[] => {
    const facts = (block.start === 0 && rowsBelow(header, wrapped, block)) || structuredFacts(wrapped, block);
    if (facts) return structured(facts);
    const isHeading = block.kind === 'heading' && block.end - block.start <= MAX_SECTION;
    if (isHeading) {
      path.length = block.level;
      path.push(tidy(text.slice(block.start, block.end)));
    }
    const section = place();
    return block.pieces.flatMap(({ leadIn, ...piece }) => {
      const line = text.slice(piece.start, piece.end);
      return cutSpan(text, piece, sizeFor(line), 60).map((span) => {
        const own = withTicksRead(text.slice(span.start, span.end));
        const item = own.replace(LIST_MARKER, '');
        const sentence = span.end - span.start === line.length ? item : undefined;
        const placed = { ...span, structured: false, section, isHeading, block, sentence };
        return leadIn && needsLeadIn(item, block.kind)
          ? { ...placed, about: leadIn.text, text: completed(leadIn.text, item) }
          : { ...placed, text: own, leadIn: leadIn?.text };
      });
    });
  });
}

function rowsBelow(header: readonly string[], text: string, { kind, end }: Block): Fact[] | undefined {
  if (header.length === 0 || kind !== 'table') return undefined;
  const above = `${header.join('\n')}\n`;
  const facts = tableFacts(above + text.slice(0, end))?.filter(({ start }) => start >= above.length);
  return facts?.map((fact) => ({ ...fact, ...shift(fact, -above.length) }));
}

function structuredFacts(text: string, block: Block): Fact[] | undefined {
  // Blanking a fence keeps the offsets.
  const body = text.slice(block.start, block.end).replace(FENCE_LINES, (fence) => '\n'.repeat(fence.length));
  const lines = Array.from(body.matchAll(/[^\n]+/g));
  const moved = (facts: Fact[] | undefined, by: number): Fact[] | undefined =>
    facts?.map((fact) => ({ ...fact, ...shift(fact, by) }));
  const byLine = lines.map(({ 0: line, index }) => moved(jsonFacts(line), index));
  const facts =
    jsonFacts(body) ?? (byLine.length > 0 && byLine.every(Boolean) ? (byLine as Fact[][]).flat() : tableFacts(body));
  return moved(facts, block.start);
}

function fitted(fact: Fact): Fact[] {
  const parts = cutSpan(fact.text, { start: 0, end: fact.text.length }, sizeFor(fact.text), 60);
  return parts.map((part) => ({ ...fact, text: fact.text.slice(part.start, part.end) }));
}

/** Bytes track tokens across scripts better than characters do. */
function sizeFor(text: string): number {
  return Math.floor((MAX_STATEMENT_BYTES * text.length) / Buffer.byteLength(text)) || 1;
}
