import { type Element, findAll, isBlock, type Node, named, rawTextOf } from './html-tree.ts';
import { apart, checkBox, finishLine, link, picture, positioned, unread } from './inline.ts';
import { joinInCell } from './table.ts';

/** The text on one line. */
export function textOf(node: Node): string {
  return finishLine(inlineOf(node));
}

/** As `textOf`, but an icon that is all there is in a cell counts, even if the page calls it decoration. */
export function cellTextOf(cell: Element): string {
  const text = joinInCell([inlineOf(cell)]);
  if (text) return text;
  const [icon] = findAll(
    cell,
    (element) => isDecoration(element) || ['img', 'svg'].includes(element.name) || iconNameOf(element) !== '',
  );
  return icon ? finishLine(rawTextOf({ ...icon, attributes: {} })) || finishLine(unread('icon', iconNameOf(icon))) : '';
}

/** What a node shows, for `finish` to settle. */
export function inlineOf(node: Node): string {
  if (typeof node === 'string') return node.replace(/\s+/g, ' ');
  const { name, attributes, look, children } = node;
  if (name === 'br') return '\n';
  if (isDecoration(node)) return '';
  const shown = replacementOf(node);
  if (shown !== undefined) return shown;
  const text = children.map((child) => childOf(node, child)).join('');
  if (isBlock(node)) return `\n${text}\n`;
  const label = !text.trim() && (attributes['aria-label'] ?? attributes.title);
  const content = positioned(label ? apart(label) : text, look?.position);
  // A link within the page keeps no address, but is still seen apart, as the number of a note is.
  if (name === 'a') return attributes.href?.startsWith('#') ? apart(content) : link(content, attributes.href);
  return look?.isBox || name === 'label' || name === 'rt' ? apart(content) : content;
}

export function childOf(parent: Element, child: Node): string {
  return parent.look?.partsChildren ? apart(inlineOf(child)) : inlineOf(child);
}

export function isDecoration({ attributes }: Element): boolean {
  return attributes['aria-hidden'] === 'true';
}

/** The text of an element that shows something other than its children. */
export function replacementOf(element: Element): string | undefined {
  const { name, attributes } = element;
  const label = attributes['aria-label'] ?? attributes.title;
  const textIn = (matches: (one: Element) => boolean): string | undefined =>
    findAll(element, matches).map(rawTextOf)[0];
  switch (name) {
    case 'img':
      // An empty alt marks decoration, and an image of one pixel is there to count readers.
      return attributes.alt === '' || attributes.width === '1' ? '' : picture(attributes.alt ?? label);
    case 'svg': {
      const title = label ?? textIn(named('title'));
      return title ? apart(title) : textIn(named('text')) ? unread('chart') : apart('');
    }
    case 'math': {
      const source = attributes.alttext ?? textIn((one) => one.attributes.encoding === 'application/x-tex');
      return source ? apart(source) : unread('equation');
    }
    case 'canvas':
      return unread('chart', label);
    case 'iframe':
    case 'object':
    case 'embed':
    case 'video':
    case 'audio':
      return unread('object', label);
    case 'input':
      return inputOf(attributes);
    case 'select':
      return apart(textIn((option) => 'selected' in option.attributes) ?? '');
    case 'title':
      return '';
    default:
      return attributes.role === 'checkbox' && element.children.length === 0
        ? checkBox(attributes['aria-checked'] === 'true')
        : undefined;
  }
}

function inputOf(attributes: Element['attributes']): string {
  const type = attributes.type?.toLowerCase() ?? 'text';
  if (type === 'checkbox' || type === 'radio') return checkBox('checked' in attributes);
  return ['hidden', 'password', 'submit', 'reset', 'button', 'image'].includes(type)
    ? ''
    : apart(attributes.value ?? '');
}

/** Icon fonts name the icon in a class: fa-check, bi-x-lg, icon-cross. */
function iconNameOf({ attributes }: Element): string {
  const names =
    attributes.class?.matchAll(/(?:^|\s)(?:fa|bi|icon|glyphicon|mdi|lucide)-(?!solid|regular|fw|lg)([\w-]+)/g) ?? [];
  return Array.from(names, ([, name]) => name).join(' ');
}
