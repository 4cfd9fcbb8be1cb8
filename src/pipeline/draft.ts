import { chooseQuote } from '../answer/quote.ts';
import type { CallOptions } from '../core/call.ts';
import { GroundwireError, messageOf } from '../core/errors.ts';
import type { Generator } from '../core/models.ts';
import { locate } from '../documents/locate.ts';
import type { Verification } from '../verify/result.ts';
import type { Citation } from './ask.ts';
import type { Corpus } from './corpus.ts';
import { removerOf } from './indexing/boilerplate.ts';
import type { Evidence, SearchResult } from './search/search.ts';

/** An answer before it is verified. */
export interface Draft {
  readonly text: string;
  readonly logprobs?: readonly number[];
  /** What it is verified against, in the order of the evidence. */
  readonly sources: readonly Pick<Evidence, 'documentId' | 'text' | 'start'>[];
}

export async function draftAnswer(
  corpus: Corpus,
  question: string,
  found: SearchResult,
  generator: Generator | undefined,
  options: CallOptions,
): Promise<Draft> {
  if (!generator) return quote(corpus, question, found, options);
  try {
    const { text, logprobs } = await generator.generate({ question, evidence: found.evidence }, options);
    if (typeof text !== 'string' || text.trim() === '') throw new Error('its reply was empty');
    return { text, logprobs, sources: found.evidence };
  } catch (cause) {
    options.signal?.throwIfAborted();
    throw new GroundwireError('MODEL_FAILED', `The generator ${generator.id} failed: ${messageOf(cause)}`, { cause });
  }
}

async function quote(
  corpus: Corpus,
  question: string,
  { evidence, shortAnswer }: SearchResult,
  options: CallOptions,
): Promise<Draft> {
  const holdsShortAnswer = ({ documentId, start, end }: Evidence): boolean =>
    documentId === shortAnswer?.documentId && start <= shortAnswer.start && shortAnswer.end <= end;
  const passage = evidence.find(holdsShortAnswer) ?? evidence[0]!;
  if (passage.text.trim() === '') {
    throw new GroundwireError(
      'INVALID_INPUT',
      `Document "${passage.documentId}" is a bare vector, with no text to answer from. Use search.`,
    );
  }
  const [document] = await corpus.store.documents([passage.documentId]);
  // The document may have been updated since the search.
  if (document?.text.slice(passage.start, passage.end) !== passage.text)
    return { text: passage.text, sources: evidence };

  const remove = await removerOf(corpus);
  const isBoilerplate = (sentence: string): boolean => remove(sentence).trim() === '';
  const request = {
    question: remove(question).trim() || question,
    text: document.text,
    passage,
    around: shortAnswer ?? undefined,
    isBoilerplate,
  };
  const { start, end } = await chooseQuote(request, corpus.reranker, options);
  const text = document.text.slice(start, end);
  return {
    text,
    sources: evidence.map((source) =>
      source === passage ? { documentId: document.id, text, start } : { ...source, text: '' },
    ),
  };
}

/** Each supported claim's evidence, as places in the documents. */
export async function citationsOf(corpus: Corpus, { sources }: Draft, { claims }: Verification): Promise<Citation[]> {
  const documents = await corpus.store.documents([
    ...new Set(sources.filter(({ text }) => text).map(({ documentId }) => documentId)),
  ]);
  return claims.flatMap(({ verdict, evidence }, claim) =>
    (verdict === 'supported' ? evidence : []).map((span) => {
      const { documentId, start: offset } = sources[span.passage]!;
      const document = documents.find(({ id }) => id === documentId);
      return {
        claim,
        documentId,
        start: offset + span.start,
        end: offset + span.end,
        ...(document && locate(document, offset + span.start)),
      };
    }),
  );
}
