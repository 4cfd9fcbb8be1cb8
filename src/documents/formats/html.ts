import type { Document } from '../../core/document.ts';
import type { Limits } from '../../core/limits.ts';
import { createLineCounter, decodeText } from '../encoding.ts';
import { unreadable } from '../problems.ts';
import { blocksOf } from './html-blocks.ts';
import { findAll, named, parseHtml, textOf } from './html-tree.ts';

/** Gives the page's content as Markdown, with a landmark at each section for its line in the file. */
export function readHtml(bytes: Buffer, limits?: Partial<Limits>): Omit<Document, 'id'> {
  const html = decodeText(bytes, declaredEncodingOf(bytes));
  const page = parseHtml(html, limits);
  const main = findAll(page, ({ name, attributes }) => name === 'main' || attributes.role === 'main').flatMap(blocksOf);
  const blocks = main.length > 0 ? main : blocksOf(page);
  if (blocks.length === 0 && /<script/i.test(html)) {
    throw unreadable('the page has no text until its scripts run; save it from a browser first');
  }

  const lineAt = createLineCounter(html);
  const landmarks: { start: number; line: number }[] = [];
  let text = '';
  for (const block of blocks) {
    if (text) text += '\n\n';
    if (!text || block.isHeading) landmarks.push({ start: text.length, line: lineAt(block.start) });
    text += block.text;
  }
  const [title] = findAll(page, named('title')).map(textOf);
  return { text, landmarks, ...(title && { title }) };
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
