import { chooseQuote } from '../answer/quote.ts';
import { LONGEST } from '../answer/quote-source.ts';
import type { Collection } from '../collection/collection.ts';
import { loadBoilerplateRemover } from '../collection/indexing/boilerplate.ts';
import { type Evidence, judgementOf, type SearchResult } from '../collection/search/result.ts';
import type { CallOptions } from '../core/call.ts';
import type { Document, Span } from '../core/document.ts';
import { GroundwireError } from '../core/errors.ts';
import { locate } from '../documents/locate.ts';
import { shift } from '../text/blocks.ts';
import type { Quoting } from '../verify/input.ts';

export interface Quoted extends Pick<SearchResult, 'evidence' | 'warnings'> {
  readonly answer: string;
  /** The words that answer, each within a passage of `evidence`. The rest of `answer` governs them. */
  readonly quoted: readonly Pick<Evidence, 'documentId' | 'start' | 'end'>[];
}

/** Another passage is quoted from too when it has this share of the best one's probability of answering. */
const NEARLY = 0.75;
const CUT = `The quotation stops at ${LONGEST} characters. The rest is in the source.`;

/** A draft quoted from the best passage, and from another of its document that is about as likely to answer. */
export async function quote(
  collection: Collection,
  question: string,
  { evidence, shortAnswer }: SearchResult,
  options: CallOptions,
  alongside?: readonly string[],
): Promise<Quoted> {
  const best = evidence.find((passage) => shortAnswer && holds(passage, shortAnswer)) ?? evidence[0]!;
  if (best.text.trim() === '') {
    throw new GroundwireError(
      'INVALID_INPUT',
      `Document "${best.documentId}" is a bare vector, with no text to answer from. Use search.`,
    );
  }
  const [document] = await collection.store.documents([best.documentId]);
  // The document may have been updated since the search.
  if (document?.text.slice(best.start, best.end) !== best.text)
    return { answer: best.text, evidence, quoted: [best], warnings: [] };

  const remove = await loadBoilerplateRemover(collection);
  const isClose = ({ documentId, answerProbability = 0 }: Evidence): boolean =>
    documentId === best.documentId && answerProbability >= NEARLY * (best.answerProbability ?? Infinity);
  const passages = [best, ...evidence.filter((other) => other !== best && isClose(other))] as const;
  const request = {
    question: remove(question).trim() || question,
    alongside,
    text: document.text,
    passages,
    sentences: passages.flatMap((one) =>
      (judgementOf(one)?.sentences ?? []).map((sentence) => ({ ...sentence, ...shift(sentence, one.start) })),
    ),
    around: shortAnswer ?? undefined,
    isBoilerplate: (sentence: string): boolean => remove(sentence).trim() === '',
  };
  const { text, parts, isCut } = await chooseQuote(request, collection.reranker, options);
  const quoted = parts.flatMap(({ start, end, answers }) =>
    answers ? { documentId: best.documentId, start, end } : [],
  );
  return { answer: text, quoted, evidence: covering(document, evidence, best, quoted), warnings: isCut ? [CUT] : [] };
}

/** Where each quoted range lies in the evidence and in the answer, for the verifier. */
export function quotingIn({ answer, evidence, quoted }: Quoted): Quoting {
  let searched = 0;
  const excerpts = quoted.map((range) => {
    const passage = evidence.findIndex((one) => holds(one, range));
    const { text, start: offset } = evidence[passage]!;
    const { start, end } = shift(range, -offset);
    const next = answer.indexOf(text.slice(start, end), searched);
    const at = next < 0 ? answer.indexOf(text.slice(start, end)) : next;
    searched = at + end - start;
    return { passage, start, end, at };
  });
  return { answer, excerpts };
}

type Range = Quoted['quoted'][number];

function holds(passage: Range, { documentId, start, end }: Range): boolean {
  return passage.documentId === documentId && passage.start <= start && end <= passage.end;
}

/** Other words of the document, with the scores of the passage that led to them. */
export function passageAt(document: Document, { start, end }: Span, found: Evidence): Evidence {
  return { ...found, start, end, text: document.text.slice(start, end), ...locate(document, start) };
}

/** Widens the best passage to the words quoted. A row from far down its table becomes a passage of its own. */
function covering(
  document: Document,
  found: readonly Evidence[],
  best: Evidence,
  quoted: readonly Range[],
): Evidence[] {
  const cut = (span: Span): Evidence => passageAt(document, span, best);
  const outside = quoted.filter((range) => !found.some((passage) => holds(passage, range)));
  const far = outside.filter(({ start, end }) => end < best.start - LONGEST || start > best.end + LONGEST);
  const near = [best, ...outside.filter((range) => !far.includes(range))];
  const hull = { start: Math.min(...near.map(({ start }) => start)), end: Math.max(...near.map(({ end }) => end)) };
  return [...found.with(found.indexOf(best), cut(hull)), ...far.map(cut)];
}
