// The shapes on a slide, or over a sheet: text boxes, tables, pictures, charts and diagrams.
import { escapeMarkdown, finish, finishLine, link, picture, positioned, unread } from '../inline.ts';
import { listItem, type NumberStyle, numeral } from '../numbering.ts';
import { describeTable, joinInCell, layOut, spanOf } from '../table.ts';
import { equationOf } from './equation.ts';
import type { Part } from './package.ts';
import { inFont } from './symbols.ts';
import { child, children, descendants, isTrue, type XmlElement } from './xml.ts';

export interface Shape {
  /** As Markdown. */
  readonly text: string;
  /** The kind of placeholder that it fills, such as "title" or "body". */
  readonly role: string | undefined;
}

const NUMBER_STYLES: Readonly<Record<string, NumberStyle>> = { alphaLc: 'a', alphaUc: 'A', romanLc: 'i', romanUc: 'I' };

/** In the order in which they are stored, which is the order that a screen reader follows. */
export function shapesIn(parent: XmlElement | undefined, part: Part): Shape[] {
  return descendants(parent, 'sp', 'pic', 'graphicFrame', 'grpSp').flatMap((shape) => {
    const [properties] = shape.children;
    const { hidden, descr, title } = child(properties, 'cNvPr')?.attributes ?? {};
    if (isTrue(hidden)) return [];
    if (shape.name === 'grpSp') return shapesIn(shape, part);
    const placeholder = child(properties, 'nvPr', 'ph');
    const role = placeholder && (placeholder.attributes.type ?? 'body');
    const description = descr || title;
    if (shape.name === 'pic') return { role: undefined, text: escapeMarkdown(finish(picture(description))) };
    return {
      role,
      text: shape.name === 'sp' ? paragraphsOf(child(shape, 'txBody'), part) : frameOf(shape, part, description),
    };
  });
}

function frameOf(frame: XmlElement, part: Part, description: string | undefined): string {
  const [content] = descendants(frame, 'tbl', 'chart', 'relIds');
  if (content?.name === 'tbl') return tableOf(content, part);
  const diagram = part.related(content?.attributes.dm)?.parse();
  const labels = descendants(diagram, 'p')
    .map((paragraph) => finishLine(runsOf(paragraph, part)))
    .filter(Boolean);
  return (
    labels.map((label) => listItem('', label)).join('\n') || finish(unread(content ? 'chart' : 'object', description))
  );
}

function tableOf(table: XmlElement, part: Part): string {
  const rows = children(table, 'tr').map((row) =>
    children(row, 'tc')
      .filter(({ attributes }) => !isTrue(attributes.hMerge) && !isTrue(attributes.vMerge))
      .map((cell) => ({
        text: joinInCell(descendants(cell, 'p').map((paragraph) => runsOf(paragraph, part))),
        isBold: descendants(cell, 'r').every((run) => isTrue(child(run, 'rPr')?.attributes.b)),
        columns: spanOf(cell.attributes.gridSpan),
        rows: spanOf(cell.attributes.rowSpan),
      })),
  );
  return describeTable(layOut(rows), Number(isTrue(child(table, 'tblPr')?.attributes.firstRow)), part.spend).join(
    '\n\n',
  );
}

function paragraphsOf(body: XmlElement | undefined, part: Part): string {
  const counts: (number | undefined)[] = [];
  const blocks: string[] = [];
  let wasItem = false;
  for (const paragraph of children(body, 'p')) {
    const text = escapeMarkdown(finish(runsOf(paragraph, part)));
    if (!text) continue;
    const properties = child(paragraph, 'pPr');
    const depth = Math.min(spanOf(`${Number(properties?.attributes.lvl ?? 0) + 1}`) - 1, 8);
    const numbering = child(properties, 'buAutoNum')?.attributes;
    counts.length = depth + 1;
    counts[depth] = numbering && (counts[depth] ?? spanOf(numbering.startAt) - 1) + 1;
    const isItem = numbering !== undefined || child(properties, 'buChar') !== undefined || depth > 0;
    const label = numbering ? labelOf(counts[depth]!, numbering.type ?? '') : '';
    blocks.push(isItem && wasItem ? '\n' : '\n\n', isItem ? listItem(label, text, depth) : text);
    wasItem = isItem;
  }
  return blocks.join('').trim();
}

/** `scheme` is a name such as "alphaLcParenBoth". */
function labelOf(number: number, scheme: string): string {
  const text = numeral(number, NUMBER_STYLES[scheme.slice(0, 7)]);
  return scheme.endsWith('ParenBoth') ? `(${text})` : scheme.endsWith('ParenR') ? `${text})` : `${text}.`;
}

function runsOf(paragraph: XmlElement, part: Part): string {
  const runs = descendants(paragraph, 'r', 'fld', 'br', 'oMath').map((run) => {
    if (run.name === 'br') return '\n';
    if (run.name === 'oMath') return equationOf(run);
    const properties = child(run, 'rPr');
    const { strike = 'noStrike', baseline = '0' } = properties?.attributes ?? {};
    if (strike !== 'noStrike') return '';
    const raise = Number.parseFloat(baseline);
    const shown = (child(run, 't')?.text ?? '').replace(/[\uF021-\uF0FF]/g, (sign) =>
      inFont(sign, child(properties, 'sym')?.attributes.typeface),
    );
    const text = positioned(
      inFont(shown, child(properties, 'latin')?.attributes.typeface),
      raise > 0 ? 'superscript' : raise < 0 ? 'subscript' : undefined,
    );
    const click = child(properties, 'hlinkClick')?.attributes;
    // A link with an action leads to another slide.
    return click && !click.action ? part.spend(link(text, part.addressOf(click.id))) : text;
  });
  return runs.join('');
}
