import { PDFDocument } from '@cantoo/pdf-lib';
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
