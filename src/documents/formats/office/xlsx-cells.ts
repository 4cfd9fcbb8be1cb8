import { format, isDateFormat, isValidFormat } from 'numfmt';
import { type Position, positioned, unread } from '../inline.ts';
import { joinInCell, type TableCell } from '../table.ts';
import type { Part } from './package.ts';
import { inFont } from './symbols.ts';
import { child, children, isTrue, switchAt, valueAt, type XmlElement } from './xml.ts';

/**
 * The formats that a workbook uses without defining them (ECMA-376, part 1, 18.8.30). Those that follow the reader's
 * own settings are given in a form that is the same everywhere: dates as 2026-03-09, and amounts with no currency.
 */
const BUILT_IN: readonly (readonly [ids: readonly number[], pattern: string])[] = [
  [[1], '0'],
  [[2], '0.00'],
  [[3, 5, 6, 37, 38, 41, 42], '#,##0'],
  [[4, 7, 8, 39, 40, 43, 44], '#,##0.00'],
  [[9], '0%'],
  [[10], '0.00%'],
  [[11], '0.00E+00'],
  [[12], '# ?/?'],
  [[13], '# ??/??'],
  [[14, 27, 28, 29, 30, 31, 36, 50, 51, 54, 57, 58], 'yyyy-mm-dd'],
  [[15], 'd-mmm-yy'],
  [[16], 'd-mmm'],
  [[17], 'mmm-yy'],
  [[18], 'h:mm AM/PM'],
  [[19], 'h:mm:ss AM/PM'],
  [[20, 32], 'h:mm'],
  [[21, 33], 'h:mm:ss'],
  [[22], 'yyyy-mm-dd h:mm'],
  [[45], 'mm:ss'],
  [[46], '[h]:mm:ss'],
  [[47], 'mm:ss.0'],
  [[48], '##0.0E+0'],
];
/** Old Mac workbooks count days from 1904, not 1900. */
const DAYS_TO_1904 = 1462;
const DAYS_TO_1970 = 25_569;

/** A stretch of a cell's text, with its own font if it has one. */
type Run = readonly [text: string, font?: Font];

interface Font {
  readonly name: string | undefined;
  readonly isBold: boolean;
  readonly isStruck: boolean;
  readonly position: Position | undefined;
}

/** Gives the function that reads a cell as Excel shows it. */
export function createCellReader(main: Part, workbook: XmlElement): (cell: XmlElement) => TableCell {
  const strings: (string | Run[])[] = [];
  main.related('sharedStrings')?.parse((element) => element.name === 'si' && strings.push(runsOf(element)) > 0);
  const styleSheet = main.related('styles')?.parse();
  const fonts = children(child(styleSheet, 'fonts'), 'font').map(fontOf);
  const patterns = new Map(BUILT_IN.flatMap(([ids, pattern]) => ids.map((id) => [String(id), pattern])));
  for (const { attributes } of children(child(styleSheet, 'numFmts'), 'numFmt')) {
    patterns.set(attributes.numFmtId ?? '', attributes.formatCode ?? '');
  }
  const styles = children(child(styleSheet, 'cellXfs'), 'xf').map(({ attributes }) => {
    const pattern = patterns.get(attributes.numFmtId ?? '') ?? '';
    const isUsable = !/^(?:general|@)?$/i.test(pattern) && isValidFormat(pattern);
    return { font: fonts[Number(attributes.fontId ?? 0)], pattern: isUsable ? pattern : undefined };
  });
  const epoch = isTrue(child(workbook, 'workbookPr')?.attributes.date1904) ? DAYS_TO_1904 : 0;

  function contentOf(cell: XmlElement, pattern: string | undefined): string | Run[] {
    const { t: type = 'n' } = cell.attributes;
    const value = child(cell, 'v')?.text ?? '';
    if (pattern === ';;;') return '';
    if (type === 'inlineStr') return runsOf(child(cell, 'is'));
    // A program that writes formulas seldom works them out.
    if (value === '') return child(cell, 'f') && type !== 'str' ? unread('formula') : '';
    if (type === 's') return strings[Number(value)] ?? '';
    if (type === 'b') return isTrue(value) ? 'TRUE' : 'FALSE';
    const number =
      type === 'd' ? Date.parse(/T[\d:.]+$/.test(value) ? `${value}Z` : value) / 864e5 + DAYS_TO_1970 : Number(value);
    if ((type !== 'n' && type !== 'd') || !Number.isFinite(number)) return unescaped(value);
    if (pattern) return format(pattern, type === 'n' && epoch && isDate(pattern) ? number + epoch : number);
    if (type === 'd') return value;
    // A narrow column would turn a long order number into 1.23457E+11.
    const shown = format('General', number);
    return shown.includes('E') ? String(number) : shown;
  }

  return (cell) => {
    const { font, pattern } = styles[Number(cell.attributes.s ?? 0)] ?? {};
    const content = contentOf(cell, pattern);
    const runs: Run[] = typeof content === 'string' ? [[content]] : content;
    const texts = runs.map(([text, own = font]) =>
      own?.isStruck ? '' : positioned(inFont(text, own?.name), own?.position),
    );
    return { text: joinInCell([main.spend(texts.join(''))]), isBold: font?.isBold ?? false };
  };
}

/** A duration, [h]:mm, counts from no date. */
function isDate(pattern: string): boolean {
  return isDateFormat(pattern) && !/\[[hms]+\]/i.test(pattern);
}

function fontOf(font: XmlElement): Font {
  const align = valueAt(font, 'vertAlign');
  return {
    name: valueAt(font, 'name') ?? valueAt(font, 'rFont'),
    isBold: switchAt(font, 'b') ?? false,
    isStruck: switchAt(font, 'strike') ?? false,
    position: align === 'superscript' || align === 'subscript' ? align : undefined,
  };
}

function runsOf(text: XmlElement | undefined): string | Run[] {
  const own = (element: XmlElement | undefined): string => unescaped(child(element, 't')?.text ?? '');
  const runs = children(text, 'r').map((run): Run => {
    const font = child(run, 'rPr');
    return font ? [own(run), fontOf(font)] : [own(run)];
  });
  return runs.length > 0 ? [[own(text)], ...runs] : own(text);
}

/** Excel writes a carriage return as _x000D_. */
function unescaped(text: string): string {
  return text.replace(/_x([\dA-F]{4})_/g, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)));
}
