// The marks that open a line of Markdown or plain text. The first four are parts for other patterns.
export const ITEM = String.raw`(?:[-*+•]|\d{1,3}[.)])`;
export const HEADING = '#{1,6}';
export const FENCE = '(?:```|~~~)';
/** That of an item, a quotation or a heading. */
export const ANY_MARKER = `(?:${ITEM}|>|${HEADING})`;

export const LIST_MARKER = new RegExp(String.raw`^\s*${ITEM}\s+`);
export const FENCE_LINES = new RegExp(`^${FENCE}.*`, 'gm');
