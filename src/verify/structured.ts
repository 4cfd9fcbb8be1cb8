// Entailers are trained on prose, so JSON and tables are put into sentences, each pointing back at its value.
import { type Node, parseTree, visit } from 'jsonc-parser';
import type { Span } from '../core/document.ts';
import { shift } from '../text/blocks.ts';
import { splitSentences } from '../text/sentences.ts';
import { type Cell, cellsOf, isRule, shortName } from '../text/tables.ts';
import { withTicksRead } from '../text/ticks.ts';
import { unitNamed } from '../text/units.ts';

export interface Fact extends Span {
  readonly text: string;
  /** The name of its row or object, or the lead-in of its list. */
  readonly about?: string;
}

export const NO_VALUE = 'There is no information about';

const MAX_DEPTH = 64;
const MAX_SIBLINGS = 50;
const TIMESTAMP = /^(\d{4})-(0[1-9]|1[0-2])-([0-3]\d)(?:[T ](\d\d:\d\d)[\d:.]{0,13}(Z|[+-][\d:]{2,5})?)?$/;
const MONTH = new Intl.DateTimeFormat('en', { month: 'long', timeZone: 'UTC' });
const DIALECT = { allowTrailingComma: true };
const STOPPED = Symbol('stopped');
const NAME_KEY = /^(?:name|title|label|full.?name|\w+[_ ]name|product|plan|item|sku|id)$/i;

/** "OutdoorSeating" and "outdoor_seating" become "outdoor seating". */
function spaced(key: string): string {
  return shortName(key)
    .replace(/(?<=\p{Ll}{3})(?=\p{Lu})|(?<=\p{Ll}{2})(?=\p{Lu}\p{Ll}{2})|_+/gu, ' ')
    .trim()
    .toLowerCase();
}

function sentence(owner: string, property: string, value: string | boolean | null): string {
  const subject = owner || 'it';
  if (value === null || value === '') return `${NO_VALUE} ${property}${owner && ` for ${owner}`}.`;
  if (typeof value === 'boolean' || /^(?:yes|no|true|false)$/i.test(value)) {
    const holds = /^(?:yes|true)$/i.test(String(value));
    const isAdjective = /^in |(?:ed|able|ive)$/.test(property);
    const [, verb = isAdjective ? 'is' : 'has', rest = property] = /^(is|has|can) (.+)/.exec(property) ?? [];
    const denial = verb === 'has' ? 'does not have' : `${verb} not`;
    return `${subject} ${holds ? verb : denial} ${rest}.`;
  }
  return property ? `The ${property}${owner && ` of ${owner}`} is ${value}.` : `${value}.`;
}

