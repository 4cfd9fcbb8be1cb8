import iconv from 'iconv-lite';
import { chardet } from 'jschardet';
import { unreadable } from './problems.ts';

const LINE_FEED = 0x0a;
const CARRIAGE_RETURN = 0x0d;
/** Each further one makes short files harder to tell. */
const ENCODINGS = ['utf-8', 'utf-16', 'utf-16-le', 'utf-16-be', 'cp1252', 'cp1251', 'cp932', 'gb18030'];
/** Windows-1250 differs from Windows-1252 in a few letters, and would turn "£5" into "Ł5" unless it had to win clearly. */
const CENTRAL_EUROPEAN_MARGIN = 1.3;
const PART_BYTES = 2 ** 24;

/** How much of a file's beginning tells text from binary data. */
export const SNIFFED_BYTES = 4096;

/** `allowedNulls` is for files that are expected to be text, where an export may have left a few. */
export function isBinary(bytes: Buffer, allowedNulls = 0): boolean {
  const start = bytes.subarray(0, SNIFFED_BYTES);
  const head = [...decoderFor(start).write(start)];
  // Tab to carriage return are white space, and escape colours logs.
  const controls = head.filter((character) => character < ' ' && !'\t\n\v\f\r\x1b'.includes(character));
  return controls.filter((one) => one === '\0').length > allowedNulls || controls.length > 2 + head.length / 20;
}

/**
 * Re-encodes a text file as UTF-8 with \n line ends, no nulls and no byte-order mark. It goes in parts, into a buffer,
 * because a corpus can be longer than the longest string. `declared` is the encoding that the file names, if any.
 */
export function toUtf8(bytes: Buffer, declared?: string): Buffer {
  if (isBinary(bytes, SNIFFED_BYTES / 64)) throw unreadable('the file holds binary data, not text');
  const decoder = decoderFor(bytes, declared);
  const parts: Buffer[] = [];
  for (let start = 0; start < bytes.length; start += PART_BYTES)
    parts.push(Buffer.from(decoder.write(bytes.subarray(start, start + PART_BYTES))));
  return withoutReturnsAndNulls(Buffer.concat([...parts, Buffer.from(decoder.end() ?? '')]));
}

/** The detector reads every byte, since the first accent may come late. It names none for a text that opens "BMW". */
function decoderFor(bytes: Buffer, declared = 'utf-8'): ReturnType<typeof iconv.getDecoder> {
  const options = {
    includeEncodings: [...ENCODINGS, 'cp1250', declared],
    maxBytes: bytes.length + 1,
    ignoreThreshold: true,
  };
  const [best, second] = chardet.detectAll(bytes, options);
  const isInDoubt =
    best?.encoding === 'Windows-1250' &&
    !declared.endsWith('1250') &&
    second &&
    best.confidence < second.confidence * CENTRAL_EUROPEAN_MARGIN;
  return iconv.getDecoder((isInDoubt ? second : best)?.encoding ?? 'utf-8');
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
