// How the CPU time and memory to read an Office file grow with its size, each in a process with a heap of 1 GB.
// The largest of each format is past the limit. Name formats to run only those.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { archive } from '../src/documents/formats/office/fixtures.ts';
import { listFiles, readDocuments } from '../src/documents/source.ts';
import { printTable } from './support/table.ts';

const MEGABYTES = [5, 50, 140];

/** Pieces of XML that add up to about this size. */
function fill(megabytes: number, piece: (index: number) => string): string[] {
  return Array.from({ length: Math.ceil((megabytes * 1e6) / piece(50_000).length) }, (_, index) => piece(index));
}

const MAKERS: Readonly<Record<string, (megabytes: number) => Buffer>> = {
  docx(megabytes) {
    const body = fill(
      megabytes,
      (i) => `<w:p><w:r><w:rPr><w:sz w:val="22"/></w:rPr><w:t>Item ${i} costs ${i % 97} euros.</w:t></w:r></w:p>`,
    );
    return archive({ 'word/document.xml': `<w:document><w:body>${body.join('')}</w:body></w:document>` });
  },
  xlsx(megabytes) {
    const rows = fill(
      megabytes,
      (i) =>
        `<row r="${i + 1}">${[...'ABCDEF'].map((column, n) => `<c r="${column}${i + 1}"><v>${i * n}</v></c>`).join('')}</row>`,
    );
    const parts = {
      'xl/workbook.xml': '<workbook><sheets><sheet name="Data" r:id="a"/></sheets></workbook>',
      'xl/sheet.xml': `<worksheet><sheetData>${rows.join('')}</sheetData></worksheet>`,
    };
    return archive(parts, { 'xl/workbook.xml': { a: 'sheet.xml' } });
  },
  pptx(megabytes) {
    const shape = (i: number): string =>
      `<p:sp><p:nvSpPr/><p:txBody><a:p><a:r><a:rPr lang="en-GB"/><a:t>Point ${i}</a:t></a:r></a:p></p:txBody></p:sp>`;
    const slides = fill(megabytes, (i) => `<p:sld>${shape(i).repeat(200)}</p:sld>`);
    const list = slides.map((_, i) => `<p:sldId r:id="s${i}"/>`).join('');
    const parts = {
      'ppt/presentation.xml': `<p:presentation><p:sldIdLst>${list}</p:sldIdLst></p:presentation>`,
      ...Object.fromEntries(slides.map((xml, i) => [`ppt/s${i}.xml`, xml])),
    };
    return archive(parts, { 'ppt/presentation.xml': Object.fromEntries(slides.map((_, i) => [`s${i}`, `s${i}.xml`])) });
  },
};

const names = process.argv.slice(2);
if (names[0] === '--read') {
  const { files } = await listFiles(names[1]!);
  const before = process.cpuUsage();
  const { documents, problems } = await readDocuments(files[0]!);
  const { user, system } = process.cpuUsage(before);
  const result = problems[0]?.code ?? `${documents[0]!.text.length} characters`;
  console.log(
    JSON.stringify({
      result,
      'CPU s': (user + system) / 1e6,
      'peak MB': Math.round(process.resourceUsage().maxRSS / 1000),
    }),
  );
} else {
  const folder = mkdtempSync(join(tmpdir(), 'groundwire-'));
  try {
    const rows = (names.length > 0 ? names : Object.keys(MAKERS)).flatMap((format) =>
      MEGABYTES.map((megabytes) => {
        const path = join(folder, `large.${format}`);
        writeFileSync(path, MAKERS[format]!(megabytes));
        const command = [
          ...process.execArgv,
          '--max-old-space-size=1024',
          fileURLToPath(import.meta.url),
          '--read',
          path,
        ];
        return {
          format,
          'MB of XML': megabytes,
          ...JSON.parse(execFileSync(process.execPath, command, { encoding: 'utf8' })),
        };
      }),
    );
    printTable('Reading large Office files', rows);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
