import { zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { read } from '../fixtures.ts';

const WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"';

function docx(body: string): Buffer {
  const parts = {
    'word/document.xml': `<w:document ${WORD}><w:body>${body}</w:body></w:document>`,
    'word/styles.xml': `<w:styles ${WORD}><w:style w:type="paragraph" w:styleId="T"><w:name w:val="Title"/></w:style></w:styles>`,
    'word/numbering.xml': `<w:numbering ${WORD}><w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:numFmt w:val="bullet"/>
      </w:lvl></w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num></w:numbering>`,
    'word/_rels/document.xml.rels': `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
      <Relationship Id="scan" Type="image" Target="media/scan.png"/></Relationships>`,
  };
  return Buffer.from(zipSync(Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, Buffer.from(xml)]))));
}

const paragraph = (text: string, properties = '', runProperties = ''): string =>
  `<w:p><w:pPr>${properties}</w:pPr><w:r><w:rPr>${runProperties}</w:rPr><w:t>${text}</w:t></w:r></w:p>`;
const row = (cells: string[], runProperties = ''): string =>
  `<w:tr>${cells.map((cell) => `<w:tc>${paragraph(cell, '', runProperties)}</w:tc>`).join('')}</w:tr>`;

const IMAGE = `<w:p><w:r><w:pict><v:imagedata xmlns:v="urn:schemas-microsoft-com:vml" r:id="scan"
  xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"/></w:pict></w:r></w:p>`;

test('reads headings, lists and tables', async () => {
  const body = [
    paragraph('Handbook', '<w:pStyle w:val="T"/>'),
    paragraph('Café', '<w:pStyle w:val="Heading2"/>'),
    IMAGE,
    paragraph('Bring a cup.', '<w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr>'),
    `<w:tbl>${row(['Drink', 'Price'], '<w:b/>')}${row(['Tea', '2'])}</w:tbl>`,
  ];
  expect((await read('a.docx', docx(body.join('')))).documents).toEqual([
    { id: 'a.docx', text: '# Handbook\n\n## Café\n\n- Bring a cup.\n\nDrink: Tea; Price: 2' },
  ]);
});

test.each([
  ['corrupt', docx(paragraph('Text')).subarray(0, 200)],
  ['encrypted', Buffer.from('d0cf11e0a1b11ae1', 'hex')],
  ['images but no text', docx(IMAGE)],
])('names the cause: %s', async (cause, bytes) => {
  expect((await read('a.docx', bytes)).problems).toEqual([
    { file: 'a.docx', code: 'UNREADABLE_FILE', message: expect.stringContaining(cause) },
  ]);
});

test('does not unpack past the limit, even when the archive understates its size', async () => {
  const bytes = docx(paragraph('a'.repeat(100_000)));
  const options = { limits: { maxUnpackedBytes: 10_000 } };
  expect((await read('a.docx', bytes, options)).problems).toMatchObject([{ code: 'LIMIT_EXCEEDED' }]);

  const unpackedSizeField = bytes.indexOf('PK\x01\x02') + 24;
  bytes.writeUInt32LE(500, unpackedSizeField);
  expect(await read('a.docx', bytes, options)).toMatchObject({
    documents: [],
    problems: [{ code: 'UNREADABLE_FILE' }],
  });
});
