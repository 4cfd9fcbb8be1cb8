/** Where a JSON value lies, in bytes. For a member of an object, it starts at the key. */
export interface Outline {
  readonly start: number;
  end: number;
  key?: string;
  opener?: '[' | '{';
  isClosed?: boolean;
  readonly children: Outline[];
}

/** Rows lie at most this deep: in a list, in an object. */
const OUTLINED_DEPTH = 2;

/**
 * Finds the outer values of a JSON file without parsing them. `JSON.parse` would give no lines to cite, lose every
 * row to one bad one, and fail on a file longer than the longest string.
 */
export function outlineJson(bytes: Buffer): Outline[] {
  const values: Outline[] = [];
  /** The value being read at each depth. */
  const open: (Outline | undefined)[] = [];
  let depth = 0;

  for (let start = 0, end = 0; start < bytes.length; start = end) {
    end = endOfToken(bytes, start);
    const character = String.fromCharCode(bytes[start]!);
    if (character <= ' ' || (character === '/' && end > start + 1)) continue;

    if ((character === ']' || character === '}') && depth > 0) {
      open[depth--] = undefined;
      if (open[depth]) open[depth]!.isClosed = true;
    } else if (character === ',') {
      open[depth] = undefined;
    } else if (depth <= OUTLINED_DEPTH) {
      // Outermost values need no comma between them.
      if (!open[depth] || (depth === 0 && (open[0]!.isClosed || character === '{' || character === '['))) {
        open[depth] = { start, end, children: [] };
        (depth === 0 ? values : open[depth - 1]!.children).push(open[depth]!);
        if (depth === 1 && open[0]!.opener === '{') open[1]!.key = bytes.toString('utf8', start + 1, end - 1);
      }
      if (character === '[' || character === '{') open[depth]!.opener = character;
    }
    for (let level = Math.min(depth, OUTLINED_DEPTH); level >= 0; level--) if (open[level]) open[level]!.end = end;
    if (character === '[' || character === '{') depth++;
  }
  return values;
}

const [QUOTE, APOSTROPHE, BACKSLASH, SLASH, STAR, LINE_FEED] = Buffer.from('"\'\\/*\n');

/** A string or a comment is one token; any other byte is its own. */
function endOfToken(bytes: Buffer, start: number): number {
  const first = bytes[start];
  if (first === QUOTE || first === APOSTROPHE) {
    let index = start + 1;
    // A string can't hold a line end, so a missing quote spoils only its own line.
    while (index < bytes.length && bytes[index] !== first && bytes[index] !== LINE_FEED) {
      index += bytes[index] === BACKSLASH ? 2 : 1;
    }
    return Math.min(index + 1, bytes.length);
  }
  if (first !== SLASH || (bytes[start + 1] !== SLASH && bytes[start + 1] !== STAR)) return start + 1;
  const closer = bytes[start + 1] === STAR ? '*/' : '\n';
  const found = bytes.indexOf(closer, start + 2);
  return found === -1 ? bytes.length : found + closer.length;
}
