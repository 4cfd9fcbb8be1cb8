import type { Document, Metadata } from '../../core/document.ts';
import { checkLimit, type Limits } from '../../core/limits.ts';
import { checkNesting } from '../nesting.ts';
import { withoutSiteMarkup } from './markdown-markup.ts';

/** Front matter stays in the text, and markup leaves its line ends, so that lines match the file. */
export async function readMarkdown(
  source: string,
  limits?: Partial<Limits>,
  isMdx = false,
): Promise<Omit<Document, 'id'>> {
  const end = /^---[ \t]*\n/.test(source) ? source.search(/\n(?:---|\.\.\.)[ \t]*(?:\n|$)/) : -1;
  const metadata = end < 0 ? undefined : await parseFrontMatter(source.slice(source.indexOf('\n'), end), limits);
  const start = metadata ? end : 0;
  const text = source.slice(0, start) + (await withoutSiteMarkup(source.slice(start), isMdx, limits));
  if (!metadata) return { text };
  const title = Object.entries(metadata).find(([key]) => key.toLowerCase() === 'title')?.[1];
  const hasTitle = (typeof title === 'string' && title.trim()) || typeof title === 'number';
  return { text, metadata, ...(hasTitle && { title: String(title).trim() }) };
}

async function parseFrontMatter(block: string, limits?: Partial<Limits>): Promise<Metadata | undefined> {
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
