import type { Position } from './inline.ts';

type Attributes = Readonly<Record<string, string>>;
type Style = Readonly<Record<string, string>>;

/** The declarations of a page's own style sheets, by `.class` or `#id`. */
export type StyleSheet = ReadonlyMap<string, Style>;

export interface Look {
  /** Hidden, struck out or deleted. */
  readonly isLeftOut: boolean;
  readonly position: Position | undefined;
  /** In a box of its own, and so apart from its neighbours. */
  readonly isBox: boolean;
  readonly partsChildren: boolean;
}

const STRUCK = new Set(['del', 's', 'strike']);

export function lookOf(name: string, attributes: Attributes, sheet: StyleSheet = new Map()): Look {
  const selectors = [...(attributes.class?.split(/\s+/).map((one) => `.${one}`) ?? []), `#${attributes.id}`];
  const style: Style = Object.assign({}, ...selectors.map((one) => sheet.get(one)), parseStyle(attributes.style ?? ''));
  const isHidden =
    ('hidden' in attributes && attributes.hidden !== 'until-found') ||
    style.display === 'none' ||
    ['hidden', 'collapse'].includes(style.visibility ?? '');
  const isStruck =
    STRUCK.has(name) || `${style['text-decoration']} ${style['text-decoration-line']}`.includes('line-through');
  const align = style['vertical-align'] ?? name;
  return {
    isLeftOut: isHidden || isStruck,
    position:
      name === 'sup' || align === 'super' ? 'superscript' : name === 'sub' || align === 'sub' ? 'subscript' : undefined,
    isBox: /block|flex|grid|table/.test(style.display ?? ''),
    partsChildren: /flex|grid/.test(style.display ?? ''),
  };
}

function parseStyle(declarations: string): Style {
  const pairs = declarations
    .toLowerCase()
    .replaceAll('!important', '')
    .split(';')
    .map((pair) => pair.split(':', 2).map((part) => part.trim()));
  return Object.fromEntries(pairs.filter((pair) => pair.length === 2));
}

/**
 * Only rules for one class or id count, and not those for print or a width of screen. What any other rule may show
 * again, as `.tab.active` does for `.tab`, is not taken to be hidden.
 */
export function parseStyleSheet(css: string): StyleSheet {
  const sheet = new Map<string, Style>();
  const shown = new Set<string>();
  const open: string[] = [];
  const rules = css.replace(/\/\*.*?(?:\*\/|$)|<!--|-->/gs, '');
  for (const [, text = '', brace] of rules.matchAll(/([^{}]*)([{}]|$)/g)) {
    if (brace === '{') open.push(text.slice(text.lastIndexOf(';') + 1));
    if (brace !== '}') continue;
    const {
      display,
      visibility,
      'text-decoration': line,
      'text-decoration-line': ownLine,
      'vertical-align': align,
    } = parseStyle(text);
    const declared = { display, visibility, 'text-decoration': ownLine ?? line, 'vertical-align': align };
    const style = Object.fromEntries(Object.entries(declared).filter(([, value]) => value)) as Style;
    for (const selector of open.pop()?.split(',') ?? []) {
      const simple = open.length === 0 ? /^(?:span|p|div)?([.#][\w-]+)$/.exec(selector.trim())?.[1] : undefined;
      if (simple) sheet.set(simple, { ...sheet.get(simple), ...style });
      else if ((display && display !== 'none') || visibility === 'visible') {
        for (const [name] of selector.matchAll(/[.#][\w-]+/g)) shown.add(name);
      }
    }
  }
  for (const name of shown) sheet.set(name, { ...sheet.get(name), display: 'block', visibility: 'visible' });
  return sheet;
}
