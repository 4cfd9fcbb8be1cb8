import { chooseQuote } from '../answer/quote.ts';
import type { Collection } from '../collection/collection.ts';
import { loadBoilerplateRemover } from '../collection/indexing/boilerplate.ts';
import type { Evidence, SearchResult } from '../collection/search/search.ts';
import type { CallOptions } from '../core/call.ts';
import { GroundwireError, messageOf } from '../core/errors.ts';
import type { GenerateRequest, Generation, Generator } from '../core/models.ts';
import { kindOf } from '../core/validate.ts';
import { locate } from '../documents/locate.ts';
import { isQuotation } from '../verify/examine.ts';

/** An answer before it is verified. */
export interface Draft extends Generation {
  /** What it was drawn from. A quoted passage is cut anew where the quotation needs that. */
  readonly evidence: readonly Evidence[];
}

export async function generate(
  generator: Generator,
  request: GenerateRequest & Pick<Draft, 'evidence'>,
  options: CallOptions,
): Promise<Draft> {
  const { text, logprobs, truncated } = await attempt(generator, options, async () => {
    const generation = await generator.generate(request, options);
    if (textIn(generation, 'generate').trim() === '') throw new Error('its reply was empty');
    return generation;
  });
  return { text, logprobs, truncated, evidence: request.evidence };
}

/** A draft that is still being written. `truncated` is known once the chunks have ended. */
export interface LiveDraft extends Omit<Draft, 'text'> {
  readonly chunks: AsyncIterable<string>;
}

export function generateLive(
  generator: Generator,
  request: GenerateRequest & Pick<Draft, 'evidence'>,
  options: CallOptions,
): LiveDraft {
  async function* chunks(): AsyncGenerator<string> {
    try {
      let isEmpty = true;
      for await (const part of generator.stream!(request, options)) {
        const text = textIn(part, 'stream');
        isEmpty &&= text.trim() === '';
        draft.truncated ||= part.truncated === true;
        yield text;
      }
      if (isEmpty) throw new Error('its reply was empty');
    } catch (cause) {
      throw failureOf(generator, cause, options);
    }
  }
  const draft = { chunks: chunks(), evidence: request.evidence, truncated: false };
  return draft;
}

function textIn(generation: Generation, method: keyof Generator): string {
  if (typeof generation?.text === 'string') return generation.text;
  throw new Error(`\`${method}\` must give { text: string }, and gave ${kindOf(generation)} without that field`);
}

/** Runs a call to a generator, which may be the user's own and throw anything. */
export async function attempt<T>(generator: Generator, options: CallOptions, call: () => Promise<T>): Promise<T> {
  try {
    return await call();
  } catch (cause) {
    throw failureOf(generator, cause, options);
  }
}

function failureOf({ id }: Generator, cause: unknown, { signal }: CallOptions): unknown {
  if (signal?.aborted) return signal.reason;
  if (cause instanceof GroundwireError) return cause;
  return new GroundwireError('MODEL_FAILED', `The generator ${id} failed: ${messageOf(cause)}`, { cause });
}

export async function quote(
  collection: Collection,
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
  const [document] = await collection.store.documents([passage.documentId]);
  // The document may have been updated since the search.
  if (document?.text.slice(passage.start, passage.end) !== passage.text) return { text: passage.text, evidence };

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
  const text = document.text.slice(quoted.start, quoted.end);

  const cut = (start: number, end: number): Evidence => ({
    ...passage,
    start,
    end,
    text: document.text.slice(start, end),
    ...locate(document, start),
  });
  const widened = cut(Math.min(passage.start, quoted.start), Math.max(passage.end, quoted.end));
  // Where the verifier wouldn't see whole sentences in the passage, the quotation stands alone, so that it needs no model.
  const source = isQuotation({ question, answer: text, passages: [widened.text] })
    ? widened
    : cut(quoted.start, quoted.end);
  return { text, evidence: evidence.map((other) => (other === passage ? source : other)) };
}
