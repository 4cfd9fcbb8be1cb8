import { expect, test } from 'vitest';
import { decodeText } from './encoding.ts';

const TEXT = 'The café’s lunch\nis €5.\n';
const WINDOWS_1252 = Buffer.from('The caf\xe9\x92s lunch\nis \x805.\n', 'latin1');

test.each([
  ['UTF-8 with a mark', Buffer.from(`\uFEFF${TEXT}`)],
  ['UTF-16', Buffer.from(`\uFEFF${TEXT}`, 'utf16le')],
  ['UTF-16 with no mark', Buffer.from(TEXT, 'utf16le')],
  ['big-endian UTF-16', Buffer.from(`\uFEFF${TEXT}`, 'utf16le').swap16()],
  ['big-endian UTF-16 with no mark', Buffer.from(TEXT, 'utf16le').swap16()],
  ['Windows-1252', WINDOWS_1252],
  ['UTF-8 with a line of Windows-1252', Buffer.concat([Buffer.from('The café’s lunch\n'), WINDOWS_1252.subarray(17)])],
  ['CRLF', Buffer.from(TEXT.replaceAll('\n', '\r\n'))],
  ['CR', Buffer.from(TEXT.replaceAll('\n', '\r'))],
  ['a stray null', Buffer.from(TEXT.replace('lunch', 'lunch\0'))],
])('reads %s', (_, bytes) => {
  expect(decodeText(bytes)).toBe(TEXT);
});

test('refuses what it would garble', () => {
  const windows1251 = Buffer.from('cff0e8e2e5f22c20eae0ea20e4e5ebe03f', 'hex');
  expect(() => decodeText(windows1251)).toThrow('save it as UTF-8');
  expect(() => decodeText(Buffer.from('89504e470d0a1a0a0000000d49484452', 'hex'))).toThrow('binary');
});
