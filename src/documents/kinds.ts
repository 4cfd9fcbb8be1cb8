import { extname } from 'node:path';

const EXTENSIONS = {
  markdown: 'md mdx markdown mdown mkd',
  text: 'txt text rst adoc',
  html: 'html htm xhtml',
  pdf: 'pdf',
  docx: 'docx docm dotx dotm',
  xlsx: 'xlsx xlsm xltx xltm',
  pptx: 'pptx pptm ppsx ppsm potx potm',
  eml: 'eml',
  delimited: 'csv tsv',
  json: 'json jsonl ndjson',
  // People expect these to be read, so leaving them out is reported.
  unsupported: `doc dot rtf odt ott fodt sxw pages wpd wps hwp hwpx pub one gdoc xls xlt xlsb ods ots fods numbers gsheet
    ppt pps odp otp fodp gslides odg vsd vsdx msg oft emlx mbox pst ost mht mhtml webarchive
    epub mobi azw azw3 chm djvu xps oxps`,
  // Often valid text, but never prose.
  asset: 'svg eps ps css map lock pem key crt',
} as const;

export type FileKind = keyof typeof EXTENSIONS;

const KINDS = new Map<string, FileKind>(
  Object.entries(EXTENSIONS).flatMap(([kind, extensions]) =>
    extensions.split(/\s+/).map((extension) => [`.${extension}`, kind as FileKind] as const),
  ),
);

/** What a file's name says that it holds. Undefined when only its content can tell. */
export function kindOf(path: string): FileKind | undefined {
  return KINDS.get(extname(path).toLowerCase());
}
