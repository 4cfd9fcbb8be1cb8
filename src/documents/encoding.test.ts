import iconv from 'iconv-lite';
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
  ['CRLF', Buffer.from(TEXT.replaceAll('\n', '\r\n'))],
  ['CR', Buffer.from(TEXT.replaceAll('\n', '\r'))],
])('reads %s', (_, bytes) => {
  expect(decodeText(bytes)).toBe(TEXT);
});

test.each([
  ['cp1252', 'id,price\n1,£5\n'],
  ['cp1252', 'name,city\nMuñoz,Madrid\n'],
  ['cp1252', 'Staff can ask Hélène or Iñaki for a form at any time.'],
  ['cp1250', 'Opłata wynosi 30 złotych'],
  [
    'cp1250',
    'Pracownikowi przysługuje urlop w wymiarze dwudziestu dni. Wniosek należy złożyć u kierownika.\n'.repeat(30),
  ],
  ['cp1250', 'Poplatek činí 30 korun měsíčně.'],
  ['cp1251', 'Привет, как дела?'],
  ['cp932', '年次休暇は28日です。'],
  ['gb18030', '员工每年有28天年假。'],
  ['utf-8', 'BMW has a café.'],
  ['utf-8', ''],
])('reads %s: %j', (encoding, text) => {
  expect(decodeText(iconv.encode(text, encoding))).toBe(text);
});

test.each(['utf-8', 'cp1252'])('reads %s whose first accent comes late', (encoding) => {
  const text = 'Plain words.\n'.repeat(20_000) + TEXT;
  expect(decodeText(iconv.encode(text, encoding)).slice(-TEXT.length)).toBe(TEXT);
});

test('drops a stray null', () => {
  expect(decodeText(Buffer.from(`${TEXT.repeat(9)}\0${TEXT}`))).toBe(TEXT.repeat(10));
});

// Limits of the detector, which the manual states.
test.fails.each([
  ['UTF-8 with a line of Windows-1252', Buffer.concat([Buffer.from('The café’s lunch\n'), WINDOWS_1252.subarray(17)])],
  ['a few words with a null', Buffer.from(TEXT.replace('lunch', 'lunch\0'))],
])('misreads %s', (_, bytes) => {
  expect(decodeText(bytes)).toBe(TEXT);
});

test('refuses binary data', () => {
  expect(() => decodeText(Buffer.from('89504e470d0a1a0a0000000d49484452', 'hex'))).toThrow('binary');
});
