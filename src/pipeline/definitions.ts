import { definitionsFor } from '../answer/governing.ts';
import { overlap } from '../answer/quote-source.ts';
import type { Collection } from '../collection/collection.ts';
import type { Evidence } from '../collection/search/result.ts';
import { passageAt } from './quote.ts';

/** The evidence, and after it the addresses and footnotes that it refers to, so that an LLM and the verifier have them. */
export async function withDefinitions(collection: Collection, evidence: readonly Evidence[]): Promise<Evidence[]> {
  const referring = evidence.filter(({ text }) => text.includes('['));
  const documents = await collection.store.documents([...new Set(referring.map(({ documentId }) => documentId))]);
  const all = [...evidence];
  for (const passage of referring) {
    const document = documents.find(({ id }) => id === passage.documentId);
    // The document may have been updated since the search.
    if (document?.text.slice(passage.start, passage.end) !== passage.text) continue;
    for (const span of definitionsFor(document.text, passage)) {
      const isThere = all.some((other) => other.documentId === document.id && overlap(other, span));
      if (!isThere) all.push(passageAt(document, span, passage));
    }
  }
  return all;
}
