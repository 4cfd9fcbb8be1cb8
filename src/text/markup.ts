import { FENCE, HEADING } from './markers.ts';

const BLOCK_MARKUP = new RegExp(`^[ \t]*(?:${FENCE}.*$|${HEADING}[ \t])|^[ \t|:-]{3,}$`, 'gm');
const HTML_TAG =
  /<\/?(?:a|b|i|u|p|em|br|hr|ul|ol|li|div|img|sub|sup|span|code|strong|details|summary|h[1-6]|table|thead|tbody|tr|th|td)(?:\s[^<>]{0,500})?\/?>/gi;
export const LINK_OR_IMAGE: RegExp = /!?\[([^[\]]{0,500})\]\((?:[^()\n]|\([^()\n]{0,100}\)){0,1000}\)/g;

/** The words of a piece of Markdown, as a reader of the rendered page would see them. */
export function plainText(markdown: string): string {
  return markdown
    .replace(/<!--[^>]{0,2000}-->/g, '')
    .replace(HTML_TAG, (tag) => (/^<(?:br|p|li|div|h\d|th|td)\b/i.test(tag) ? ' ' : ''))
    .replace(LINK_OR_IMAGE, '$1')
    .replace(BLOCK_MARKUP, '')
    .replace(/\*\*|`|~~/g, '')
    .replace(/(?<![\p{L}\p{N}\\*_])([*_]{1,2})(?=[^\s*_])([^*_\n]{1,500})(?<=\S)\1(?![\p{L}\p{N}])/gu, '$2')
    .replace(/\\([\\`*_{}[\]()#+.!|<>~-])/g, '$1')
    .replace(/[^\S\n]+/g, ' ')
    .replace(/ ?\n\s*/g, '\n')
    .trim();
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

/** Plain text on one line, without the gaps that citations and tokenizers leave: "blue ." and "don ' t". */
export function tidy(markdown: string): string {
  return oneLine(plainText(markdown))
    .replace(/[‘’]/g, "'")
    .replace(/ ?' ?(s|t|m|d|ve|re|ll)\b(?= |$)/g, "'$1")
    .replace(/(?<=\d) ([,.]) (?=\d)/g, '$1')
    .replace(/ (n't\b|[.,;:!?](?= |$))/g, '$1');
}
