// What is done with claims that the evidence doesn't back.
import type { Span } from '../../core/document.ts';
import { ANY_MARKER, FENCE } from '../../text/markers.ts';
import type { ClaimResult } from '../result.ts';

export const POLICIES = ['flag', 'redact', 'withhold', 'retry', 'observe'] as const;
export type Policy = (typeof POLICIES)[number];

export const MARK = '[not backed by the sources]';
/** A line's indent and its list or heading marker, with nothing after them. */
const BARE_OPENING = new RegExp(String.raw`^[ \t]*(?:${ANY_MARKER}[ \t]+)?$`);

/** Whether text that is unbacked, or couldn't be checked, is kept from the reader. */
export function hidesUnbacked(policy: Policy): boolean {
  return policy === 'redact' || policy === 'withhold';
}

/** Whether the last sentence can change what is done with the first. */
export function needsWholeAnswer(policy: Policy): boolean {
  return policy === 'withhold' || policy === 'retry';
}

export function unbacked(claims: readonly ClaimResult[]): ClaimResult[] {
  return claims.filter(({ verdict }) => verdict !== 'supported');
}

/** Puts a visible mark after each unbacked claim. For a piece of an answer, `start` is where the piece begins. */
export function markUnbacked(text: string, claims: readonly ClaimResult[], start = 0, mark = MARK): string {
  if (mark === '') return text;
  return unbacked(claims).reduceRight((marked, claim) => {
    // On a closing fence's own line, the mark would keep the code block open.
    const gap = new RegExp(`${FENCE}$`).test(claim.text) ? '\n' : ' ';
    return `${marked.slice(0, claim.end - start)}${gap}${mark}${marked.slice(claim.end - start)}`;
  }, text);
}

/** Drops the spans, which are in order, with the list markers and blank lines that they would leave behind. */
export function withoutSpans(text: string, spans: readonly Span[]): string {
  return spans.reduceRight((rest, { start, end }) => closeGap(rest.slice(0, start), rest.slice(end)), text);
}

function closeGap(before: string, after: string): string {
  const lineStart = before.lastIndexOf('\n') + 1;
  const opensLine = BARE_OPENING.test(before.slice(lineStart));
  // "Yes" may be dropped from "Yes, in the garden".
  const rest = after.replace(/^[,;:]/, '');
  const tail = rest.trimStart();
  const gapAfter = rest.slice(0, rest.length - tail.length);
  if (opensLine && tail !== '' && !gapAfter.includes('\n')) return before + tail;

  const kept = opensLine ? before.slice(0, lineStart) : before;
  const head = kept.trimEnd();
  const gapBefore = kept.slice(head.length);
  const lines = (gap: string): number => gap.split('\n').length;
  return head && tail ? head + (lines(gapBefore) > lines(gapAfter) ? gapBefore : gapAfter) + tail : head + tail;
}
