import type { Json } from '../../core/document.ts';
import { messageOf } from '../../core/errors.ts';
import { invalid } from '../problems.ts';

// Closing quotes and comment ends are optional, so that an unclosed one costs one pass and then fails as JSON.
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"?|'[^'\\]*(?:\\.[^'\\]*)*'?|\/\/[^\n]*|\/\*.*?(?:\*\/|$)|[\w.+-]+|\S/gs;
const NUMBER = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;
const LONG_INTEGER = /[:,[]\s*-?\d{16,}\s*[,\]}]/;
const WORDS = new Map([
  ['True', 'true'],
  ['False', 'false'],
  ['None', 'null'],
  ['NaN', 'null'],
  ['nan', 'null'],
  ['Infinity', 'null'],
  ['-Infinity', 'null'],
]);
const ESCAPES: Readonly<Record<string, string>> = { n: '\n', r: '\r', t: '\t', b: '\b', f: '\f' };

/**
 * Parses JSON, also with comments, trailing commas or Python's spellings. An integer too long for a double becomes
 * a string, since it is nearly always an id, which rounding would silently change.
 */
export function parseJson(text: string): Json {
  try {
    const value: Json = JSON.parse(text);
    return LONG_INTEGER.test(text) ? JSON.parse(tokensOf(text).join(' ')) : value;
  } catch (error) {
    const value = tryParse(tokensOf(text));
    if (value === undefined) throw invalid(`not valid JSON (${messageOf(error).replace(/\s+/g, ' ')})`);
    return value;
  }
}

/** Parses a list as JSON, Python or NumPy prints it. Gives undefined for anything else. */
export function parseList(text: string): Json[] | undefined {
  if (!/^\s*\[/.test(text)) return undefined;
  const tokens = withoutNumpyTypes(tokensOf(text));
  // NumPy puts no commas between items.
  const separated = tokens.flatMap((token, index) =>
    index > 0 && !'[{,:'.includes(tokens[index - 1]!) && !']},:'.includes(token) ? [',', token] : [token],
  );
  const value = tryParse(separated);
  return Array.isArray(value) ? value : undefined;
}

function tryParse(tokens: readonly string[]): Json | undefined {
  try {
    return JSON.parse(tokens.join(' '));
  } catch {
    return undefined;
  }
}

function tokensOf(text: string): string[] {
  const tokens = (text.match(TOKEN) ?? []).filter((token) => !/^\/[/*]/.test(token));
  const isTrailingComma = (token: string, index: number): boolean =>
    token === ',' && /^[\]}]?$/.test(tokens[index + 1] ?? '');
  return tokens.filter((token, index) => !isTrailingComma(token, index)).map(toJsonToken);
}

function toJsonToken(token: string): string {
  if (/^["']/.test(token) && token.length > 1 && token.at(-1) === token[0]) {
    return JSON.stringify(resolveEscapes(token.slice(1, -1)));
  }
  if (/^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token))) return `"${token}"`;
  return NUMBER.test(token) ? String(Number(token)) : (WORDS.get(token) ?? token);
}

function resolveEscapes(text: string): string {
  return text.replace(/\\(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}|.)/gs, (whole, code) => {
    if (code.length > 1) return String.fromCodePoint(Number.parseInt(code.slice(1), 16));
    return ESCAPES[code] ?? ('\\/"\''.includes(code) ? code : whole);
  });
}

/** NumPy 2 prints a number in a list as np.float64(0.5). */
function withoutNumpyTypes(tokens: readonly string[]): string[] {
  const isType = (index: number): boolean => tokens[index]?.startsWith('np.') ?? false;
  return tokens.filter((_, index) => !isType(index) && !isType(index - 1) && !isType(index - 3));
}
