const OPENING = /^\s*```\w*[ \t]*(?=\n)/;
const SEARCHED_BYTES = 64;

/** Rows copied from a chat come inside a code fence. This removes it and keeps the line numbers. */
export function withoutFence(bytes: Buffer): Buffer {
  const opening = OPENING.exec(bytes.toString('latin1', 0, SEARCHED_BYTES))?.[0];
  if (!opening) return bytes;
  const closing = bytes.lastIndexOf('\n```');
  const isClosed = closing !== -1 && bytes.length - closing < SEARCHED_BYTES;
  const blankLines = Buffer.from(opening.replace(/[^\n]/g, ''));
  return Buffer.concat([blankLines, bytes.subarray(opening.length, isClosed ? closing : undefined)]);
}
