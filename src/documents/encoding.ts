import { isUtf8 } from 'node:buffer';
import { unreadable } from './problems.ts';

const LINE_FEED = 0x0a;
const CARRIAGE_RETURN = 0x0d;
const BYTE_ORDER_MARK = Buffer.from('\uFEFF');

/** How much of a file's beginning tells text from binary data. */
export const SNIFFED_BYTES = 4096;

/** `allowedNulls` is for files that are expected to be text, where an export may have left a few. */
export function isBinary(bytes: Buffer, allowedNulls = 0): boolean {
  const head = bytes.subarray(0, SNIFFED_BYTES);
  if (utf16EncodingOf(head)) return false;
  // Tab to carriage return (9 to 13) are white space, and escape (27) colours logs.
  const controls = head.filter((byte) => byte < 9 || (byte > 13 && byte < 32 && byte !== 27));
  return controls.filter((byte) => byte === 0).length > allowedNulls || controls.length > 2 + head.length / 20;
}

/**
 * Re-encodes a text file as UTF-8 with \n line ends, no nulls and no byte-order mark. The result stays a buffer
 * because a corpus can be longer than the longest string. `declared` is the encoding that the file names, if any.
 */
export function toUtf8(bytes: Buffer, declared?: string): Buffer {
  if (isBinary(bytes, SNIFFED_BYTES / 64)) throw unreadable('the file holds binary data, not text');
  const utf16 = utf16EncodingOf(bytes);
  let utf8 = withoutReturnsAndNulls(utf16 ? Buffer.from(decode(bytes, utf16)) : bytes);
  while (utf8.subarray(0, 3).equals(BYTE_ORDER_MARK)) utf8 = utf8.subarray(3);
  if (isUtf8(utf8)) return utf8;
  return Buffer.from(declared ? decode(utf8, declared) : decodeWestern(utf8));
}

export function decodeText(bytes: Buffer, declared?: string): string {
  return toUtf8(bytes, declared).toString();
}

export function* linesOf(bytes: Buffer): Generator<Buffer> {
  for (let start = 0; start < bytes.length; ) {
    const found = bytes.indexOf(LINE_FEED, start);
    const end = found === -1 ? bytes.length : found;
    yield bytes.subarray(start, end);
    start = end + 1;
  }
}

/** Gives the line of an offset. Offsets must be asked for in rising order. */
export function createLineCounter(text: Buffer | string): (offset: number) => number {
  let line = 1;
  let lineEnd = text.indexOf('\n');
  return (offset) => {
    for (; lineEnd !== -1 && lineEnd < offset; line++) lineEnd = text.indexOf('\n', lineEnd + 1);
    return line;
  };
}

function utf16EncodingOf(bytes: Buffer): 'utf-16le' | 'utf-16be' | undefined {
  const head = bytes.subarray(0, 256);
  if (head.length < 2) return undefined;
  const units = Array.from({ length: head.length >> 1 }, (_, index) => head.readUInt16LE(2 * index));
  if (units.includes(0)) return undefined;
  if (units[0] === 0xfeff) return 'utf-16le';
  if (units[0] === 0xfffe) return 'utf-16be';
  // With no mark, it shows by the zero byte beside each ASCII character.
  const isMostlyAscii = (shift: number): boolean =>
    units.filter((unit) => unit % 2 ** shift === 0 && unit >> shift >= 9 && unit >> shift < 127).length >
    units.length * 0.7;
  if (isMostlyAscii(0)) return 'utf-16le';
  return isMostlyAscii(8) ? 'utf-16be' : undefined;
}

function decode(bytes: Buffer, encoding: string): string {
  // Unless it is streaming, Node 20 decodes Windows-1252 as Latin-1, which loses € and curly quotes.
  const decoder = new TextDecoder(encoding);
  return decoder.decode(bytes, { stream: true }) + decoder.decode();
}

/** Decides line by line, since a UTF-8 file that an old editor added to holds both encodings. */
function decodeWestern(bytes: Buffer): string {
  const lines = Array.from(linesOf(bytes), (line) => ({ line, isLegacy: !isUtf8(line) }));
  const legacy = Buffer.concat(lines.filter(({ isLegacy }) => isLegacy).map(({ line }) => line));
  // Western text has an accent here and there. In Cyrillic, Greek or East Asian encodings, high bytes come in runs.
  const high = legacy.filter((byte) => byte > 127).length;
  const inRuns = (legacy.toString('latin1').match(/[\x80-\xff]{4,}/g) ?? []).join('').length;
  if (inRuns > high / 2 && legacy.length > bytes.length / 10) {
    throw unreadable('the text is not UTF-8, UTF-16 or Windows-1252; save it as UTF-8');
  }
  const text = lines.map(({ line, isLegacy }) => (isLegacy ? decode(line, 'windows-1252') : line.toString()));
  return text.join('\n') + (bytes.at(-1) === LINE_FEED ? '\n' : '');
}

function withoutReturnsAndNulls(bytes: Buffer): Buffer {
  if (!bytes.includes(CARRIAGE_RETURN) && !bytes.includes(0)) return bytes;
  const unified = Buffer.allocUnsafe(bytes.length);
  let length = 0;
  for (let index = 0; index < bytes.length; index++) {
    const byte = bytes[index]!;
    if (byte === 0 || (byte === LINE_FEED && bytes[index - 1] === CARRIAGE_RETURN)) continue;
    unified[length++] = byte === CARRIAGE_RETURN ? LINE_FEED : byte;
  }
  return unified.subarray(0, length);
}
