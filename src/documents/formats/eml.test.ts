import { expect, test } from 'vitest';
import { read } from '../fixtures.ts';

const HEAD =
  'From: =?utf-8?q?Zo=C3=AB?= <zoe@example.com>\nSubject: =?utf-8?b?Q2Fmw6k=?=\nDate: Mon, 9 Mar 2026 23:30:00 -0500\n';
const TOP = '# Café\n\nFrom: Zoë (zoe@example.com); Date: Mon, 9 Mar 2026 23:30:00 -0500\n\n';
const PLAIN = `${HEAD}Content-Type: text/plain; charset=utf-8\n\nIt costs £40.\n`;

test.each([
  ['plain text', PLAIN],
  ['CRLF and a byte-order mark', `\uFEFF${PLAIN.replaceAll('\n', '\r\n')}`],
  ['CR alone', PLAIN.replaceAll('\n', '\r')],
  ['Latin-1', Buffer.from(PLAIN.replace('charset=utf-8', 'charset=iso-8859-1'), 'latin1')],
  [
    'base64',
    `${HEAD}Content-Type: text/plain; charset=utf-8\nContent-Transfer-Encoding: base64\n\n${Buffer.from('It costs £40.').toString('base64')}`,
  ],
  [
    'HTML beside text',
    `${HEAD}Content-Type: multipart/alternative; boundary=b\n\n--b\n\nIt costs 5040.\n--b\nContent-Type: text/html\n\nIt costs &pound;<s>50</s>40.\n--b--`,
  ],
])('reads a message in %s', async (_, content) => {
  expect((await read('a.eml', content)).documents).toMatchObject([
    { title: 'Café', text: `${TOP}It costs £40.`, metadata: { from: 'zoe@example.com' } },
  ]);
});

test('an attachment leaves its name', async () => {
  const parts =
    '--b\n\nSee this.\n--b\nContent-Type: application/pdf\nContent-Disposition: attachment; filename=fees.pdf\n\n%PDF\n--b--';
  expect((await read('a.eml', `${HEAD}Content-Type: multipart/mixed; boundary=b\n\n${parts}`)).documents).toMatchObject(
    [{ text: `${TOP}See this.\n\n[attachment: fees.pdf]` }],
  );
});

test.each([
  ['Just a note.', 'not an e-mail message'],
  [`${HEAD}Content-Type: application/pkcs7-mime\n\nAAAA`, 'encrypted'],
])('names why %j is left out', async (content, cause) => {
  expect((await read('a.eml', content)).problems).toMatchObject([{ message: expect.stringContaining(cause) }]);
});
