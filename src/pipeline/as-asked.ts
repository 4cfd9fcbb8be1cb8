// Fits the answer to what the message asked for: one thing, several, or a whole document.
import { overviewOf } from '../answer/overview.ts';
import type { Collection } from '../collection/collection.ts';
import type { Evidence, SearchResult } from '../collection/search/result.ts';
import { inTurns } from '../collection/search/search-message.ts';
import { readMessage } from '../conversation/interpret/message.ts';
import type { CallOptions } from '../core/call.ts';
import { passageAt, type Quoted, quote } from './quote.ts';
import type { AskEvent } from './result.ts';

/** What there is evidence for. */
export function answerableIn({ parts, searchedQuestion }: SearchResult): string {
  const answerable = parts.flatMap((part) => (part.hasEvidence ? part.searchedQuestion! : []));
  return parts.length > 0 ? answerable.join(' ') : (searchedQuestion ?? '');
}

/** What an LLM is asked. The rest of a message may hold the particulars of its questions. */
export function questionToAnswer(asked: string, found: SearchResult): string {
  if (found.interpreted.includes('message')) return asked;
  const questions = answerableIn(found);
  const remarks = found.parts.length > 0 ? readMessage(asked).remarks : [];
  return [...remarks.filter((remark) => !questions.includes(remark)), questions].join(' ');
}

/** A quotation for each question that has evidence, or a document's opening and outline. */
export async function quoteAsAsked(
  collection: Collection,
  focus: string,
  found: SearchResult,
  call: CallOptions,
): Promise<Quoted> {
  if (found.interpreted.includes('document')) return quoteOverview(collection, found.evidence);
  if (found.parts.length === 0) return quote(collection, focus, found, call);
  const drafts: Quoted[] = [];
  const questions = found.parts.map(({ searchedQuestion }) => searchedQuestion!);
  for (const part of found.parts.filter(({ hasEvidence }) => hasEvidence))
    drafts.push(await quote(collection, part.searchedQuestion!, { ...found, ...part }, call, questions));
  // Two questions may get the same words.
  const kept = drafts.filter(({ answer }, at) => !drafts.slice(0, at).some((other) => other.answer.includes(answer)));
  return {
    answer: kept.map(({ answer }) => answer).join('\n\n'),
    quoted: kept.flatMap(({ quoted }) => quoted),
    evidence: inTurns(drafts.map(({ evidence }) => evidence)),
    warnings: [...new Set(kept.flatMap(({ warnings }) => warnings))],
  };
}

async function quoteOverview(collection: Collection, evidence: readonly Evidence[]): Promise<Quoted> {
  const first = evidence[0]!;
  const [document] = await collection.store.documents([first.documentId]);
  // The document may have been updated since the search.
  if (document?.text.slice(first.start, first.end) !== first.text)
    return { answer: first.text, evidence, quoted: [first], warnings: [] };
  const quoted = overviewOf(document.text).map((span) => passageAt(document, span, first));
  return { answer: quoted.map(({ text }) => text).join('\n\n'), evidence: quoted, quoted, warnings: [] };
}

/** Ends an answer by naming the questions that have no evidence. That is no claim, so it comes after the check. */
export async function* namingUnanswered(events: AsyncIterable<AskEvent>): AsyncGenerator<AskEvent, void> {
  for await (const event of events) {
    const unanswered = event.type === 'result' ? event.result.parts.filter(({ hasEvidence }) => !hasEvidence) : [];
    if (event.type !== 'result' || event.result.answer === null || unanswered.length === 0) {
      yield event;
      continue;
    }
    const { answer } = event.result;
    const text = unanswered.map((part) => `\n\nThe documents don't answer this: ${part.searchedQuestion}`).join('');
    yield { type: 'text', text, start: answer.length, claims: [] };
    yield { type: 'result', result: { ...event.result, answer: answer + text } };
  }
}
