import { Parser } from 'htmlparser2';
import { checkLimit, type Limits } from '../../core/limits.ts';

export interface Element {
  readonly name: string;
  readonly attributes: Readonly<Record<string, string>>;
  /** The offset of the opening tag. */
  readonly start: number;
  readonly children: Node[];
}

export type Node = Element | string;

const NOT_CONTENT = new Set('script style noscript template nav iframe svg canvas button select dialog'.split(' '));
const NOT_CONTENT_ROLES = new Set(['navigation', 'banner', 'contentinfo', 'search', 'menu', 'menubar']);

/** Parses a page, leaving out scripts, navigation and what is hidden. */
export function parseHtml(html: string, limits?: Partial<Limits>): Element {
  const root: Element = { name: '', attributes: {}, start: 0, children: [] };
  const open = [root];
  const parser: Parser = new Parser(
    {
      onopentag(name, attributes) {
        checkLimit('maxNesting', open.length, 'the page', limits);
        const element: Element = { name, attributes, start: parser.startIndex, children: [] };
        if (isContent(element, open)) open.at(-1)!.children.push(element);
        open.push(element);
      },
      ontext: (text) => open.at(-1)!.children.push(text),
      onclosetag: () => open.length > 1 && open.pop(),
    },
    // In XHTML, <script/> would otherwise swallow the page.
    { recognizeSelfClosing: true },
  );
  parser.end(html);
  return root;
}

function isContent({ name, attributes }: Element, ancestors: readonly Element[]): boolean {
  if (NOT_CONTENT.has(name) || NOT_CONTENT_ROLES.has(attributes.role ?? '')) return false;
  if (attributes['aria-hidden'] === 'true' || ('hidden' in attributes && attributes.hidden !== 'until-found')) {
    return false;
  }
  // The ↑ that leads back from a DOCX footnote.
  if (name === 'a' && /^#(?:foot|end)note-ref-/.test(attributes.href ?? '')) return false;
  // The ¶ or # that documentation generators put beside each heading.
  if (name === 'a' && /\b(?:headerlink|hash-link|header-anchor)\b/.test(attributes.class ?? '')) return false;
  return (
    name !== 'footer' || ancestors.some((ancestor) => ['article', 'section', 'blockquote'].includes(ancestor.name))
  );
}

/** The outermost elements below `parent` that match. */
export function findAll(parent: Element, matches: (element: Element) => boolean): Element[] {
  return parent.children.flatMap((child) => {
    if (typeof child === 'string') return [];
    return matches(child) ? [child] : findAll(child, matches);
  });
}

export function named(...names: string[]): (element: Element) => boolean {
  return (element) => names.includes(element.name);
}

const BLOCKS = new Set(
  `address article aside blockquote body caption center dd details div dl dt fieldset figcaption figure footer form
   h1 h2 h3 h4 h5 h6 header hr html legend li main ol p pre section summary table tbody td tfoot th thead tr ul`.split(
    /\s+/,
  ),
);

export function isBlock(element: Element): boolean {
  return BLOCKS.has(element.name);
}

/** The text as written, with a line end for each break and block. */
export function rawTextOf(node: Node): string {
  if (typeof node === 'string') return node;
  if (node.name === 'br') return '\n';
  const text = node.children.map(rawTextOf).join('');
  return isBlock(node) && !text.endsWith('\n') ? `${text}\n` : text;
}

/** The text on one line. */
export function textOf(node: Node): string {
  const spaced = (child: Node): string => {
    if (typeof child === 'string') return child;
    const text = child.children.map(spaced).join('');
    return isBlock(child) || child.name === 'br' ? ` ${text} ` : text;
  };
  return spaced(node).replace(/\s+/g, ' ').trim();
}
