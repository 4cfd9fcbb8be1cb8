// What a search gives, in the documents' own words.
import type { Step } from '../../conversation/interpret/interpret.ts';
import type { AnswerJudgement } from '../../core/answerability.ts';
import type { Location, Metadata, Span } from '../../core/document.ts';
import { locate } from '../../documents/locate.ts';
import { bodyOf } from '../../documents/passages.ts';
import { urlOf } from '../../documents/url.ts';
import type { AnswerReport, Passage } from '../../gate/answerability.ts';
import { type GateReport, type Scored, UNGATED } from '../../gate/decide.ts';
import { pathWords } from '../../text/path-words.ts';
import type { Collection } from '../collection.ts';
import type { Candidate } from './retrieve.ts';

export interface Evidence extends Span, Location {
  readonly documentId: string;
  readonly text: string;
  readonly similarity: number;
  /** Null with the gate off, like `pValue`. */
  readonly zScore: number | null;
  readonly pValue: number | null;
  /** That this passage answers the question, where the answerability model read it. */
  readonly answerProbability?: number;
  readonly title?: string;
  /** Its path, title and headings on one line, and below it any lead-in or table header that `text` lacks. */
  readonly about?: string;
  /** The address of its page. */
  readonly url?: string;
  readonly metadata?: Metadata;
}

/** Its offsets index the document. */
interface ShortAnswer extends Span {
  readonly documentId: string;
  readonly text: string;
}

export interface SearchResult extends GateReport, AnswerReport {
  readonly hasEvidence: boolean;
  /** Best first. Empty when `hasEvidence` is false. */
  readonly evidence: readonly Evidence[];
  /** The best passages that fell short. */
  readonly nearestMisses: readonly Evidence[];
  /** Set by `requireAnswer`: the sentence that answers, or a reader's span. */
  readonly shortAnswer: ShortAnswer | null;
  /** "repair" only when vectors were in fact repaired. */
  readonly guard: 'repair' | 'filter' | null;
  /** What was searched for. Null for small talk and a bare vector. */
  readonly searchedQuestion: string | null;
  /** The steps by which that differs from what was typed. With "document", the evidence is the document asked for. */
  readonly interpreted: readonly Step[];
  /** The result of each question, where the message had several. */
  readonly parts: readonly Omit<SearchResult, 'interpreted' | 'parts'>[];
}

export const NOTHING: SearchResult = {
  hasEvidence: false,
  ...UNGATED,
  evidence: [],
  nearestMisses: [],
  refusal: 'no-passages',
  answerProbability: null,
  answerThreshold: null,
  shortAnswer: null,
  guard: null,
  searchedQuestion: null,
  interpreted: [],
  parts: [],
};

const judgements = new WeakMap<Evidence, AnswerJudgement>();

/** What the answerability model made of a passage of a result, if it read it. Results themselves stay plain data. */
export function judgementOf(evidence: Evidence): AnswerJudgement | undefined {
  return judgements.get(evidence);
}

export function withJudgement(evidence: Evidence, judgement: AnswerJudgement | undefined): Evidence {
  if (!judgement) return evidence;
  const judged = { ...evidence, answerProbability: judgement.probability };
  judgements.set(judged, judgement);
  return judged;
}

export function shortAnswerIn({ documentId, text, start: offset }: Evidence, { start, end }: Span): ShortAnswer {
  return { documentId, text: text.slice(start, end), start: offset + start, end: offset + end };
}

export type Described = Passage & { readonly evidence: Evidence };

export async function describe(collection: Collection, candidates: readonly Scored<Candidate>[]): Promise<Described[]> {
  const ids = [...new Set(candidates.map(({ passage }) => passage.documentId))];
  const documents = new Map((await collection.store.documents(ids)).map((document) => [document.id, document]));
  // An update since the search gives its passages new ids, and would make these offsets wrong.
  const stillStored = await collection.store.passages(candidates.map(({ passage }) => passage.id));
  const current = new Set(stillStored.map(({ id }) => id));
  const lackPaths = !(await collection.settings.get('passages'));
  return candidates.flatMap(
    ({ passage: { id, documentId, start, end, searchText }, similarity, zScore, pValue, rankScore, demoted }) => {
      const document = documents.get(documentId);
      if (!document || !current.has(id)) return [];
      const { text, title, metadata } = document;
      const described = { ...locate(document, start), ...(title && { title }), ...(metadata && { metadata }) };
      const body = bodyOf(searchText);
      const stored = searchText.slice(0, searchText.length - body.length);
      const context = lackPaths ? withPath(documentId, stored) : stored;
      const evidence = {
        documentId,
        text: text.slice(start, end),
        start,
        end,
        similarity,
        zScore,
        pValue,
        ...described,
        ...(context && { about: context.trim() }),
        ...urlOf(document),
      };
      return { evidence, text: evidence.text, body, context, zScore, rankScore, demoted };
    },
  );
}

/** For a passage that awaits its upgrade. Without its path, it would be refused for a question that names its file. */
function withPath(documentId: string, context: string): string {
  const path = pathWords(documentId, context);
  return path ? `${path}${context ? ` > ${context}` : '\n\n'}` : context;
}
