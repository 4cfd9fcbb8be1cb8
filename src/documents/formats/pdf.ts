import { getDocumentProxy, getResolvedPDFJS } from 'unpdf';
import { GroundwireError, messageOf } from '../../core/errors.ts';
import { checkLimit, type Limits } from '../../core/limits.ts';
import { type Problem, unreadable } from '../problems.ts';
import type { FileContents } from '../rows/corpus.ts';
import { paragraphsOf } from './pdf-paragraphs.ts';

type Pdf = Awaited<ReturnType<typeof getDocumentProxy>>;

const PAGES_NAMED = 10;

export async function readPdf(id: string, bytes: Buffer, limits?: Partial<Limits>): Promise<FileContents> {
  let pdf: Pdf | undefined;
  try {
    // PDF.js writes its warnings to standard output, where they would spoil JSON results.
    pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 });
    const pages = await readPages(pdf, limits);
    const landmarks: { start: number; page: number }[] = [];
    let text = '';
    for (const [index, page] of pages.entries()) {
      if (!page) continue;
      if (text) text += '\n\n';
      landmarks.push({ start: text.length, page: index + 1 });
      text += page;
    }
    if (!text) throw unreadable('the PDF has no text, and may be a scan; run OCR on it');
    const scans = await findScans(pdf, pages);
    return { documents: [{ id, text, landmarks }], problems: scans.length > 0 ? [scanProblem(id, scans)] : [] };
  } catch (error) {
    if (error instanceof GroundwireError) throw error;
    const isEncrypted = error instanceof Error && error.name === 'PasswordException';
    if (isEncrypted) throw unreadable('the PDF is encrypted; save a copy without a password', error);
    throw unreadable(`the file is corrupt or is not a PDF (${messageOf(error)})`, error);
  } finally {
    await pdf?.loadingTask.destroy();
  }
}

async function readPages(pdf: Pdf, limits?: Partial<Limits>): Promise<string[]> {
  const pages: string[] = [];
  let unpackedBytes = 0;
  for (let number = 1; number <= pdf.numPages; number++) {
    const page = await pdf.getPage(number);
    const { items } = await page.getTextContent();
    const text = paragraphsOf(items.filter((item) => 'str' in item));
    page.cleanup();
    unpackedBytes += Buffer.byteLength(text);
    checkLimit('maxUnpackedBytes', unpackedBytes, 'the file', limits);
    pages.push(text);
  }
  return pages;
}

/** The numbers of the pages that have an image and no text. A blank page is no loss. */
async function findScans(pdf: Pdf, pages: readonly string[]): Promise<number[]> {
  const { OPS } = await getResolvedPDFJS();
  const painters = [OPS.paintImageXObject, OPS.paintInlineImageXObject, OPS.paintImageMaskXObject];
  const scans: number[] = [];
  for (const [index, text] of pages.entries()) {
    if (text) continue;
    const page = await pdf.getPage(index + 1);
    const { fnArray } = await page.getOperatorList();
    if (fnArray.some((operator) => painters.includes(operator))) scans.push(index + 1);
    page.cleanup();
  }
  return scans;
}

function scanProblem(file: string, pages: readonly number[]): Problem {
  const more = pages.length > PAGES_NAMED ? ` and ${pages.length - PAGES_NAMED} more` : '';
  const named = `${pages.length > 1 ? 'pages' : 'page'} ${pages.slice(0, PAGES_NAMED).join(', ')}${more}`;
  return { file, code: 'UNREADABLE_FILE', message: `${named}: only images, perhaps scans; run OCR on the file`, pages };
}
