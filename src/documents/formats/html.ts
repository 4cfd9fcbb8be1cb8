import type { Document } from '../../core/document.ts';
import type { Limits } from '../../core/limits.ts';
import { decodeText } from '../encoding.ts';
import { unreadable } from '../problems.ts';
import { type Block, blocksOf, linesOf } from './html-blocks.ts';
import { type Element, findAll, named, parseHtml, rawTextOf } from './html-tree.ts';
import { finishLine } from './inline.ts';
import { joinSections, type Section } from './sections.ts';

/** Gives the page's content as Markdown, with a landmark at each section for its lines in the file. */
export function readHtml(bytes: Buffer, limits?: Partial<Limits>): Omit<Document, 'id'> {
  const html = decodeText(bytes, declaredEncodingOf(bytes));
  const page = parseHtml(html, limits);
  const main = findAll(page, ({ name, attributes }) => name === 'main' || attributes.role === 'main').flatMap(blocksOf);
  const blocks = main.length > 0 ? main : blocksOf(page);
  if (blocks.length === 0 && /<script/i.test(html)) {
    throw unreadable('the page has no text until its scripts run; save it from a browser first');
  }

  const starts = blocks.flatMap(({ isHeading }, index) => (index === 0 || isHeading ? index : []));
  const sections = starts.map((start, index) => sectionOf(blocks.slice(start, starts[index + 1])));
  const inHead = (name: string): Element[] =>
    findAll(page, named('head')).flatMap((head) => findAll(head, named(name)));
  const [title] = inHead('title').map(rawTextOf).map(finishLine);
  const canonical = inHead('link').find(({ attributes }) => attributes.rel?.trim().toLowerCase() === 'canonical');
  const shared = inHead('meta').find(({ attributes }) => attributes.property === 'og:url');
  const url = (canonical?.attributes.href ?? shared?.attributes.content)?.trim();
  return { ...joinSections(sections), ...(title && { title }), ...(url && { metadata: { url } }) };
}

function sectionOf(blocks: readonly Block[]): Section {
  const [[, line] = [], ...lines] = linesOf(blocks, 2);
  return { text: blocks.map(({ text }) => text).join('\n\n'), location: { line, ...(lines.length > 0 && { lines }) } };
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
