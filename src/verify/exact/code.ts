// Code is compared token by token: `--skip-cache` is not `--no-cache`, however alike they read.
import type { Span } from '../../core/document.ts';
import { FENCE_LINES } from '../../text/markers.ts';
import type { Fault } from '../fault.ts';

interface Token extends Span {
  readonly text: string;
}

const TOKEN = /(?<![\w-])--?[A-Za-z][\w-]*|[A-Za-z_]\w*(?:-\w+)*|\d+(?:\.\d+)*|[<>!=]=/g;
/** In prose, only what can't be a word: a long flag, or a variable in capitals. */
const IN_PROSE = /`([^`]+)`|<code>([^<]+)<\/code>|(?<![\w/-])(--[a-z][\w-]+|[A-Z]{2,}(?:_[A-Z\d]+)+)\b/dg;
const COMMENT = /(?<=^|\s)(?:#|\/\/) .*/gm;
/** What an example makes up for itself: a blank to fill, an id in a path, a file's name, a sentence in quotation marks. */
const OWN =
  /<[\w -]+>|\{\{? ?\w+ ?\}\}?|\b(?:your|my|example|sample|foo|xxx)[\w.-]*|[\w.-]{0,40}@?example\.\w+|\/?path\/to\/\S*|(?<=\w\/)\d+\b(?!\.)|(["'])(?:[\w/.-]+\.[a-z]{2,4}|[A-Za-z][a-z,]*(?: [A-Za-z,]+)+[.!?]?)\1/gi;
const DECLARED =
  /\b(?:const|let|var|def|function|class|as|for) \(?([A-Za-z_]\w*)|^[ \t]*([a-z_]\w*) = (?:await |new )?[\w.]+\(|(?<=\()(\w+)\)? =>/gm;
/** The words of languages and shells, which no product defines. */
const KEYWORDS = new Set(
  `const let var def function class as for in of if else try catch except finally with new await async return import from require
  export true false null none self this print console log echo sudo cd curl http https -x -h -d content-type application json`.split(
    /\s+/,
  ),
);

export interface Vocabulary {
  readonly stated: ReadonlySet<string>;
  readonly asked: ReadonlySet<string>;
}

export function vocabularyOf(texts: readonly string[], question: string): Vocabulary {
  const keys = (text: string): string[] => tokensOf(text.replace(/\\([_*-])/g, '$1')).map(({ text }) => keyOf(text));
  return { stated: new Set(texts.flatMap(keys)), asked: new Set(keys(question)) };
}

/** `-v` is not `-V`, nor `userId` `userid`; but a header or a plain word is the same in any case. */
function keyOf(token: string): string {
  return /^-|_|[a-z][A-Z]/.test(token) && !/^[A-Za-z]+-/.test(token) ? token : token.toLowerCase();
}

function tokensOf(code: string, offset = 0): Token[] {
  return Array.from(code.matchAll(TOKEN), ({ 0: text, index }) => ({
    text,
    start: offset + index,
    end: offset + index + text.length,
  }));
}

const blank = (text: string): string => ' '.repeat(text.length);

/** The tokens of a claim's code that it takes from the sources, if it is right. */
export function borrowedTokens(text: string, isBlock: boolean): Token[] {
  const pieces = isBlock
    ? [{ code: text.replace(FENCE_LINES, blank).replace(COMMENT, blank), offset: 0 }]
    : Array.from(text.matchAll(IN_PROSE), ({ indices }) => {
        const [start, end] = indices![1] ?? indices![2] ?? indices![3]!;
        return { code: text.slice(start, end), offset: start };
      });
  return pieces.flatMap(({ code, offset }) => {
    const declared = new Set([...code.matchAll(DECLARED)].flatMap((match) => match.slice(1)));
    return tokensOf(code.replace(OWN, blank), offset).filter(
      ({ text }) => !declared.has(text) && !KEYWORDS.has(text.toLowerCase()),
    );
  });
}

/** A flag, a compound name, a key or a call. A plain word or a value may be the example's own, and is left to the model. */
function isName(code: string, { text, start, end }: Token): boolean {
  if (/^\d/.test(text)) return false;
  const isUsed =
    /^(?:\(|["']? ?[:=](?!\/))/.test(code.slice(end, end + 4)) ||
    /\w\.$/.test(code.slice(Math.max(0, start - 2), start));
  return isUsed || isCompound(text);
}

function isCompound(token: string): boolean {
  return /[-_=]|[a-z][A-Z]/.test(token);
}

export function unknownNames(text: string, tokens: readonly Token[], { stated, asked }: Vocabulary): Fault | undefined {
  // The asker's own identifier may be repeated, though only the model can say whether the claim vouches for it.
  const unknown = tokens.filter(
    (token) =>
      !stated.has(keyOf(token.text)) &&
      isName(text, token) &&
      !(asked.has(keyOf(token.text)) && isCompound(token.text)),
  );
  if (unknown.length === 0) return undefined;
  const listed = [...new Set(unknown.map((token) => `"${token.text}"`))].slice(0, 5).join(', ');
  return {
    verdict: 'unsupported',
    reason: `The context doesn't have ${listed}.`,
    offending: unknown.map(({ start, end }) => ({ start, end })),
  };
}

/**
 * Whether a block needs no model: `evidence` has each of its tokens, a number beside the same name, or the asker gave
 * the number; and no comment says anything of note.
 */
export function isCopied(
  text: string,
  tokens: readonly Token[],
  evidence: readonly string[],
  { asked }: Vocabulary,
): boolean {
  const lines = evidence.map((line) => new Set(tokensOf(line).map((token) => keyOf(token.text))));
  const has = (...some: string[]): boolean => lines.some((line) => some.every((token) => line.has(keyOf(token))));
  const hasRemark = (text.match(COMMENT) ?? []).some((comment) => /\d/.test(comment) || comment.split(' ').length > 8);
  const isStated = ({ text: token }: Token, index: number): boolean =>
    /^\d/.test(token) ? asked.has(token) || has(token, tokens[index - 1]?.text ?? token) : has(token);
  return tokens.length > 0 && !hasRemark && tokens.every(isStated);
}
