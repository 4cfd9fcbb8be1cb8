import type { Collection } from '../collection/collection.ts';
import type { Evidence } from '../collection/search/result.ts';
import type { Location, Span } from '../core/document.ts';
import { locate } from '../documents/locate.ts';
import type { ClaimResult } from '../verify/result.ts';

/** The offsets index the document. */
export interface Citation extends Span, Location {
  /** The index of a claim of the verification. */
  readonly claim: number;
  readonly documentId: string;
  /** The address of the page, where the document has one. */
  readonly url?: string;
}

/** Each supported claim's evidence, as places in the documents. */
export async function cite(
  collection: Collection,
  passages: readonly Evidence[],
  claims: readonly ClaimResult[],
): Promise<Citation[]> {
  const citations = claims.flatMap(({ verdict, evidence }, claim) =>
    (verdict === 'supported' ? evidence : []).map(({ passage, start, end }) => {
      const { documentId, url, start: offset } = passages[passage]!;
      return { claim, documentId, start: offset + start, end: offset + end, ...(url && { url }) };
    }),
  );
  const documents = await collection.store.documents([...new Set(citations.map(({ documentId }) => documentId))]);
  return citations.map((citation) => {
    const document = documents.find(({ id }) => id === citation.documentId);
    return { ...citation, ...(document && locate(document, citation.start)) };
  });
}
