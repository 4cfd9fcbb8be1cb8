import type { Document } from '../../core/document.ts';
import type { Limits } from '../../core/limits.ts';
import { decodeText } from '../encoding.ts';
import { unreadable } from '../problems.ts';
import { blocksOf } from './html-blocks.ts';
import { findAll, named, parseHtml, rawTextOf } from './html-tree.ts';
import { finishLine } from './inline.ts';
import { joinSections } from './sections.ts';

/** Gives the page's content as Markdown, with a landmark at each section for its line in the file. */
export function readHtml(bytes: Buffer, limits?: Partial<Limits>): Omit<Document, 'id'> {
  const html = decodeText(bytes, declaredEncodingOf(bytes));
  const page = parseHtml(html, limits);
  const main = findAll(page, ({ name, attributes }) => name === 'main' || attributes.role === 'main').flatMap(blocksOf);
  const blocks = main.length > 0 ? main : blocksOf(page);
  if (blocks.length === 0 && /<script/i.test(html)) {
    throw unreadable('the page has no text until its scripts run; save it from a browser first');
  }

  const sections = blocks.map(({ text, line, isHeading }, index) => ({
    text,
    location: index === 0 || isHeading ? { line } : undefined,
  }));
  const [title] = findAll(page, named('head'))
    .flatMap((head) => findAll(head, named('title')))
    .map(rawTextOf)
    .map(finishLine);
  return { ...joinSections(sections), ...(title && { title }) };
}

/** The text of HTML that is part of another file. */
export function htmlToMarkdown(html: string, limits?: Partial<Limits>): string {
  return joinSections(blocksOf(parseHtml(html, limits))).text;
}

/** Asked only about bytes that aren't Unicode, so a claim to be that is wrong, as is a name that nobody knows. */
function declaredEncodingOf(bytes: Buffer): string | undefined {
  const label = /(?:charset|encoding)=["']?([\w-]+)/i.exec(bytes.toString('latin1', 0, 2048))?.[1];
  try {
    const { encoding } = new TextDecoder(label);
    return encoding.startsWith('utf') ? undefined : encoding;
  } catch {
    return undefined;
  }
}
