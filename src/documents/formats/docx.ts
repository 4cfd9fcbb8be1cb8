import { unzipSync, zipSync } from 'fflate';
import mammoth from 'mammoth';
import type { Document } from '../../core/document.ts';
import { GroundwireError, messageOf } from '../../core/errors.ts';
import { checkLimit, type Limits } from '../../core/limits.ts';
import { unreadable } from '../problems.ts';
import { blocksOf } from './html-blocks.ts';
import { parseHtml } from './html-tree.ts';

/** The container of Word 97 files, and of newer ones that have a password. */
const COMPOUND_FILE_SIGNATURE = 'd0cf11e0';

const STYLE_MAP = [
  "p[style-name='Title'] => h1:fresh",
  "p[style-name^='toc '] => !",
  ...['Code', 'Source Code', 'HTML Preformatted'].map((style) => `p[style-name='${style}'] => pre:separator('\\n')`),
];

export async function readDocx(bytes: Buffer, limits?: Partial<Limits>): Promise<Omit<Document, 'id'>> {
  if (bytes.toString('hex', 0, 4) === COMPOUND_FILE_SIGNATURE) {
    throw unreadable('the file is encrypted, or in the old .doc format; save it as DOCX without a password');
  }
  const html = await convertToHtml(bytes, limits);
  const blocks = blocksOf(parseHtml(html, limits));
  if (blocks.length === 0 && html.includes('<img')) throw unreadable('the file has images but no text; run OCR on it');
  return { text: blocks.map((block) => block.text).join('\n\n') };
}

async function convertToHtml(bytes: Buffer, limits?: Partial<Limits>): Promise<string> {
  try {
    const convertImage = mammoth.images.imgElement(async () => ({ src: '' }));
    const options = { styleMap: STYLE_MAP, includeEmbeddedStyleMap: false, convertImage };
    return (await mammoth.convertToHtml({ buffer: repackText(bytes, limits) }, options)).value;
  } catch (error) {
    if (error instanceof GroundwireError) throw error;
    throw unreadable(`the file is corrupt or is not a DOCX (${messageOf(error).split('\n')[0]})`, error);
  }
}

/**
 * mammoth unpacks without a bound. fflate never writes past the size that an entry declares, so the text parts are
 * unpacked here, within the limit, and handed on uncompressed. Images are never unpacked.
 */
function repackText(bytes: Buffer, limits?: Partial<Limits>): Buffer {
  let unpackedBytes = 0;
  const parts = unzipSync(bytes, {
    filter({ name, size, originalSize }) {
      if (!/\.(?:xml|rels)$/i.test(name)) return false;
      unpackedBytes += Math.max(size, originalSize);
      checkLimit('maxUnpackedBytes', unpackedBytes, 'the file', limits);
      return true;
    },
  });
  return Buffer.from(zipSync(parts, { level: 0 }));
}
