// The text of a line, for every format. Readers put marks around its parts, and `finish` settles them once the
// neighbours are known. The marks are Unicode's noncharacters, which are set aside for such use.
const APART = '\uFDD0';
const [RAISE, RAISED, LOWER, LOWERED] = ['\uFDD1', '\uFDD2', '\uFDD3', '\uFDD4'];

/** Raised text that reads the same on the line: 1st, 2ème, Acme™, [3]. */
const READS_AS_IS = /^(?:st|nd|rd|th|er|re|ème|TM|SM|[ºª°™®©*†‡]+|\[.*\])$/;
/** `plainText` takes nothing longer for a link. */
const MAX_LABEL = 500;
const MAX_ADDRESS = 1000;

export type Unread = 'image' | 'icon' | 'chart' | 'equation' | 'formula' | 'object' | 'attachment' | 'symbol';
const UNREAD_MARK = /\[(?:image|icon|chart|object)\]/g;

export type Position = 'superscript' | 'subscript';

export function positioned(text: string, position: Position | undefined): string {
  if (!position || !text) return text;
  return position === 'superscript' ? RAISE + text + RAISED : LOWER + text + LOWERED;
}

/** Text that must not run into a word or figure beside it. */
export function apart(text: string): string {
  return APART + text + APART;
}

/** Stands where something can't be read. */
export function unread(kind: Unread, name = ''): string {
  return apart(name.trim() ? `[${kind}: ${name.replace(/\s+/g, ' ').trim()}]` : `[${kind}]`);
}

export function hasOnlyPictures(text: string): boolean {
  return text.trim() !== '' && text.replace(UNREAD_MARK, '').trim() === '';
}

export function picture(alternative: string | undefined): string {
  return alternative?.trim() ? apart(alternative.replace(/\s+/g, ' ').trim()) : unread('image');
}

export function checkBox(isTicked: boolean): string {
  return apart(isTicked ? '[x]' : '[ ]');
}

/** A Markdown link. One that leads nowhere outside the document is only its text. */
export function link(text: string, address = ''): string {
  const label = finishLine(text).replaceAll('[', '(').replaceAll(']', ')');
  const target = address.trim().replace(/[\s()<>]/g, (mark) => `%${Buffer.from(mark).toString('hex')}`);
  const leadsOut = target !== '' && !/^(?:#|javascript:|data:|cid:)/i.test(target);
  if (!leadsOut || !label || label === address || label.length > MAX_LABEL || target.length > MAX_ADDRESS) return text;
  const edge = (character = ''): string => (/\s/.test(character) ? character : APART);
  return `${edge(text[0])}[${label}](${target})${edge(text.at(-1))}`;
}

/** Settles the marks and the spaces. Line ends stay. */
export function finish(text: string): string {
  return settle(text)
    .replace(/[^\S\n]+/g, ' ')
    .replace(/ ?\n ?/g, '\n')
    .replace(/\n{3,}/g, '\n\n')
    .trim();
}

export function finishLine(text: string): string {
  return settle(text).replace(/\s+/g, ' ').trim();
}

/** Settles the marks alone. */
export function settle(text: string): string {
  if (!/[\uFDD0-\uFDD4\u00AD]/.test(text)) return text;
  return text
    .replace(/\uFDD2\uFDD1|\uFDD4\uFDD3|\u00AD/g, '')
    .replace(/(\d?)\uFDD3([^\uFDD1-\uFDD4]*)\uFDD4(?=(\d?))/g, (_, before: string, low: string, after: string) => {
      return `${before}${before && '_'}${low}${after && ' '}`;
    })
    .replace(/\uFDD1([^\uFDD1\uFDD2]*)\uFDD2/g, (_, high: string) => raised(high))
    .replace(/[\uFDD0-\uFDD4]+/g, (marks: string, at: number, all: string) => {
      const wouldJoin =
        /[\p{L}\p{N}\]).,:;!?%]/u.test(all[at - 1] ?? '') && /[\p{L}\p{N}\p{Sc}[(]/u.test(all[at + marks.length] ?? '');
      return wouldJoin ? ' ' : '';
    });
}

/** Run together, 10² would read as 102. */
function raised(text: string): string {
  const core = text.replaceAll(APART, ' ').trim();
  if (!core) return text;
  const written = READS_AS_IS.test(core) ? core : /\s/.test(core) ? `^(${core})` : `^${core}`;
  return (/^\s/.test(text) ? ' ' : '') + written + (/\s/.test(text.at(-1)!) ? ' ' : APART);
}

/** Keeps a line of another format, such as "# of seats", from being read as a heading or a code fence. */
export function escapeMarkdown(text: string): string {
  return text.replace(/^(?=#{1,6}\s|```|~~~|[-=]{3,}$)/gm, '\\');
}

export function heading(level: number, text: string): string {
  const line = finishLine(text);
  return line && `${'#'.repeat(Math.min(level, 6))} ${line}`;
}

export function fenced(code: string): string {
  if (!code.trim()) return '';
  const longestRun = (code.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = '`'.repeat(longestRun + 1);
  return `${fence}\n${settle(code).replace(/^\n+/, '').trimEnd()}\n${fence}`;
}
