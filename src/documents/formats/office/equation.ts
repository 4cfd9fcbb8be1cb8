import { apart } from '../inline.ts';
import { child, children, switchAt, valueAt, type XmlElement } from './xml.ts';

/** An Office equation on one line, as one would type it: x=(-b±√(b^2-4ac))/(2a). */
export function equationOf(element: XmlElement): string {
  return apart(linear(element).trim());
}

function linear(element: XmlElement | undefined): string {
  if (!element) return '';
  const part = (name: string): string => linear(child(element, name));
  const all = (name: string): string[] => children(element, name).map(linear);
  const setting = (name: string): string | undefined => valueAt(element, `${element.name}Pr`, name);
  const scripts = (): string => marked('_', part('sub')) + marked('^', part('sup'));
  switch (element.name) {
    case 't':
      return element.text;
    case 'del':
      return '';
    case 'r':
      return children(element, 'rPr').some((style) => switchAt(style, 'strike')) ? '' : all('t').join('');
    case 'f':
      return apart(
        setting('type') === 'noBar'
          ? `${part('num')} over ${part('den')}`
          : `${grouped(part('num'))}/${grouped(part('den'))}`,
      );
    case 'sSup':
    case 'sSub':
    case 'sSubSup':
      return part('e') + scripts() + apart('');
    case 'sPre':
      return apart(scripts()) + part('e');
    case 'rad':
      return `${part('deg') ? `root(${part('deg')})` : '√'}(${part('e')})`;
    case 'nary':
      return `${setting('chr') ?? '∫'}${scripts()} ${part('e')}`;
    case 'd':
      return (setting('begChr') ?? '(') + all('e').join(setting('sepChr') ?? '|') + (setting('endChr') ?? ')');
    case 'func':
      return apart(`${part('fName')} ${part('e')}`);
    case 'limLow':
    case 'limUpp':
      return part('e') + marked(element.name === 'limLow' ? '_' : '^', part('lim')) + apart('');
    case 'acc':
      return part('e') + (setting('chr') ?? '\u0302');
    case 'bar':
      return `bar(${part('e')})`;
    case 'm':
      return `[${all('mr').join('; ')}]`;
    case 'mr':
      return all('e').join(', ');
    case 'eqArr':
      return all('e').join('; ');
    case 'oMathPara':
      return all('oMath').join('; ');
    default:
      return element.children.map(linear).join('');
  }
}

function grouped(text: string): string {
  return /^(?:[\d.]+|.)$/u.test(text) ? text : `(${text})`;
}

function marked(mark: string, text: string): string {
  return text && mark + grouped(text);
}
