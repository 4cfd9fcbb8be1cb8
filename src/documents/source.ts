import { readFile } from 'node:fs/promises';
import { extname } from 'node:path';
import type { Document } from '../core/document.ts';
import { checkLimit, type Limits } from '../core/limits.ts';
import { decodeText, toUtf8 } from './encoding.ts';
import { readMarkdown } from './formats/markdown.ts';
import { kindOf } from './kinds.ts';
import type { SourceFile } from './listing.ts';
import { type Problem, problemOf, unreadable } from './problems.ts';
import { type FileContents, readCorpus } from './rows/corpus.ts';
import { withoutFence } from './rows/fence.ts';

export { type Listing, type ListOptions, listFiles, type SourceFile } from './listing.ts';
export type { FileContents, Problem };

/** Raise this when a file would give other text or passages. Each indexed file is then read again at the next update. */
export const READING_VERSION = 4;

export interface ReadOptions {
  readonly limits?: Partial<Limits>;
}

/** Reads one listed file. Whatever is wrong with it comes back as a problem and is never thrown. */
export async function readDocuments(file: SourceFile, { limits }: ReadOptions = {}): Promise<FileContents> {
  try {
    checkLimit('maxFileBytes', file.size, 'the file', limits);
    return await parseFile(file.id, await readFile(file.path), limits);
  } catch (error) {
    return { documents: [], problems: [problemOf(file.id, error)] };
  }
}

async function parseFile(id: string, bytes: Buffer, limits?: Partial<Limits>): Promise<FileContents> {
  const oneDocument = (content: Omit<Document, 'id'>): FileContents => ({
    documents: content.text.trim() ? [{ id, ...content }] : [],
    problems: [],
  });
  const kind = kindOf(id);
  switch (kind) {
    case 'delimited':
    case 'json':
      return readCorpus(id, withoutFence(toUtf8(bytes)), kind, limits);
    case 'markdown':
      return oneDocument(await readMarkdown(decodeText(bytes), limits, /\.mdx$/i.test(id)));
    // These parsers take a while to load, so only those who have such files wait for them.
    case 'html':
      return oneDocument((await import('./formats/html.ts')).readHtml(bytes, limits));
    case 'pdf':
      return (await import('./formats/pdf.ts')).readPdf(id, bytes, limits);
    case 'docx':
      return oneDocument((await import('./formats/office/docx.ts')).readDocx(bytes, limits));
    case 'xlsx':
      return oneDocument((await import('./formats/office/xlsx.ts')).readXlsx(bytes, limits));
    case 'pptx':
      return oneDocument((await import('./formats/office/pptx.ts')).readPptx(bytes, limits));
    case 'eml':
      return oneDocument(await (await import('./formats/eml.ts')).readEml(bytes, limits));
    case 'unsupported':
      throw unreadable(`${extname(id)} files are not read; save it as DOCX, XLSX, PPTX, EML, HTML or PDF`);
    default:
      return oneDocument({ text: decodeText(bytes) });
  }
}
