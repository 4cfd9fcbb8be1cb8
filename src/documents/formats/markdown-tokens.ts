// Finds the markup of documentation sites outside code. An MDX parser would refuse most Markdown, and the dialects of
// Docusaurus, MkDocs, Hugo and GitBook have no parser in common.

export interface Token {
  readonly start: number;
  readonly end: number;
  /** What a reader sees in its place, for anything but a tag. */
  readonly shown?: string;
  readonly tag?: Tag;
}

export interface Tag {
  readonly name: string;
  readonly attributes: Readonly<Record<string, string>>;
  /** It has no closing tag, and needs none. One that lacks it is text, such as <YOUR_KEY> or List<String>. */
  readonly isEmpty: boolean;
  /** Written {% so %} or {{< so >}}. */
  readonly isTemplate: boolean;
  closer?: Token;
}

const BRACES = String.raw`\{(?:[^{}]|\{(?:[^{}]|\{[^{}]{0,2000}\}){0,2000}\}){0,4000}\}`;
const ATTRIBUTE = String.raw`([\w:@.#-]{1,100})(?:=(?:"([^"]{0,2000})"|'([^']{0,2000})'|(${BRACES}|[^\s"'{<>]{1,500}?(?=\s|/?>|$))))?`;
const SYNTAX = new RegExp(
  [
    String.raw`^[ \t>]{0,40}(?:[-*+] |\d{1,3}[.)] )?(?<fence>\`{3,}(?=[^\`\n]*$)|~{3,})`,
    '^(?<module>import|export) .*',
    String.raw`^[ \t]{0,40}(?::{3,}[ \t]?\{?[\w-]*\}?|(?:!!!|\?\?\?\+?) [\w-]+|===(?= "))(?<directive>.*)`,
    String.raw`^\[(?:\/\/|comment)\]: (?:#|<>).*`,
    String.raw`(?<code>\\.|\`+|<pre\b)`,
    String.raw`(?<comment><!--|\{ ?\/\*)`,
    String.raw`(?<!~)~~(?=[^\s~])(?:[^~\n]|\n(?!\n)|~(?!~)){1,2000}(?<=\S)~~(?!~)`,
    String.raw`<(?<slash>\/?)(?<name>[A-Za-z][\w.-]{0,60})(?<attributes>(?:\s{1,200}(?:${ATTRIBUTE}|${BRACES})){0,50})\s{0,200}(?<empty>\/?)>`,
    String.raw`(?:\{%-?|\{\{[<%]) ?(?<ends>\/|end)?(?<template>[\w-]{1,60})(?<settings>[^{}]{0,1000}?)(?<single>\/?) ?(?:[>%]\}\}|-?%\})`,
    String.raw` \{#[\w-]{1,200}\}(?=[ \t]*$)`,
    String.raw`(?<space>\{["'] ["']\})`,
  ].join('|'),
  'gm',
);
const IMPORT = /^import (?:[\w*{}\s,$]{1,1000} from )?["'][^"'\n]+["'];?[ \t]*$/my;
const EXPORT = /^export (?:(?:const|let|var) \w+ ?[=:]|(?:async )?function |default |[{*])/;
const VOID = ['br', 'hr', 'img', 'input'];

export function tokensOf(text: string, isMdx: boolean): Token[] {
  const tokens: Token[] = [];
  const open = new Map<string, Tag[]>();
  const find = createFinder(text);
  const isIndentedCode = isMdx ? () => false : indentedCodeIn(text);
  const syntax = new RegExp(SYNTAX);
  for (let match = syntax.exec(text); match; match = syntax.exec(text)) {
    const { fence, module, directive, code, comment, name, template, space, ...parts } = match.groups!;
    const [start, end] = [match.index, syntax.lastIndex];
    const add = (until: number, fields: Partial<Token> = {}): Token => {
      syntax.lastIndex = until;
      tokens.push({ start, end: until, ...fields });
      return tokens.at(-1)!;
    };
    if (fence) syntax.lastIndex = endOfFence(text, fence, end);
    else if (isIndentedCode(start)) continue;
    else if (code) syntax.lastIndex = endOfCode(code, end, find);
    else if (module) {
      const until = endOfModule(text, start, isMdx);
      if (until) add(until);
      else syntax.lastIndex = start + module.length;
    } else if (comment) {
      const closing = comment === '<!--' ? '-->' : '*/';
      const until = find(closing, end);
      if (until >= 0)
        add(
          until +
            closing.length +
            (closing === '*/' ? (/^ ?\}/.exec(text.slice(until + 2, until + 4))?.[0].length ?? 0) : 0),
        );
    } else if (name || template) {
      const key = (name ?? template)!;
      const tag = {
        name: key,
        attributes: attributesOf(parts.attributes ?? parts.settings ?? ''),
        isEmpty: Boolean(parts.empty || parts.single) || VOID.includes(key),
        isTemplate: !name,
      };
      const token = add(end, { tag });
      if (parts.slash || parts.ends) {
        const opener = open.get(key)?.pop();
        if (opener) opener.closer = token;
      } else if (!tag.isEmpty && !open.get(key)?.push(tag)) open.set(key, [tag]);
    } else add(end, { shown: directive === undefined ? space && ' ' : directiveTitle(directive) });
  }
  return tokens;
}

