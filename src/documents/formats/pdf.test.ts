import { PDFDocument, StandardFonts } from '@cantoo/pdf-lib';
import { expect, test } from 'vitest';
import { read } from '../fixtures.ts';

/** Each page is a list of lines, where an empty one leaves a gap. */
async function pdf(pages: string[][], { password = '', lineHeight = 14 } = {}): Promise<Uint8Array> {
  const document = await PDFDocument.create();
  for (const lines of pages) {
    const page = document.addPage();
    page.drawRectangle({ width: 20, height: 20 });
    for (const [index, line] of lines.entries()) page.drawText(line, { x: 50, y: 700 - lineHeight * index, size: 12 });
  }
  if (password) document.encrypt({ userPassword: password, ownerPassword: password });
  return document.save();
}

test.each([14, 28])('joins lines %i points apart into paragraphs, and marks the pages', async (lineHeight) => {
  const first = ['Staff get 25 days of an-', 'nual leave', 'each year.', '', 'Bring:', '• a form', '• a pen'];
  const { documents } = await read('a.pdf', await pdf([first, [], ['The café opens at 8.']], { lineHeight }));
  const text = 'Staff get 25 days of annual leave each year.\n\nBring:\n- a form\n- a pen\n\nThe café opens at 8.';
  const landmarks = [
    { start: 0, page: 1 },
    { start: text.indexOf('The café'), page: 3 },
  ];
  expect(documents).toEqual([{ id: 'a.pdf', text, landmarks }]);
});

test.each([
  ['encrypted', () => pdf([['Secret']], { password: 'open sesame' })],
  ['may be a scan', () => pdf([[]])],
  ['corrupt', async () => (await pdf([['Text']])).subarray(0, 100)],
])('names the cause: %s', async (cause, make) => {
  expect((await read('a.pdf', await make())).problems).toEqual([
    { file: 'a.pdf', code: 'UNREADABLE_FILE', message: expect.stringContaining(cause) },
  ]);
});

test('names the pages that are only an image, but not a blank one, and keeps the rest', async () => {
  const document = await PDFDocument.load(await pdf([['Cover'], [], [], ['With a logo'], []]));
  const pixel = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg==';
  const image = await document.embedPng(pixel);
  for (const index of [1, 3, 4]) document.getPage(index).drawImage(image, { width: 500, height: 600 });
  expect(await read('a.pdf', await document.save())).toMatchObject({
    documents: [{ text: 'Cover\n\nWith a logo' }],
    problems: [{ file: 'a.pdf', pages: [2, 5], message: expect.stringMatching(/^pages 2, 5: .*OCR/) }],
  });
});

test('stops when the text passes the limit', async () => {
  const { problems } = await read('a.pdf', await pdf([['12345'], ['12345']]), { limits: { maxUnpackedBytes: 9 } });
  expect(problems).toMatchObject([{ code: 'LIMIT_EXCEEDED' }]);
});

test('a small bullet does not part an item from its second line', async () => {
  const document = await PDFDocument.create();
  const page = document.addPage();
  page.drawText('•', { x: 50, y: 700, size: 7 });
  page.drawText('Bring a form\nand a pen.', { x: 62, y: 700, size: 12, lineHeight: 14 });
  expect((await read('a.pdf', await document.save())).documents).toMatchObject([{ text: '- Bring a form and a pen.' }]);
});

/** Each page is a list of [text, x, y, size], or a function that draws on it. */
async function drawn(...pages) {
  const document = await PDFDocument.create();
  const font = await document.embedFont(StandardFonts.Helvetica);
  for (const parts of pages) {
    const page = document.addPage([600, 800]);
    for (const part of parts) {
      if (typeof part === 'function') part(page, font, document.getForm());
      else page.drawText(part[0], { x: part[1], y: part[2], size: part[3] ?? 12, font });
    }
  }
  return (await read('a.pdf', await document.save())).documents[0].text;
}

const rows = (top, ...lines) =>
  lines.flatMap((cells, row) =>
    cells.flatMap((text, column) => (text ? [[text, 50 + 120 * column, top - 16 * row]] : [])),
  );