/** The facts of a JSON object or array, or undefined when the text is something else. */
export function jsonFacts(text: string): Fact[] | undefined {
  if (!/^\s*(?:\{\s*"|\[\s*[{"[])/.test(text) || !isShallowJson(text)) return undefined;
  const root = parseTree(text, [], DIALECT);
  return root && factsOf(text, root, '', []);
}

/** The parser recurses, also while it skips errors, so it is stopped at the first of those or too great a depth. */
function isShallowJson(text: string): boolean {
  let depth = 0;
  const stop = (): never => {
    throw STOPPED;
  };
  const enter = (): void => {
    if (++depth > MAX_DEPTH) stop();
  };
  const leave = (): number => depth--;
  try {
    visit(
      text,
      { onObjectBegin: enter, onArrayBegin: enter, onObjectEnd: leave, onArrayEnd: leave, onError: stop },
      DIALECT,
    );
    return true;
  } catch (error) {
    if (error === STOPPED) return false;
    throw error;
  }
}

function factsOf(text: string, node: Node, owner: string, path: readonly string[]): Fact[] {
  const { offset: start } = node.parent?.type === 'property' ? node.parent : node;
  const span = { start, end: node.offset + node.length };
  const children = node.children ?? [];
  // The nearest two keys say what a value is; "attributes" and "data" above them add nothing.
  const property = path
    .slice(-2)
    .filter((key, i, keys) => i === keys.length - 1 || !/^(?:attributes|data|properties|fields|results?)$/.test(key))
    .join(' ');

  if (node.type === 'object') {
    const name = children.find(
      ({ children: [key, value] = [] }) => NAME_KEY.test(key?.value) && value && !value.children && value.length < 80,
    );
    const named = name?.children?.[1]?.value;
    return children.flatMap(({ children: [key, value] = [] }) =>
      named == null || value === name?.children?.[1]
        ? factsOf(text, value!, owner, [...path, spaced(key!.value)])
        : factsOf(text, value!, typeof named === 'number' ? `${property} ${named}`.trim() : String(named), [
            spaced(key!.value),
          ]).map((fact) => ({ about: String(named), ...fact })),
    );
  }
  if (node.type === 'array') {
    if (node.length < 300 && children.every((child) => !child.children)) {
      return [{ ...span, text: sentence(owner, property, children.map((child) => child.value).join(', ') || 'none') }];
    }
    return children.flatMap((child, index) =>
      child.type === 'object'
        ? factsOf(text, child, `${path.at(-1) ?? 'item'} ${index + 1}`, [])
        : factsOf(text, child, owner, path),
    );
  }
  if (node.type === 'string' && node.length > 80 && /[.!?] /.test(node.value)) return proseIn(text, node, property);
  if (node.type !== 'number') return [{ ...span, text: sentence(owner, property, inPlainWords(node.value)) }];
  return [{ ...span, text: sentence(owner, ...measured(property, text.slice(node.offset, span.end), node)) }];
}

/** "in_transit" and "2026-03-09T14:00:00Z" as a person would say them. */
function inPlainWords(value: string | boolean | null): string | boolean | null {
  if (typeof value !== 'string') return value;
  if (/^[a-z]+(?:_[a-z]+)+$|^[A-Z]+(?:_[A-Z]+)+$/.test(value)) return value.replaceAll('_', ' ').toLowerCase();
  const [, year, month, day, time, zone] = TIMESTAMP.exec(value) ?? [];
  if (!day) return value;
  const date = `${MONTH.format(Date.UTC(2000, Number(month) - 1))} ${Number(day)}, ${year}`;
  return time ? `${date} at ${time}${zone === 'Z' ? ' UTC' : ''}` : date;
}

/** The unit that ends a key goes with its number: `"wind_kph": 18`, and `"amount_cents": 2499` in its object's currency. */
function measured(property: string, digits: string, node: Node): [property: string, value: string] {
  const [, name, suffix = ''] = /^(.+?)(?: in)? (\S+)$/.exec(property) ?? [];
  const unit = /^temp/.test(property) && /^[cf]$/.test(suffix) ? `°${suffix.toUpperCase()}` : suffix;
  // "price_per_day" and "retries_min" hold no duration.
  if (!name || !unitNamed(unit) || /(?:^| )(?:per|of)$/.test(name) || /^(?:min|day|week|month|year|hour)$/.test(unit))
    return [property, digits];
  const siblings = unit === 'cents' ? node.parent?.parent?.children?.slice(0, MAX_SIBLINGS) : undefined;
  const currency = siblings?.find(({ children }) => /^currency/i.test(children?.[0]?.value))?.children?.[1]?.value;
  const isCode = typeof currency === 'string' && /^[a-z]{3}$/i.test(currency);
  return [name, isCode ? `${(node.value / 100).toFixed(2)} ${currency.toUpperCase()}` : `${digits} ${unit}`];
}

/** A long string is prose already. Escapes are replaced by text of the same length first, to keep the offsets. */
function proseIn(text: string, node: Node, property: string): Fact[] {
  const raw = text.slice(node.offset + 1, node.offset + node.length - 1);
  const visible = raw.replace(/\\[\\nr]/g, (mark) => (mark === '\\\\' ? mark : ' \n'));
  return splitSentences(visible).map((span, index) => ({
    ...shift(span, node.offset + 1),
    text: (index === 0 && property ? `${property}: ` : '') + JSON.parse(`"${raw.slice(span.start, span.end)}"`),
  }));
}

/** The facts of a table whose first line names its columns and whose first column names its rows. */
export function tableFacts(text: string): Fact[] | undefined {
  const lines = Array.from(text.matchAll(/[^\r\n]+/g), ({ 0: line, index }) => ({
    line: line.trimEnd(),
    index,
  })).filter(({ line }) => !isRule(line));
  for (const delimiter of lines.length > 1 ? '|\t,;' : '') {
    const columns = cellsOf(lines[0]!.line, delimiter);
    if (columns.length < 2 || columns.some(({ text }) => text.length > 40 || /[.!?]$|: /.test(text))) continue;
    // Prose has a space after its commas.
    if (',;'.includes(delimiter) && lines[0]!.line.includes(`${delimiter} `)) continue;
    const rows = lines.slice(1).map(({ line, index }) => ({ index, cells: cellsOf(line, delimiter) }));
    if (rows.some(({ cells }) => cells.length !== columns.length)) continue;
    return rows.flatMap(({ index, cells }) =>
      rowFacts(columns, cells).map((fact) => ({ ...fact, ...shift(fact, index) })),
    );
  }
  return undefined;
}

export function rowFacts(columns: readonly Cell[], [first, ...rest]: readonly Cell[]): Fact[] {
  const nameOf = (column: number): string => shortName(columns[column]?.text ?? '').toLowerCase();
  const about = shortName(first?.text ?? '');
  return rest.map(({ text, end }, column) => ({
    start: first!.start,
    end,
    about,
    text: sentence(`${nameOf(0)} ${about}`.trim(), nameOf(column + 1), withTicksRead(text)),
  }));
}
