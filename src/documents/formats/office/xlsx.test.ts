import { expect, test } from 'vitest';
import { read } from '../../fixtures.ts';
import { archive } from './fixtures.ts';

const FORMATS = [0, 9, 14, 4, 164, 165, 46];
const STYLES = `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="00000"/>
  <numFmt numFmtId="165" formatCode="&quot;$&quot;#,##0_);\\(&quot;$&quot;#,##0\\)"/></numFmts>
  <cellXfs>${FORMATS.map((id) => `<xf numFmtId="${id}"/>`).join('')}</cellXfs></styleSheet>`;

/** A cell is text, a number, XML, or null for none. */
function xlsx(rows, { after = '', settings = '' } = {}) {
  const cellOf = (value) => {
    if (value === null || typeof value === 'number') return value === null ? '<c/>' : `<c><v>${value}</v></c>`;
    return value.startsWith('<') ? value : `<c t="inlineStr"><is><t>${value}</t></is></c>`;
  };
  const data = rows.map((cells) => `<row>${cells.map(cellOf).join('')}</row>`).join('');
  return archive(
    {
      'xl/workbook.xml': `<workbook>${settings}<sheets><sheet name="S" r:id="one"/></sheets></workbook>`,
      'xl/sheet.xml': `<worksheet><sheetData>${data}</sheetData>${after}</worksheet>`,
      'xl/styles.xml': STYLES,
    },
    { 'xl/workbook.xml': { one: '/xl/sheet.xml', styles: 'styles.xml' } },
  );
}

const linesOf = async (...args) => (await read('a.xlsx', xlsx(...args))).documents[0].text.split('\n\n').slice(1);
const styled = (format, value) => `<c s="${FORMATS.indexOf(format)}"><v>${value}</v></c>`;

test.each([
  [styled(9, 0.475), '48%'],
  [styled(14, 46090), '2026-03-09'],
  [styled(4, 1234.5), '1,234.50'],
  [styled(164, 7), '00007'],
  [styled(165, -1200), '($1,200)'],
  [styled(46, 1.5), '36:00:00'],
  [0.1 + 0.2, '0.3'],
  [123456789012345, '123456789012345'],
  ['<c t="b"><v>1</v></c>', 'TRUE'],
  ['<c t="e"><v>#DIV/0!</v></c>', '#DIV/0!'],
  ['<c><f>1+1</f><v>2</v></c>', '2'],
  ['<c><f>1+1</f></c>', '[formula]'],
])('%s is shown as %s', async (cell, shown) => {
  expect(await linesOf([[cell]])).toEqual([shown]);
});

test('dates may count from 1904', async () => {
  expect(await linesOf([[styled(14, 46090 - 1462)]], { settings: '<workbookPr date1904="1"/>' })).toEqual([
    '2026-03-09',
  ]);
});

test('finds each table below its title, away from the corner', async () => {
  const rows = [
    [],
    [null, 'Fees'],
    [],
    [null, 'Plan', 'Fee'],
    [null, 'Pro', 30],
    [],
    [null, 'Site', 'Desks', 'Rent'],
    [null, 'Leeds', 8, 70],
  ];
  expect(await linesOf(rows)).toEqual(['## Fees', 'Plan: Pro; Fee: 30', 'Site: Leeds; Desks: 8; Rent: 70']);
});

test('a merged header names each of its columns', async () => {
  const after = '<mergeCells><mergeCell ref="A1:A2"/><mergeCell ref="B1:C1"/></mergeCells>';
  expect(
    await linesOf(
      [
        ['Plan', 'Price'],
        [null, 'Month', 'Year'],
        ['Pro', 30, 300],
      ],
      { after },
    ),
  ).toEqual(['Plan: Pro; Price Month: 30; Price Year: 300']);
});

test('rows with no header lose nothing', async () => {
  expect(
    await linesOf([
      ['Basic', 10, 5],
      ['Pro', 30, 20],
    ]),
  ).toEqual(['Basic; 10; 5', 'Pro; 30; 20']);
});

test('a merge over the whole sheet costs no more than its rows', async () => {
  const after = '<mergeCells><mergeCell ref="A1:XFD1048576"/></mergeCells>';
  expect(await linesOf([['All']], { after })).toEqual(['All']);
});

test.each([
  ['a.xlsx', 'xl/workbook.xml'],
  ['a.pptx', 'ppt/presentation.xml'],
])('%s is refused past the limit, and when it is corrupt', async (name, part) => {
  const bytes = archive({ [part]: ' '.repeat(2000) });
  expect((await read(name, bytes, { limits: { maxUnpackedBytes: 1000 } })).problems).toMatchObject([
    { code: 'LIMIT_EXCEEDED' },
  ]);
  expect((await read(name, bytes.subarray(0, 40))).problems).toMatchObject([
    { message: expect.stringContaining('corrupt') },
  ]);
});
