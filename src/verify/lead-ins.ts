// "Visa" says nothing without the "We accept:" above it, in an answer or in its context.
import type { Span } from '../core/document.ts';
import { type Block, LIST_MARKER, piecesOf, splitBlocks } from '../text/blocks.ts';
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
export function blocksWithPieces(text: string): (Block & { readonly pieces: readonly Piece[] })[] {
  let above: LeadIn | undefined;
  return splitBlocks(text, { frontMatter: false }).map((block) => {
    const parents: { readonly depth: number; readonly leadIn?: LeadIn }[] = [];
    const outer = above;
    const pieces = piecesOf(text, block).map((span) => {
      const raw = text.slice(span.start, span.end);
      const isList = block.kind === 'list';
      const indent = /(?:^|\n)([ \t]*)$/.exec(text.slice(Math.max(0, span.start - 40), span.start))?.[1];
      const opensItem = isList && indent !== undefined && LIST_MARKER.test(raw);
      while (opensItem && (parents.at(-1)?.depth ?? -1) >= indent.length) parents.pop();
      const leadIn = isList ? (opensItem ? (parents.at(-1) ?? { leadIn: outer }).leadIn : undefined) : above;

      const isLabel = block.kind === 'heading' || (opensItem && !/[.!?。]\W*$/.test(raw.slice(-6)));
      const own = span.end - span.start <= MAX_LEAD_IN && block.kind !== 'code' && block.kind !== 'table';
      above = own && (isLabel || /[:：][*_]*$|^\*\*[^*]+\*\*$/.test(raw)) ? leadInAt(raw, span) : undefined;
      if (opensItem) parents.push({ depth: indent.length, leadIn: above });
      if (isList && !above?.text.endsWith(':')) above = undefined;
      return { ...span, leadIn: block.kind === 'paragraph' || isList ? leadIn : undefined };
    });
    return { ...block, pieces };
  });
}

function leadInAt(raw: string, span: Span): LeadIn {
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
