// What a documentation site doesn't show of its Markdown is taken out. Every line stays where it is in the file.
import type { Limits } from '../../core/limits.ts';
import { lookOf } from './html-style.ts';
import { apart, checkBox, finishLine, link, picture, positioned, settle } from './inline.ts';
import { leadIn, type Tag, type Token, tokensOf } from './markdown-tokens.ts';

/** The attributes of a component that its readers see. */
const SHOWN = ['title', 'label', 'header', 'heading', 'summary', 'question', 'caption', 'text', 'description', 'tip'];
/** Those of a component that documents a parameter, which has a `type` as well. */
const PARAMETER = ['name', 'path', 'query', 'body', 'param'];
const INLINE = new Set('a b i u em strong span mark small abbr ins font kbd code sup sub'.split(' '));

export async function withoutSiteMarkup(text: string, isMdx: boolean, limits?: Partial<Limits>): Promise<string> {
  const tokens = tokensOf(text, isMdx);
  const hasTable = tokens.some(({ tag }) => tag?.name === 'table' && tag.closer);
  const html = hasTable ? await import('./html.ts') : undefined;
  const parts: string[] = [];
  /** What stands in for the closing tags whose opening tags have been dealt with. */
  const endings = new Map<Token, string>();
  let done = 0;
  const replace = (start: number, end: number, shown: string): void => {
    const lineEnds = text.slice(start, end).split('\n').length - shown.split('\n').length;
    parts.push(text.slice(done, start), shown, '\n'.repeat(Math.max(0, lineEnds)));
    done = end;
  };
  for (const token of tokens) {
    const { start, end, tag } = token;
    if (start < done) continue;
    const closer = tag?.closer;
    if (!tag) replace(start, end, token.shown ?? '');
    else if (endings.has(token)) replace(start, end, endings.get(token)!);
    else if (closer && isUnseen(tag)) replace(start, closer.end, '');
    else if (closer && tag.name === 'table' && html) {
      const source = text.slice(start, closer.end);
      const rows = html.htmlToMarkdown(source, limits).split(/\n+/);
      replace(start, closer.end, rows.join(rows.length > source.split('\n').length ? '. ' : '\n'));
    } else if (closer || tag.isEmpty) {
      const [opening, ending] = shownFor(tag, closer && text.slice(end, Math.min(closer.start, end + 500)));
      replace(start, end, opening);
      if (closer) endings.set(closer, ending);
    }
  }
  return parts.length > 0 ? settle(parts.join('') + text.slice(done)) : text;
}

function isUnseen({ name, attributes }: Tag): boolean {
  return ['script', 'style', 'head', 'Head', 'comment'].includes(name) || lookOf(name, attributes).isLeftOut;
}

/** What is shown in place of an opening tag and of its closing tag. `content` is the start of what they enclose. */
function shownFor({ name, attributes, isTemplate }: Tag, content: string | undefined): readonly [string, string] {
  const { position } = lookOf(name, attributes);
  const address = attributes.href ?? attributes.to ?? attributes.url;
  const around = (wrapped: string): [string, string] => wrapped.split('\0') as [string, string];
  if (position) return around(positioned('\0', position));
  if (name === 'br') return ['<br>', ''];
  if (name === 'code') return ['`', '`'];
  if (name === 'img') return [attributes.alt === '' ? '' : picture(attributes.alt), ''];
  if (name === 'input') return [attributes.type === 'checkbox' ? checkBox('checked' in attributes) : '', ''];
  const isHtml = /^[a-z][a-z\d]*$/.test(name) && !isTemplate;
  const title = isHtml ? '' : titleOf(attributes);
  if (!title && content && content.length < 500 && !/[\n[\]]/.test(content) && address)
    return around(link('\0', address));
  if (!title) return INLINE.has(name) ? ['', ''] : [apart(''), apart('')];
  return [content === undefined ? apart(link(title, address)) : `${apart(leadIn(link(title, address)))} `, apart('')];
}

function titleOf(attributes: Tag['attributes']): string {
  const parameter = attributes.type && PARAMETER.map((key) => attributes[key]).find(Boolean);
  const facts = [
    attributes.type,
    'required' in attributes && 'required',
    attributes.default && `default ${attributes.default}`,
  ];
  const described = parameter && `${parameter} (${facts.filter(Boolean).join(', ')})`;
  return finishLine([described, ...SHOWN.map((key) => attributes[key])].filter(Boolean).join(': '));
}
