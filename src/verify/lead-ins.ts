// "Visa" says nothing without the "We accept:" above it, in an answer or in its context.
import type { Span } from '../core/document.ts';
import { type Block, piecesOf, splitBlocks } from '../text/blocks.ts';
import { LIST_MARKER } from '../text/markers.ts';
import { tidy } from '../text/markup.ts';

export interface Piece extends Span {
  /** The title, or the words before a colon, that it stands under. */
  readonly leadIn?: LeadIn;
}

interface LeadIn extends Span {
  readonly text: string;
}

/** It is repeated with each item. */
const MAX_LEAD_IN = 150;

/** Each block's pieces. A lead-in reaches all of a list below it, but only the first sentence of a paragraph. */
export function blocksWithPieces(
  text: string,
  blocks: readonly Block[] = splitBlocks(text, { frontMatter: false }),
): (Block & { readonly pieces: readonly Piece[] })[] {
  let above: LeadIn | undefined;
  return blocks.map((block) => {
    const isList = block.kind === 'list';
    const outer = above;
    const parents: { readonly depth: number; readonly leadIn?: LeadIn }[] = [];
    const pieces = piecesOf(text, block).map((span) => {
      const depth = isList ? itemDepth(text, span) : undefined;
      const own = leadInAt(text, span, block.kind, depth !== undefined);
      const leadIn = block.kind === 'paragraph' ? above : undefined;
      // An item without a colon leads only the items nested under it.
      above = !isList || own?.text.endsWith(':') ? own : undefined;
      if (depth === undefined) return { ...span, leadIn };
      while ((parents.at(-1)?.depth ?? -1) >= depth) parents.pop();
      const parent = parents.at(-1);
      parents.push({ depth, leadIn: own });
      return { ...span, leadIn: parent ? parent.leadIn : outer };
    });
    return { ...block, pieces };
  });
}

/** The indent of the item that a piece opens, if it opens one. */
function itemDepth(text: string, { start, end }: Span): number | undefined {
  if (!LIST_MARKER.test(text.slice(start, end))) return undefined;
  return /(?:^|\n)([ \t]*)$/.exec(text.slice(Math.max(0, start - 40), start))?.[1]?.length;
}

function leadInAt(text: string, span: Span, kind: Block['kind'], opensItem: boolean): LeadIn | undefined {
  const raw = text.slice(span.start, span.end);
  if (raw.length > MAX_LEAD_IN || kind === 'code' || kind === 'table') return undefined;
  const isLabel = kind === 'heading' || (opensItem && !/[.!?。]\W*$/.test(raw.slice(-6)));
  if (!isLabel && !/[:：][*_]*$|^\*\*[^*]+\*\*$/.test(raw)) return undefined;
  return { ...span, text: tidy(raw.replace(LIST_MARKER, '').replace(/\n[=-]+$/, '')) };
}

/** A lead-in that its list completes: "The plan includes:". */
export const DANGLING =
  /(?:^| )(?:includes?|including|such as|are|is|be|to|for|by|with|can|should|need|has|have|offers?|contains?|not|never|the following)(?: the following)?:$/i;

export const FINITE_VERB =
  /\b(?:is|are|was|were|has|have|had|can|cannot|will|would|should|must|may|do|does|did)\b|n't\b|^(?:i|you|we|he|she|it|they)\b/i;

/** Whether a piece says too little alone: an item with no verb, or a sentence that opens with "it". */
export function needsLeadIn(text: string, kind: Block['kind']): boolean {
  return /^(?:it|its|they|their)\b/i.test(text) || (kind === 'list' && !FINITE_VERB.test(text));
}

/** The item as a statement that stands alone. */
export function completed(leadIn: string, item: string): string {
  const opening = leadIn.replace(/[:：]$/, '');
  return DANGLING.test(leadIn) ? `${opening.replace(/ the following$/, '')} ${item}` : `${opening}: ${item}`;
}