test.each([
  [['Ask a co-', 'worker. A co-worker may re-', 'sign it.'], 'Ask a co-worker. A co-worker may re-sign it.'],
  [
    ['Ask a co-', 'worker. A co-worker may re-', 'sign, or resign.'],
    'Ask a co-worker. A co-worker may resign, or resign.',
  ],
  [['It is non-', 'sense, pure nonsense, and use-', 'less.'], 'It is nonsense, pure nonsense, and useless.'],
  [['From 10-', '20 days.'], 'From 10-20 days.'],
])("a hyphen at a line's end follows the document's spelling: %j", async (lines, text) => {
  expect(await drawn(rows(700, ...lines.map((line) => [line])))).toBe(text);
});

test('overprinted text comes once, and text that is merely repeated twice', async () => {
  expect(
    await drawn([
      ['Fee 1', 50, 700],
      ['Fee 1', 50.4, 700.2],
      ['Fee 1', 50, 600],
    ]),
  ).toBe('Fee 1\n\nFee 1');
});

test('a line through text strikes it out; one under it, or across the page, does not', async () => {
  const line = (y, from, to) => (page, font) => {
    const x = (before) => (typeof before === 'number' ? before : 50 + font.widthOfTextAtSize(before, 12));
    page.drawLine({ start: { x: x(from), y }, end: { x: x(to), y }, thickness: 0.6 });
  };
  const texts = [700, 600, 500].map((y) => ['It will be $5040 now.', 50, y]);
  const [from, to] = ['It will be $', 'It will be $50'];
  expect(await drawn([...texts, line(703.5, from, to), line(598, from, to), line(503.5, 10, 590)])).toBe(
    'It will be $40 now.\n\nIt will be $5040 now.\n\nIt will be $5040 now.',
  );
});

test("a form's fields show their values", async () => {
  const fill = (page, _, form) => {
    for (const [name, y] of [
      ['tea', 700],
      ['milk', 686],
    ])
      form.createCheckBox(name).addToPage(page, { x: 50, y, width: 9, height: 9 });
    form.getCheckBox('tea').check();
    form.createTextField('end').addToPage(page, { x: 100, y: 596, width: 90, height: 16 });
    form.getTextField('end').setText('31 March');
  };
  expect(await drawn([['Tea', 64, 700], ['Milk', 64, 686], ['Ends on', 50, 600], fill])).toBe(
    '[x] Tea\n[ ] Milk\n\nEnds on 31 March',
  );
});

test('a table keeps its header over pages, whether or not it is printed again, until another begins', async () => {
  const header = ['Plan', 'Seats', 'Price'];
  const text = await drawn(
    rows(82, header, ['Basic', '5', '10'], ['Free', '', '0']),
    rows(760, header, ['Team', '20', '200'], ['Firm', '50', '400']),
    rows(760, ['Max', '99', '900']),
    rows(760, ['Site', 'Desks', 'Rent'], ['Leeds', '8', '70']),
  );
  expect(text.split('\n\n')).toEqual([
    'Plan: Basic; Seats: 5; Price: 10',
    'Plan: Free; Price: 0',
    'Plan: Team; Seats: 20; Price: 200',
    'Plan: Firm; Seats: 50; Price: 400',
    'Plan: Max; Seats: 99; Price: 900',
    'Site: Leeds; Desks: 8; Rent: 70',
  ]);
});

test('columns of prose and numbered items are no table', async () => {
  const column = (x, lines) => lines.map((text, index) => [text, x, 700 - 14 * index]);
  const items = [
    ['1.', 50, 500],
    ['Sign it.', 80, 500],
    ['2.', 50, 486],
    ['Send it.', 80, 486],
  ];
  expect(
    await drawn([...column(50, ['Staff may', 'work from']), ...column(300, ['abroad for', 'ten days.']), ...items]),
  ).toBe('Staff may work from abroad for ten days.\n\n1. Sign it.\n2. Send it.');
});

test('a running header is kept once and page numbers go, but figures that differ stay', async () => {
  const page = (number, body, total) => [
    ['Arda Handbook', 50, 770],
    [body, 50, 700],
    [`Total: ${total}`, 50, 70],
    [`${number}`, 300, 30],
  ];
  expect(await drawn(page(1, 'One.', 310), page(2, 'Two.', 311))).toBe(
    'Arda Handbook\n\nOne.\n\nTotal: 310\n\nTwo.\n\nTotal: 311',
  );
});
