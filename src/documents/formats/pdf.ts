import { getDocumentProxy } from 'unpdf';
import type { Document } from '../../core/document.ts';
import { GroundwireError, messageOf } from '../../core/errors.ts';
import { checkLimit, type Limits } from '../../core/limits.ts';
import { unreadable } from '../problems.ts';
import { paragraphsOf } from './pdf-paragraphs.ts';

export async function readPdf(bytes: Buffer, limits?: Partial<Limits>): Promise<Omit<Document, 'id'>> {
  const landmarks: { start: number; page: number }[] = [];
  let text = '';
  for (const [index, page] of (await readPages(bytes, limits)).entries()) {
    if (!page) continue;
    if (text) text += '\n\n';
    landmarks.push({ start: text.length, page: index + 1 });
    text += page;
  }
  if (!text) throw unreadable('the PDF has no text, and may be a scan; run OCR on it');
  return { text, landmarks };
}

async function readPages(bytes: Buffer, limits?: Partial<Limits>): Promise<string[]> {
  let pdf: Awaited<ReturnType<typeof getDocumentProxy>> | undefined;
  try {
    // PDF.js writes its warnings to standard output, where they would spoil JSON results.
    pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 });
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
  } catch (error) {
    if (error instanceof GroundwireError) throw error;
    const isEncrypted = error instanceof Error && error.name === 'PasswordException';
    if (isEncrypted) throw unreadable('the PDF is encrypted; save a copy without a password', error);
    throw unreadable(`the file is corrupt or is not a PDF (${messageOf(error)})`, error);
  } finally {
    await pdf?.loadingTask.destroy();
  }
}