/** `indexOf` for rising offsets, which doesn't search the same text twice. */
function createFinder(text: string): (wanted: string, from: number) => number {
  const found = new Map<string, number>();
  return (wanted, from) => {
    const last = found.get(wanted);
    if (last === undefined || (last >= 0 && last < from)) found.set(wanted, text.indexOf(wanted, from));
    return found.get(wanted)!;
  };
}

function endOfFence(text: string, fence: string, from: number): number {
  const closing = /\n[ \t>]*(`{3,}|~{3,})[ \t]*$/gm;
  closing.lastIndex = from;
  for (let match = closing.exec(text); match; match = closing.exec(text))
    if (match[1]!.startsWith(fence)) return closing.lastIndex;
  return text.length;
}

function endOfCode(opening: string, from: number, find: (wanted: string, from: number) => number): number {
  if (opening.startsWith('\\')) return from;
  const closing = opening === '<pre' ? '</pre>' : opening;
  const [at, blankLine] = [find(closing, from), find('\n\n', from)];
  return at >= 0 && (closing === '</pre>' || blankLine < 0 || at < blankLine) ? at + closing.length : from;
}

/** Undefined for prose that begins with "import" or "export". */
function endOfModule(text: string, start: number, isMdx: boolean): number | undefined {
  IMPORT.lastIndex = start;
  if (IMPORT.test(text)) return IMPORT.lastIndex;
  if (!isMdx || !EXPORT.test(text.slice(start, start + 200))) return undefined;
  // A blank line ends it, unless the code goes on indented or closes its brackets.
  const ending = /\n\n(?![\s)}\]])|$/g;
  ending.lastIndex = start;
  return ending.exec(text)!.index;
}

/** Gives the function that tells, for rising offsets, whether they are in code that is marked only by its indent. */
function indentedCodeIn(text: string): (offset: number) => boolean {
  let [lineStart, isCode, isBlank, isInContainer] = [0, false, true, false];
  return (offset) => {
    while (lineStart <= offset) {
      const lineEnd = text.indexOf('\n', lineStart) + 1 || text.length + 1;
      const line = text.slice(lineStart, lineEnd);
      const isIndented = /^(?: {4}|\t)/.test(line);
      if (line.trim()) isCode = isIndented && !isInContainer && (isBlank || isCode);
      if (/^\S/.test(line)) isInContainer = /^(?:[-*+] |\d+[.)] |!!!|\?\?\?|===|:::|<|\{)/.test(line);
      [isBlank, lineStart] = [!line.trim(), lineEnd];
    }
    return isCode;
  };
}

function attributesOf(source: string): Record<string, string> {
  const pairs = Array.from(source.matchAll(new RegExp(ATTRIBUTE, 'g')), ([, key, double, single, other = '']) => {
    // Of an expression, only a plain string or figure can be known.
    const value = other.startsWith('{')
      ? (/^\{\s*(?:(["'`])(.*)\1|([\d.]+|true|false))\s*\}$/s.exec(other)?.slice(2).join('') ?? '')
      : other;
    const isHiding = key === 'style' && /display: ?["']none/.test(other);
    return [key!, isHiding ? 'display:none' : (double ?? single ?? value)];
  });
  return Object.fromEntries(pairs.filter(([key, value]) => !(value === 'false' && key !== 'default')));
}

/** From what follows the kind in `:::tip Title`, `:::tip[Title]{.big}`, `:::tip{title="Title"}` or `!!! tip "Title"`. */
function directiveTitle(rest: string): string {
  const line = rest.trim().slice(0, 2000);
  const title =
    /^\[(.*)\](?:\{.*)?$/.exec(line)?.[1] ??
    /^(?:\{.*?title=)?"(.*?)"/.exec(line)?.[1] ??
    (line.startsWith('{') ? '' : line);
  return title && leadIn(title);
}

/** A title, as it stands before its text. */
export function leadIn(title: string): string {
  return /[.:!?]$/.test(title) ? title : `${title}:`;
}
