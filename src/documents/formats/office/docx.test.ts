import { expect, test } from 'vitest';
import { read } from '../../fixtures.ts';
import { archive } from './fixtures.ts';

const WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"';

function docx(body: string): Buffer {
  const parts = {
    'word/document.xml': `<w:document ${WORD}><w:body>${body}</w:body></w:document>`,
    'word/styles.xml': `<w:styles ${WORD}><w:style w:type="paragraph" w:styleId="T"><w:name w:val="Title"/></w:style></w:styles>`,
    'word/numbering.xml': `<w:numbering ${WORD}><w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:numFmt w:val="bullet"/>
      </w:lvl></w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>
      <w:abstractNum w:abstractNumId="1"><w:lvl w:ilvl="0"><w:lvlText w:val="%1."/></w:lvl><w:lvl w:ilvl="1">
      <w:numFmt w:val="lowerLetter"/><w:lvlText w:val="%1(%2)"/></w:lvl></w:abstractNum>
      <w:num w:numId="2"><w:abstractNumId w:val="1"/></w:num></w:numbering>`,
    'word/_rels/document.xml.rels': `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
      <Relationship Id="scan" Type="image" Target="media/scan.png"/></Relationships>`,
  };
  return archive(parts);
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
    { id: 'a.docx', text: '# Handbook\n\n## Café\n\n[image]\n\n- Bring a cup.\n\nDrink: Tea; Price: 2' },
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

const run = (text, properties = '') => `<w:r><w:rPr>${properties}</w:rPr><w:t>${text}</w:t></w:r>`;
const field = (instruction, value, form = '') =>
  `<w:r><w:fldChar w:fldCharType="begin">${form}</w:fldChar><w:instrText>${instruction}</w:instrText>
  <w:fldChar w:fldCharType="separate"/><w:t>${value}</w:t><w:fldChar w:fldCharType="end"/></w:r>`;
const box = (state) =>
  `<w:sdt><w:sdtPr><w14:checkbox><w14:checked w14:val="${state}"/></w14:checkbox></w:sdtPr></w:sdt>`;
const math = (text) => `<m:r><m:t>${text}</m:t></m:r>`;

test.each([
  [`${run('$')}<w:del><w:r><w:delText>50</w:delText></w:r></w:del><w:ins>${run('40')}</w:ins>`, '$40'],
  [run('$') + run('50', '<w:dstrike/>') + run('40', '<w:strike w:val="0"/>'), '$40'],
  [run('10') + run('6', '<w:vertAlign w:val="superscript"/>') + run('0'), '10^6 0'],
  [run('Ends ') + field('DATE', '31 March'), 'Ends 31 March'],
  [field('HYPERLINK "https://a.example/"', 'Terms'), '[Terms](https://a.example/)'],
  [box(1) + run('Tea') + box(0) + run('Milk'), '[x] Tea [ ] Milk'],
  [field('FORMCHECKBOX', '', '<w:ffData><w:checkBox><w:checked/></w:checkBox></w:ffData>') + run('Tea'), '[x] Tea'],
  [`${run('SSO ')}<w:r><w:sym w:font="Wingdings" w:char="F0FC"/></w:r>`, 'SSO ✓'],
  [`${run('So')}<m:oMath><m:f><m:num>${math('a+1')}</m:num><m:den>${math('2')}</m:den></m:f></m:oMath>`, 'So (a+1)/2'],
  [`${run('Sales')}<w:r><w:drawing><c:chart/></w:drawing></w:r>`, 'Sales [chart]'],
  [`${run('SSO')}<w:r><w:drawing><wp:docPr descr="Yes"/><a:blip/></w:drawing></w:r>`, 'SSO Yes'],
])('a paragraph reads as it looks (%#)', async (content, text) => {
  expect((await read('a.docx', docx(`<w:p>${content}</w:p>`))).documents).toMatchObject([{ text }]);
});

test('a list counts on after an interruption', async () => {
  const item = (text, depth) => paragraph(text, `<w:numPr><w:ilvl w:val="${depth}"/><w:numId w:val="2"/></w:numPr>`);
  const { documents } = await read(
    'a.docx',
    docx(item('Sign', 0) + paragraph('Wait') + item('Pay', 0) + item('Cash', 1)),
  );
  expect(documents).toMatchObject([{ text: '1. Sign\n\nWait\n\n2. Pay\n   - 2(a) Cash' }]);
});

test('a long document is not held whole, but one endless paragraph is refused', async () => {
  const options = { limits: { maxUnpackedBytes: 2 ** 22 } };
  expect((await read('a.docx', docx(paragraph('a').repeat(15_000)), options)).problems).toEqual([]);
  const { problems } = await read('a.docx', docx(`<w:p>${'<w:r/>'.repeat(70_000)}</w:p>`), options);
  expect(problems).toMatchObject([{ code: 'LIMIT_EXCEEDED' }]);
});
