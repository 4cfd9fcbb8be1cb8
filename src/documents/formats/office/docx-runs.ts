import { apart, checkBox, link, type Position, picture, positioned, unread } from '../inline.ts';
import { inherited, type Style, type StyleOf } from './docx-styles.ts';
import { equationOf } from './equation.ts';
import type { Part } from './package.ts';
import { inFont } from './symbols.ts';
import { child, children, descendants, switchAt, valueAt, type XmlElement } from './xml.ts';

/** A field that has begun. It may end in a later paragraph. */
interface Field {
  instruction: string;
  /** Where its value begins in the paragraph's text. Undefined while its instruction is being read. */
  start?: number;
}

export interface RunContext {
  readonly part: Part;
  readonly styleOf: StyleOf;
  readonly fields: Field[];
  /** The mark of a footnote or endnote. */
  markOf(reference: XmlElement): string;
}

/** Tracked deletions, and the old place of what was moved. */
export const DELETED = ['del', 'moveFrom'];

/** Whether text with these properties is hidden or struck out. */
export function isLeftOut(layers: readonly (XmlElement | undefined)[]): boolean {
  return ['vanish', 'strike', 'dstrike'].some((name) => inherited(layers, (layer) => switchAt(layer, name)));
}

/** What a paragraph shows, for `finish` to settle. */
export function runsOf(paragraph: XmlElement, style: Style, context: RunContext): { text: string; isBold: boolean } {
  const { part, styleOf, fields } = context;
  const pieces: string[] = [];
  let isBold = true;
  for (const field of fields) field.start &&= 0;
  const linkFrom = (start: number, address: string | undefined): void => {
    if (address) pieces.push(part.spend(link(pieces.splice(start).join(''), address)));
  };

  function visit(element: XmlElement): void {
    const { name, attributes } = element;
    const start = pieces.length;
    if (name === 'r') visitRun(element);
    else if (name === 'oMath' || name === 'oMathPara') pieces.push(equationOf(element));
    else if (name === 'sdt' && child(element, 'sdtPr', 'checkbox')) {
      pieces.push(checkBox(switchAt(child(element, 'sdtPr', 'checkbox'), 'checked') ?? false));
    } else if (name !== 'pPr' && !DELETED.includes(name)) element.children.forEach(visit);
    if (name === 'fldSimple') linkFrom(start, addressIn(attributes.instr ?? ''));
    const address = name === 'hyperlink' && part.addressOf(attributes.id);
    if (address) linkFrom(start, attributes.anchor ? `${address}#${attributes.anchor}` : address);
  }

  function visitRun(run: XmlElement): void {
    const own = child(run, 'rPr');
    const layers = [own, ...styleOf(valueAt(own, 'rStyle')).run, ...style.run];
    const isShown = !isLeftOut(layers);
    for (const element of run.children) {
      if (element.name === 'fldChar') visitField(element, isShown);
      else if (element.name === 'instrText' && fields.length > 0) fields.at(-1)!.instruction += element.text;
      else if (!isShown || element === own || fields.some(({ start }) => start === undefined)) continue;
      else if (element.name !== 't') pieces.push(contentOf(element, context));
      else {
        const font = inherited(layers, (layer) => child(layer, 'rFonts')?.attributes.ascii);
        pieces.push(positioned(inFont(element.text.replaceAll('\n', ' '), font), positionOf(layers)));
        if (element.text.trim()) isBold &&= inherited(layers, (layer) => switchAt(layer, 'b')) ?? false;
      }
    }
  }

  function visitField(mark: XmlElement, isShown: boolean): void {
    const type = mark.attributes.fldCharType;
    if (type === 'begin') {
      if (isShown) pieces.push(formValueOf(child(mark, 'ffData')));
      // Word nests fields at most 20 deep. More than that were never ended.
      if (fields.push({ instruction: '' }) > 20) fields.shift();
    } else if (type === 'separate' && fields.length > 0) fields.at(-1)!.start = pieces.length;
    else if (type === 'end') {
      const field = fields.pop();
      if (field?.start !== undefined) linkFrom(field.start, addressIn(field.instruction));
    }
  }

  paragraph.children.forEach(visit);
  return { text: pieces.join(''), isBold };
}

function positionOf(layers: readonly (XmlElement | undefined)[]): Position | undefined {
  const align = inherited(layers, (layer) => valueAt(layer, 'vertAlign'));
  if (align === 'superscript' || align === 'subscript') return align;
  // In half points. Less than two points only evens out a line.
  return Number(inherited(layers, (layer) => valueAt(layer, 'position'))) >= 4 ? 'superscript' : undefined;
}

function addressIn(instruction: string): string | undefined {
  return /^\s*HYPERLINK\s+"?([^"\s\\][^"]*)/.exec(instruction)?.[1];
}

/** The check boxes and drop-down lists of older forms show a value that is not in the text. */
function formValueOf(form: XmlElement | undefined): string {
  const [box, list] = [child(form, 'checkBox'), child(form, 'ddList')];
  if (box) return checkBox(switchAt(box, 'checked') ?? switchAt(box, 'default') ?? false);
  return list ? apart(children(list, 'listEntry')[Number(valueAt(list, 'result') ?? 0)]?.attributes.val ?? '') : '';
}

function contentOf(element: XmlElement, context: RunContext): string {
  const { name, attributes } = element;
  const has = (...names: string[]): boolean => descendants(element, ...names).length > 0;
  switch (name) {
    case 'tab':
    case 'ptab':
      return '\t';
    case 'br':
    case 'cr':
      return '\n';
    case 'noBreakHyphen':
      return '-';
    case 'sym':
      return inFont(String.fromCharCode(Number.parseInt(attributes.char ?? '20', 16)), attributes.font);
    case 'footnoteReference':
    case 'endnoteReference':
      return context.markOf(element);
    case 'ruby':
      return descendants(child(element, 'rubyBase'), 't')
        .map(({ text }) => text)
        .join('');
    case 'object':
      return unread(/equation/i.test(child(element, 'OLEObject')?.attributes.ProgID ?? '') ? 'equation' : 'object');
    case 'drawing':
    case 'pict':
    case 'AlternateContent': {
      const { descr, title, alt } = descendants(element, 'docPr', 'shape')[0]?.attributes ?? {};
      const description = descr || title || alt;
      if (has('chart', 'relIds')) return unread('chart', description);
      // Word writes an emoji as a symbol, with the character itself for older versions.
      const emoji = descendants(element, 'symEx')[0]?.attributes.char;
      if (emoji) return String.fromCodePoint(Number.parseInt(emoji, 16));
      return has('blip', 'imagedata') ? picture(description) : '';
    }
    default:
      return '';
  }
}
