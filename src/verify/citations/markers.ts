// Citation markers are no part of what a claim says. Text that says something of its own is never taken for one.
import type { Span } from '../../core/document.ts';
import { quantitiesOf } from '../../text/quantities.ts';
import { UNIT_PATTERN } from '../../text/units.ts';
import { FINITE_VERB } from '../lead-ins.ts';

export interface Marker extends Span {
  /** What it cites: numbers, ids, titles, file names or addresses. */
  readonly targets: readonly string[];
}

/** The ids and titles of the passages, in lower case. */
export type PassageNames = ReadonlySet<string>;

const CANDIDATE = new RegExp(
  [
    '`[^`]*`',
    String.raw`(?<linked>\( ?(?:\[[^[\]]{1,200}\]\([^()\s]{1,500}\)[,; ]{0,2}){1,8}\)|\[\[?\^?\d{1,3}\]?\]\([^()\s]{1,500}\))`,
    String.raw`(?<opaque>\ue200[^\ue200\ue201]{1,200}\ue201|\[\^[a-z][\w-]{0,30}\]|\(\p{L}{2,30} et al\.?,? \d{4}\))`,
    String.raw`\[\[?(?<square>[^[\]]{1,200})\]\]?(?!\()|【(?<wide>[^【】]{1,60})】|<(?:sup|cite)>\[?(?<raised>[^<>[\]]{1,40})\]?</(?:sup|cite)>`,
    String.raw`(?<!\])\((?<round>[^()]{1,200})\)`,
  ].join('|'),
  'giu',
);
const LINK = /\[([^[\]]+)\]+\(([^()]+)\)/g;
const KIND = '(?:see |from )?(?:passages?|sources?|doc(?:ument)?s?|refs?|references?|context|cite|citation|chunks?|id)';
const NUMBERED = new RegExp(
  String.raw`^(${KIND}[ _#:-]{0,2}|[\^#]|s(?=\d))?(\d{1,3})(?: ?[–-] ?(\d{1,3}))?(?:(?::\d+)?†.*)?$`,
  'i',
);
const LABELLED = new RegExp(`^${KIND} ?: ?(.+)`, 'i');
const FILE = /^(?:see )?([\p{L}\d_/ .-]{1,120}\.(?:mdx?|pdf|txt|html?|docx?|csv|xlsx|pptx))(?:[:#][\w .-]{1,30})?$/iu;
const LOCATOR = /^(?:pp?\.?|pages?|sections?|§|ch(?:apter|\.)|lines?|para(?:graph|\.)?) ?\d[\d. –-]*$/i;
const UNIT_AHEAD = new RegExp(String.raw`^ ?(?:${UNIT_PATTERN})(?![\p{L}\d])`, 'iu');
/** No chat answer cites this many passages, so a higher number before a word is a count. */
const MOST_CITED = 20;

export function markersIn(text: string, names: PassageNames = new Set()): Marker[] {
  return [...text.matchAll(CANDIDATE)].flatMap(({ 0: whole, index: start, groups = {} }) => {
    const end = start + whole.length;
    const { linked, opaque, square, wide, raised, round } = groups;
    const label = square ?? wide ?? raised ?? round;
    if (square && isFigure(square, text.slice(Math.max(0, start - 1), start), text.slice(end, end + 20))) return [];
    if (raised && /\d$/.test(text.slice(0, start).slice(-1))) return [];
    const targets = opaque ? [] : linked ? linkedTargets(linked) : label && targetsOf(label, names, !round);
    return targets ? { start, end, targets } : wide ? { start, end, targets: [] } : [];
  });
}

export function withoutMarkers(text: string, names?: PassageNames): string {
  return markersIn(text, names).reduceRight((rest, { start, end }) => rest.slice(0, start) + rest.slice(end), text);
}

/** "[45] days" and "$[20]". */
function isFigure(label: string, before: string, after: string): boolean {
  if (!/^\d+$/.test(label)) return false;
  return /[$€£¥]/.test(before) || UNIT_AHEAD.test(after) || (Number(label) > MOST_CITED && /^ \p{Ll}/u.test(after));
}

/** A link in brackets is a citation when its label is a number, a site, a file, or an author and year. */
function linkedTargets(text: string): string[] | undefined {
  const links = Array.from(text.matchAll(LINK), ([, label, address]) => ({ label: label!, address: address! }));
  const isCitation = links.every(({ label }) => /^\^?\d+$|^\S+\.\p{L}+$|, \d{4}$|^source\b/iu.test(label));
  return isCitation ? links.map(({ label, address }) => /^\^?(\d+)$/.exec(label)?.[1] ?? address) : undefined;
}

/** Undefined unless all of the label cites. A bare number does so only in square brackets. */
function targetsOf(label: string, names: PassageNames, isSquare: boolean): string[] | undefined {
  const named = (LABELLED.exec(label)?.[1] ?? label.replace(/^\^/, '')).trim();
  if (names.has(named.toLowerCase()) && (isSquare || /\p{L}[\d/._-]/u.test(named) || named !== label)) return [named];
  const targets: string[] = [];
  for (const part of label.split(/[,;&]| and /).flatMap((one) => one.trim() || [])) {
    const [, kind, first, last = first] = NUMBERED.exec(part) ?? [];
    const file = FILE.exec(LABELLED.exec(part)?.[1] ?? part)?.[1];
    if (names.has(part.toLowerCase()) && isSquare) targets.push(part);
    else if (first && (kind || isSquare || targets.length > 0)) targets.push(...range(Number(first), Number(last)));
    else if (file && file.split(' ').length <= 4 && !FINITE_VERB.test(file)) targets.push(file);
    else if (!LOCATOR.test(part)) return named !== label && isName(named) ? [named] : undefined;
  }
  return targets;
}

function range(first: number, last: number): string[] {
  return Array.from({ length: Math.min(Math.max(last - first, 0), MOST_CITED) + 1 }, (_, i) => String(first + i));
}

const DOCUMENT = /\b(?:report|guide|policy|handbook|manual|page|faq|docs?|documentation|article|terms|notes)$/i;

/** Whether all of the text names a source and a place in it, as "Survey report, section 4" does. */
export function isName(text: string, names: PassageNames = new Set()): boolean {
  const whole = text.replace(/\.$/, '').trim();
  if (names.has(whole.toLowerCase())) return true;
  return whole.split(/[,;:>()]| [–—-] | and /).every((raw) => {
    const part = raw.replace(/["“”]/g, '').trim();
    if (!part || LOCATOR.test(part) || NUMBERED.test(part) || FILE.test(part) || names.has(part.toLowerCase()))
      return true;
    if (FINITE_VERB.test(part) || quantitiesOf(part).some((one) => one.kind === 'amount' && one.unit)) return false;
    const words = part.split(' ').filter((word) => !/^(?:of|the|for|to|on|&)$/.test(word));
    return (
      words.length <= 2 || (words.length <= 5 && DOCUMENT.test(part)) || words.every((word) => /^\P{Ll}/u.test(word))
    );
  });
}
