import type { Draft } from '../answer/generate.ts';
import { chooseQuote } from '../answer/quote.ts';
import type { Collection } from '../collection/collection.ts';
import { loadBoilerplateRemover } from '../collection/indexing/boilerplate.ts';
import type { Evidence, SearchResult } from '../collection/search/search.ts';
import type { CallOptions } from '../core/call.ts';
import { GroundwireError } from '../core/errors.ts';
import { locate } from '../documents/locate.ts';
import { isQuotation } from '../verify/examine.ts';

/** A draft quoted from the best passage, which is cut anew where the quotation needs that. */
export async function quote(
  collection: Collection,
  question: string,
  { evidence, shortAnswer }: SearchResult,
  options: CallOptions,
): Promise<Draft & Pick<SearchResult, 'evidence'>> {
  const holdsShortAnswer = ({ documentId, start, end }: Evidence): boolean =>
    documentId === shortAnswer?.documentId && start <= shortAnswer.start && shortAnswer.end <= end;
  const passage = evidence.find(holdsShortAnswer) ?? evidence[0]!;
  if (passage.text.trim() === '') {
    throw new GroundwireError(
      'INVALID_INPUT',
      `Document "${passage.documentId}" is a bare vector, with no text to answer from. Use search.`,
    );
  }
  const [document] = await collection.store.documents([passage.documentId]);
  // The document may have been updated since the search.
  if (document?.text.slice(passage.start, passage.end) !== passage.text) return { answer: passage.text, evidence };

  const remove = await loadBoilerplateRemover(collection);
  const isBoilerplate = (sentence: string): boolean => remove(sentence).trim() === '';
  const request = {
    question: remove(question).trim() || question,
    text: document.text,
    passage,
    around: shortAnswer ?? undefined,
    isBoilerplate,
  };
  const quoted = await chooseQuote(request, collection.reranker, options);
  const answer = document.text.slice(quoted.start, quoted.end);

  const cut = (start: number, end: number): Evidence => ({
    ...passage,
    start,
    end,
    text: document.text.slice(start, end),
    ...locate(document, start),
  });
  const widened = cut(Math.min(passage.start, quoted.start), Math.max(passage.end, quoted.end));
  // Where the verifier wouldn't see whole sentences in the passage, the quotation stands alone, so that it needs no model.
  const source = isQuotation({ question, answer, passages: [widened.text] }) ? widened : cut(quoted.start, quoted.end);
  return { answer, evidence: evidence.map((other) => (other === passage ? source : other)) };
}
