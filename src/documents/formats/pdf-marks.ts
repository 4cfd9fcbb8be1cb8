// What lies over a page's text: lines that strike it out, links, and the fields of a form.
import { type getDocumentProxy, getResolvedPDFJS } from 'unpdf';
import { apart, checkBox } from './inline.ts';

export type Pdf = Awaited<ReturnType<typeof getDocumentProxy>>;
export type Page = Awaited<ReturnType<Pdf['getPage']>>;
type Matrix = readonly number[];

export interface Box {
  readonly left: number;
  readonly right: number;
  readonly bottom: number;
  readonly top: number;
}

export interface Marks {
  /** Thin level lines. Most are borders or underlines. */
  readonly rules: readonly Box[];
  readonly links: readonly (Box & { readonly address: string })[];
  readonly fields: readonly (Box & { readonly text: string })[];
  /** By font, the width of each character. PDF.js gives only that of a whole run. */
  readonly widths: ReadonlyMap<string, ReadonlyMap<string, number>>;
  isBold(font: string): boolean;
}

/** In points. */
const MAX_RULE_THICKNESS = 2;

// PDF.js calls this for each font, and Node 20 lacks it. Without it, a page's drawings end silently at its first text.
if (!('transferToFixedLength' in ArrayBuffer.prototype)) {
  Object.defineProperty(ArrayBuffer.prototype, 'transferToFixedLength', {
    configurable: true,
    writable: true,
    value(this: ArrayBuffer, length = this.byteLength): ArrayBuffer {
      const moved = new Uint8Array(structuredClone(this, { transfer: [this] }));
      const resized = new Uint8Array(length);
      resized.set(moved.subarray(0, length));
      return resized.buffer;
    },
  });
}

export async function marksOf(page: Page): Promise<Marks> {
  const { rules, widths } = await drawingsOf(page);
  const annotations = (await page.getAnnotations()).filter(({ hidden }) => !hidden);
  const struck = annotations.filter(({ subtype }) => subtype === 'StrikeOut').flatMap(linesUnder);
  return {
    rules: [
      ...rules,
      ...struck.map(({ left, right, bottom, top }) => boxOf([left, (bottom + top) / 2, right, (bottom + top) / 2])),
    ],
    links: annotations.flatMap((one) =>
      one.url ? linesUnder(one).map((box) => ({ ...box, address: one.unsafeUrl ?? one.url })) : [],
    ),
    fields: annotations.map((one) => ({ ...boxOf(one.rect), text: fieldValueOf(one) })).filter(({ text }) => text),
    widths,
    isBold: (font) => page.commonObjs.has(font) && /bold/i.test(page.commonObjs.get(font)?.name ?? ''),
  };
}

async function drawingsOf(page: Page): Promise<Pick<Marks, 'rules' | 'widths'>> {
  const { OPS, AnnotationMode, Util } = await getResolvedPDFJS();
  const { fnArray, argsArray } = await page.getOperatorList({ annotationMode: AnnotationMode.DISABLE });
  const rules: Box[] = [];
  const widths = new Map<string, Map<string, number>>();
  let state: { readonly matrix: Matrix; readonly font: string } = { matrix: [1, 0, 0, 1, 0, 0], font: '' };
  const saved: (typeof state)[] = [];
  for (const [index, operator] of fnArray.entries()) {
    const args = argsArray[index];
    const opensForm = operator === OPS.paintFormXObjectBegin;
    if (operator === OPS.save || opensForm) saved.push(state);
    if (operator === OPS.restore || operator === OPS.paintFormXObjectEnd) state = saved.pop() ?? state;
    if (operator === OPS.transform || (opensForm && args[0])) {
      state = { ...state, matrix: Util.transform(state.matrix, opensForm ? args[0] : args) };
    }
    if (operator === OPS.setFont) state = { ...state, font: args[0] };
    if (operator === OPS.showText) {
      const known = widths.get(state.font) ?? new Map<string, number>();
      for (const glyph of args[0]) if (glyph?.unicode) known.set(glyph.unicode, glyph.width);
      widths.set(state.font, known);
    }
    // A path's arguments are the way it is painted, its steps, and its bounds.
    if (operator === OPS.constructPath && args[0] !== OPS.endPath && args[2]) {
      const corner = (at: number): number[] =>
        Util.transform(state.matrix, [1, 0, 0, 1, args[2][at], args[2][at + 1]]).slice(4);
      const box = boxOf([...corner(0), ...corner(2)]);
      if (box.top - box.bottom <= MAX_RULE_THICKNESS && box.right - box.left > MAX_RULE_THICKNESS) rules.push(box);
    }
  }
  return { rules, widths };
}

function boxOf([x1 = 0, y1 = 0, x2 = 0, y2 = 0]: Iterable<number>): Box {
  return { left: Math.min(x1, x2), right: Math.max(x1, x2), bottom: Math.min(y1, y2), top: Math.max(y1, y2) };
}

/** An annotation over several lines has four corners for each. */
function linesUnder({ rect, quadPoints }: { readonly rect: number[]; readonly quadPoints?: Float32Array }): Box[] {
  if (!quadPoints?.length) return [boxOf(rect)];
  return Array.from({ length: quadPoints.length / 8 }, (_, line) =>
    boxOf(quadPoints.slice(8 * line + 2, 8 * line + 6)),
  );
}

interface Field {
  readonly fieldType?: string;
  readonly fieldValue?: string | string[] | null;
  readonly exportValue?: string;
  readonly buttonValue?: string;
  readonly checkBox?: boolean;
  readonly radioButton?: boolean;
  readonly password?: boolean;
  readonly options?: readonly { readonly exportValue: string; readonly displayValue: string }[];
}

function fieldValueOf(field: Field): string {
  const { fieldType, fieldValue, options, password } = field;
  if (field.checkBox || field.radioButton) {
    return checkBox(fieldValue !== 'Off' && fieldValue === (field.checkBox ? field.exportValue : field.buttonValue));
  }
  if ((fieldType !== 'Tx' && fieldType !== 'Ch') || password) return '';
  const shown = [fieldValue ?? []]
    .flat()
    .map((value) => options?.find((one) => one.exportValue === value)?.displayValue ?? value);
  return shown.join('').trim() && apart(shown.join(', '));
}
