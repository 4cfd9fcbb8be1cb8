import { getDocumentProxy, getResolvedPDFJS } from 'unpdf';
import { GroundwireError, messageOf } from '../../core/errors.ts';
import { checkLimit, type Limits } from '../../core/limits.ts';
import { type Problem, unreadable } from '../problems.ts';
import type { FileContents } from '../rows/corpus.ts';
import { fragmentsOf } from './pdf-lines.ts';
import type { PageText } from './pdf-margins.ts';
import { marksOf, type Page, type Pdf } from './pdf-marks.ts';
import { textsOfPages } from './pdf-paragraphs.ts';
import { runsOf } from './pdf-runs.ts';
import { joinSections } from './sections.ts';

const PAGES_NAMED = 10;

export async function readPdf(id: string, bytes: Buffer, limits?: Partial<Limits>): Promise<FileContents> {
  // Reading what is drawn over the text would otherwise decode every picture.
  const pages = await withPdf(bytes, { maxImageSize: 0 }, (pdf) => readPages(pdf, limits));
  const { text, landmarks } = joinSections(
    textsOfPages(pages).map((text, index) => ({ text, location: { page: index + 1 } })),
  );
  if (!text) throw unreadable('the PDF has no text, and may be a scan; run OCR on it');
  const blank = pages.flatMap(({ fragments }, index) => (fragments.length === 0 ? index + 1 : []));
  const scans = blank.length > 0 ? await withPdf(bytes, {}, (pdf) => findScans(pdf, blank)) : [];
  return { documents: [{ id, text, landmarks }], problems: scans.length > 0 ? [scanProblem(id, scans)] : [] };
}

async function withPdf<T>(
  bytes: Buffer,
  options: { readonly maxImageSize?: number },
  read: (pdf: Pdf) => Promise<T>,
): Promise<T> {
  let pdf: Pdf | undefined;
  try {
    // PDF.js writes its warnings to standard output, where they would spoil JSON results.
    pdf = await getDocumentProxy(new Uint8Array(bytes), { ...options, verbosity: 0 });
    return await read(pdf);
  } catch (error) {
    if (error instanceof GroundwireError) throw error;
    const isEncrypted = error instanceof Error && error.name === 'PasswordException';
    if (isEncrypted) throw unreadable('the PDF is encrypted; save a copy without a password', error);
    throw unreadable(`the file is corrupt or is not a PDF (${messageOf(error)})`, error);
  } finally {
    await pdf?.loadingTask.destroy();
  }
}

async function readPages(pdf: Pdf, limits?: Partial<Limits>): Promise<PageText[]> {
  const pages: PageText[] = [];
  let unpackedBytes = 0;
  for (let number = 1; number <= pdf.numPages; number++) {
    const page = await pdf.getPage(number);
    const { items } = await page.getTextContent();
    const fragments = fragmentsOf(
      runsOf(
        items.filter((item) => 'str' in item),
        await marksOf(page),
      ),
    );
    page.cleanup();
    for (const { text } of fragments) unpackedBytes += Buffer.byteLength(text);
    checkLimit('maxUnpackedBytes', unpackedBytes, 'the file', limits);
    pages.push({ fragments, edges: edgesOf(page) });
  }
  return pages;
}

/** The levels of the foot and the top of a page whose text stands upright once it is turned. */
function edgesOf({ view: [left = 0, bottom = 0, right = 0, top = 0], rotate }: Page): [number, number] {
  const edges: Record<number, [number, number]> = { 90: [-right, -left], 180: [-top, -bottom], 270: [left, right] };
  return edges[rotate] ?? [bottom, top];
}

/** Of the pages without text, those that have an image. A blank page is no loss. */
async function findScans(pdf: Pdf, blank: readonly number[]): Promise<number[]> {
  const { OPS } = await getResolvedPDFJS();
  const painters = [OPS.paintImageXObject, OPS.paintInlineImageXObject, OPS.paintImageMaskXObject];
  const scans: number[] = [];
  for (const number of blank) {
    const page = await pdf.getPage(number);
    const { fnArray } = await page.getOperatorList();
    if (fnArray.some((operator) => painters.includes(operator))) scans.push(number);
    page.cleanup();
  }
  return scans;
}

function scanProblem(file: string, pages: readonly number[]): Problem {
  const more = pages.length > PAGES_NAMED ? ` and ${pages.length - PAGES_NAMED} more` : '';
  const named = `${pages.length > 1 ? 'pages' : 'page'} ${pages.slice(0, PAGES_NAMED).join(', ')}${more}`;
  return { file, code: 'UNREADABLE_FILE', message: `${named}: only images, perhaps scans; run OCR on the file`, pages };
}
