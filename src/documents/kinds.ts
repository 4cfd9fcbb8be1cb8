import { extname } from 'node:path';

const EXTENSIONS = {
  markdown: 'md mdx markdown mdown mkd',
  text: 'txt text rst adoc',
  html: 'html htm xhtml',
  pdf: 'pdf',
  docx: 'docx',
  delimited: 'csv tsv',
  json: 'json jsonl ndjson',
  // People expect these to be read, so leaving them out is reported.
  unsupported: 'doc rtf odt pages epub ppt pptx odp xls xlsx ods',
  // Often valid text, but never prose.
  asset: 'svg eps ps css map lock pem key crt',
} as const;

export type FileKind = keyof typeof EXTENSIONS;

const KINDS = new Map<string, FileKind>(
  Object.entries(EXTENSIONS).flatMap(([kind, extensions]) =>
    extensions.split(' ').map((extension) => [`.${extension}`, kind as FileKind] as const),
  ),
);

/** What a file's name says that it holds. Undefined when only its content can tell. */
export function kindOf(path: string): FileKind | undefined {
  return KINDS.get(extname(path).toLowerCase());
}
