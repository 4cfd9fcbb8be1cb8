import type { Document } from '../core/document.ts';

/** Names in metadata, in order of trust, without case or separators. LangChain's loaders use the last. */
const NAMES = ['canonical', 'canonicalurl', 'url', 'pageurl', 'sourceurl', 'permalink', 'link', 'source'];
/** Only a whole web address, since it may be shown as a link. */
const ADDRESS = /^https?:\/\/[^\s\p{Cc}]{1,2000}$/iu;

/** The address of the page that a document is a copy of, from its metadata or else its id. */
export function urlOf({ id, metadata = {} }: Pick<Document, 'id' | 'metadata'>): { readonly url?: string } {
  const values = new Map(
    Object.entries(metadata).map(([name, value]) => [name.toLowerCase().replace(/[-_ ]/g, ''), value]),
  );
  const url = [...NAMES.map((name) => values.get(name)), id].find(
    (value): value is string => typeof value === 'string' && ADDRESS.test(value) && URL.canParse(value),
  );
  return url ? { url } : {};
}
