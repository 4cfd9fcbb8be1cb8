import type { Draft } from '../answer/generate.ts';
import { chooseQuote } from '../answer/quote.ts';
import type { Collection } from '../collection/collection.ts';
import { loadBoilerplateRemover } from '../collection/indexing/boilerplate.ts';
import type { Evidence, SearchResult } from '../collection/search/search.ts';
import type { CallOptions } from '../core/call.ts';
import { GroundwireError } from '../core/errors.ts';
import { locate } from '../documents/locate.ts';
import type { Excerpt } from '../verify/input.ts';

/** A draft quoted from the best passage, which is cut anew where the quotation needs that. */
export async function quote(
  collection: Collection,
  question: string,
  { evidence, shortAnswer }: SearchResult,
  options: CallOptions,
): Promise<Draft & Pick<SearchResult, 'evidence'> & { readonly excerpt: Excerpt }> {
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
  if (document?.text.slice(passage.start, passage.end) !== passage.text)
    return { answer: passage.text, evidence, excerpt: { passage: evidence.indexOf(passage), start: 0 } };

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

  const [start, end] = [Math.min(passage.start, quoted.start), Math.max(passage.end, quoted.end)];
  const widened = { ...passage, start, end, text: document.text.slice(start, end), ...locate(document, start) };
  const index = evidence.indexOf(passage);
  return { answer, evidence: evidence.with(index, widened), excerpt: { passage: index, start: quoted.start - start } };
}
