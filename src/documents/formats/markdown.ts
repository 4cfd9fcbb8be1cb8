import type { Document, Metadata } from '../../core/document.ts';
import { checkLimit, type Limits } from '../../core/limits.ts';
import { checkNesting } from '../nesting.ts';

/** The text stays whole, front matter included, so that offsets and lines match the file. */
export async function readMarkdown(text: string, limits?: Partial<Limits>): Promise<Omit<Document, 'id'>> {
  const metadata = await parseFrontMatter(text, limits);
  if (!metadata) return { text };
  const title = Object.entries(metadata).find(([key]) => key.toLowerCase() === 'title')?.[1];
  const hasTitle = (typeof title === 'string' && title.trim()) || typeof title === 'number';
  return { text, metadata, ...(hasTitle && { title: String(title).trim() }) };
}

async function parseFrontMatter(text: string, limits?: Partial<Limits>): Promise<Metadata | undefined> {
  if (!/^---[ \t]*\n/.test(text)) return undefined;
  const end = text.search(/\n(?:---|\.\.\.)[ \t]*(?:\n|$)/);
  if (end === -1) return undefined;
  const block = text.slice(text.indexOf('\n'), end);

  const value = await parseYaml(block, limits);
  checkNesting(value, 'the front matter', limits);
  // Prose between two horizontal rules is also valid YAML, but not a mapping.
  const isMapping = typeof value === 'object' && value !== null && !Array.isArray(value);
  return isMapping && Object.keys(value).length > 0 ? (value as Metadata) : undefined;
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

/** People write `title: Leave: a guide`, which is not YAML. The page is still worth reading, and so are its pairs. */
function parsePairs(block: string): Metadata {
  const pairs = block.split('\n').flatMap((line) => {
    const [, key, value = ''] = /^([\w-]+):(.*)/.exec(line) ?? [];
    return key && value.trim() ? [[key, value.trim().replace(/^(["'])(.*)\1$/, '$2')]] : [];
  });
  return Object.fromEntries(pairs);
}

/** Keeps a line of another format, such as "# of seats", from being read as a heading or a code fence. */
export function escapeMarkdown(line: string): string {
  return /^(?:#{1,6}\s|```|~~~|[-=]{3,}$)/.test(line) ? `\\${line}` : line;
}
