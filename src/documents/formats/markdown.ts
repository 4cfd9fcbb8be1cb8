import type { Document } from '../../core/document.ts';
import type { Limits } from '../../core/limits.ts';
import { readFrontMatter } from './front-matter.ts';
import { withoutSiteMarkup } from './markdown-markup.ts';

/** Front matter stays in the text, and markup leaves its line ends, so that lines match the file. */
export async function readMarkdown(
  source: string,
  limits?: Partial<Limits>,
  isMdx = false,
): Promise<Omit<Document, 'id'>> {
  const { metadata, end: start = 0 } = (await readFrontMatter(source, limits)) ?? {};
  const text = source.slice(0, start) + (await withoutSiteMarkup(source.slice(start), isMdx, limits));
  if (!metadata) return { text };
  const title = Object.entries(metadata).find(([key]) => key.toLowerCase() === 'title')?.[1];
  const hasTitle = (typeof title === 'string' && title.trim()) || typeof title === 'number';
  return { text, metadata, ...(hasTitle && { title: String(title).trim() }) };
}
