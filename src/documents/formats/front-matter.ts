import type { Metadata } from '../../core/document.ts';
import { checkLimit, type Limits } from '../../core/limits.ts';
import { checkNesting } from '../nesting.ts';

const SYNTAXES = [
  { opening: /^---[ \t]*\n/, closing: /\n(?:---|\.\.\.)[ \t]*(?:\n|$)/, parse: parseYaml },
  { opening: /^\+\+\+[ \t]*\n/, closing: /\n\+\+\+[ \t]*(?:\n|$)/, parse: parseToml },
];

/** `end` is where its closing line begins. */
export async function readFrontMatter(
  source: string,
  limits?: Partial<Limits>,
): Promise<{ metadata: Metadata; end: number } | undefined> {
  const syntax = SYNTAXES.find(({ opening }) => opening.test(source));
  const end = syntax ? source.search(syntax.closing) : -1;
  if (end < 0) return undefined;
  const value = await syntax!.parse(source.slice(source.indexOf('\n'), end), limits);
  checkNesting(value, 'the front matter', limits);
  // Prose between two horizontal rules is also valid YAML, but not a mapping.
  const isMapping = typeof value === 'object' && value !== null && !Array.isArray(value);
  return isMapping && Object.keys(value).length > 0 ? { metadata: value as Metadata, end } : undefined;
}

async function parseYaml(block: string, limits?: Partial<Limits>): Promise<unknown> {
  const { Lexer, Parser, parseDocument, visit } = await import('yaml');
  // The depth is measured first: V8 aborts the process when the stack runs out while it compiles a pattern.
  const parser = new Parser();
  for (const lexeme of new Lexer().lex(block)) {
    Array.from(parser.next(lexeme));
    // The stack also holds the document and a scalar.
    checkLimit('maxNesting', parser.stack.length - 2, 'the front matter', limits);
  }
  try {
    const document = parseDocument(block, { uniqueKeys: false, resolveKnownTags: false, logLevel: 'error' });
    if (document.errors.length > 0) return parsePairs(block);
    visit(document, {
      // Filters compare text, so 007 must not become 7, nor 1.10 become 1.1.
      Scalar(_, node) {
        if (typeof node.value === 'number' && String(node.value) !== node.source) node.value = node.source;
      },
    });
    return document.toJS();
  } catch {
    return parsePairs(block);
  }
}

async function parseToml(block: string): Promise<unknown> {
  const { parse } = await import('smol-toml');
  try {
    // Through JSON, so that a date is text, as it is in YAML.
    return JSON.parse(JSON.stringify(parse(block)));
  } catch {
    return parsePairs(block);
  }
}

/** People write `title: Leave: a guide`, which doesn't parse. The page is still worth reading, and so are its pairs. */
function parsePairs(block: string): Metadata {
  const pairs = block.split('\n').flatMap((line) => {
    const [, key, value = ''] = /^([\w-]+)(?::| *=)(.*)/.exec(line) ?? [];
    return key && value.trim() ? [[key, value.trim().replace(/^(["'])(.*)\1$/, '$2')]] : [];
  });
  return Object.fromEntries(pairs);
}
