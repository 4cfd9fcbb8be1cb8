import { type DefaultTreeAdapterTypes as Dom, defaultTreeAdapter, parse } from 'parse5';
import { checkLimit, type Limits } from '../../core/limits.ts';
import { type Look, lookOf, parseStyleSheet, type StyleSheet } from './html-style.ts';

export interface Element {
  readonly name: string;
  readonly attributes: Readonly<Record<string, string>>;
  /** The line of the opening tag. */
  readonly line: number;
  readonly look?: Look;
  readonly children: Node[];
}

export type Node = Element | string;

const NOT_CONTENT = new Set('script style noscript template nav button dialog datalist rp'.split(' '));
const NOT_CONTENT_ROLES = new Set(['navigation', 'banner', 'contentinfo', 'search', 'menu', 'menubar']);
/** In XHTML, <script/> would otherwise swallow the page. */
const SELF_CLOSED = /<(script|style|title|textarea|iframe|a|div|span|del|s|sup|sub)(\s[^<>]*["'\s])?\/>/gi;

/** Parses a page as a browser does, leaving out scripts, navigation and what is hidden or struck out. */
export function parseHtml(html: string, limits?: Partial<Limits>): Element {
  const lines = new Map<Dom.Node, number>();
  const styles: Dom.Element[] = [];
  let depth = 0;
  const treeAdapter: typeof defaultTreeAdapter = {
    ...defaultTreeAdapter,
    onItemPush(element) {
      checkLimit('maxNesting', ++depth, 'the page', limits);
      if (element.tagName === 'style') styles.push(element);
    },
    onItemPop: () => depth--,
    // Whole locations would take more memory than the page.
    setNodeSourceCodeLocation: (node, location) => location && 'tagName' in node && lines.set(node, location.startLine),
  };
  const page = parse(html.replace(SELF_CLOSED, '<$1$2></$1>'), { treeAdapter, sourceCodeLocationInfo: true });
  const css = styles
    .filter(({ attrs }) => !attrs.some(({ name, value }) => name === 'media' && !/^(?:all|screen)$/.test(value)))
    .flatMap(({ childNodes }) => childNodes.map((node) => ('value' in node ? node.value : '')));
  const sheet: StyleSheet = parseStyleSheet(css.join('\n'));

  const childrenOf = (parent: Dom.ParentNode, line: number, isInSection: boolean): Node[] =>
    parent.childNodes.flatMap((node): Node | [] => {
      if ('value' in node) return node.value;
      if (!('tagName' in node)) return [];
      const name = node.tagName;
      const attributes = Object.fromEntries(node.attrs.map(({ name, value }) => [name, value]));
      if (!isContent(name, attributes, isInSection)) return [];
      const look = lookOf(name, attributes, sheet);
      const element = { name, attributes, look, line: lines.get(node) ?? line };
      // A page may hide itself until its scripts have run.
      if (look.isLeftOut && name !== 'body' && name !== 'html') {
        // A struck cell still takes up its column.
        return name === 'td' || name === 'th' ? { ...element, children: [] } : [];
      }
      const opensSection = ['article', 'section', 'blockquote'].includes(name);
      return { ...element, children: childrenOf(node, element.line, isInSection || opensSection) };
    });
  return { name: '', attributes: {}, line: 1, children: childrenOf(page, 1, false) };
}

function isContent(name: string, attributes: Element['attributes'], isInSection: boolean): boolean {
  if (NOT_CONTENT.has(name) || NOT_CONTENT_ROLES.has(attributes.role ?? '')) return false;
  // The ¶ or # that documentation generators put beside each heading.
  if (name === 'a' && /\b(?:headerlink|hash-link|header-anchor)\b/.test(attributes.class ?? '')) return false;
  return name !== 'footer' || isInSection;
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
  if (node.attributes['aria-hidden'] === 'true') return '';
  const text = node.children.map(rawTextOf).join('');
  return isBlock(node) && !text.endsWith('\n') ? `${text}\n` : text;
}
