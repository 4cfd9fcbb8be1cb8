// A veto after the p-value. It can only refuse, so the false-alarm rate holds with it too.
import type { AnswerJudgement } from '../core/answerability.ts';
import type { CallOptions } from '../core/call.ts';
import type { Span } from '../core/document.ts';
import { GroundwireError } from '../core/errors.ts';
import type { Reader } from '../core/models.ts';
import { isForeign } from '../text/language.ts';
import { type Readable, readPassage } from './read-passage.ts';
import { SUPPORTING_SIGMA } from './sigma.ts';
import { unmatchedNames } from './unknown-names.ts';
import { answers, type ModelVeto, type Veto } from './veto.ts';

export interface AnswerReport {
  /** Why there is no evidence, or null when there is. "no-answer": the passages are on the subject, but don't answer. */
  readonly refusal: 'noise' | 'no-answer' | 'no-passages' | null;
  /** That the evidence answers the question. Null where the answerability model didn't read it. */
  readonly answerProbability: number | null;
  /** The probability that is demanded. Null with the model off. */
  readonly answerThreshold: number | null;
}

export interface Passage extends Readable {
  readonly zScore: number | null;
  readonly rankScore?: number;
  readonly demoted?: boolean;
}

export interface Conclusion<P> extends AnswerReport {
  /** Best first, and empty for a refusal. */
  readonly evidence: readonly P[];
  /** The best passages that fell short. */
  readonly misses: readonly P[];
  /** Of the passages that the model read. */
  readonly judgements: ReadonlyMap<P, AnswerJudgement>;
  /** With `requireAnswer`, the words that answer. The offsets index the passage's text. */
  readonly answer?: Span & { readonly passage: P };
  /** Why the model wasn't asked, where it was to be on. */
  readonly warning?: string;
}

/** The model has twice the reranker's layers, so this is what a question's time allows. */
export const PASSAGES_JUDGED = 3;
/**
 * After a passage that is this likely to answer, no further one is read, unless the threshold is higher. Reading on
 * put no more right passages first, on the sets that `RANK_WEIGHT` was chosen on.
 */
export const SURE = 0.7;
/** The model's logits that a point of `rankScore` is worth. Chosen on squad2, clapnq, doqa and training/data's tuning side. */
const RANK_WEIGHT = 0.75;
/** In characters. Anything longer is pasted text. */
const LONGEST_QUESTION = 300;

/** For a question with a name that no document has. Not 0, since thresholds are fitted on logits. */
const UNMENTIONED = 0.01;

const PASSAGES_READ = 2;
/** For a reader. Chosen on other squad2 questions than those that bench/gate.ts reports on. */
const MIN_MARGIN = 0.5;

interface Found<P> {
  readonly question?: string;
  readonly passed: readonly P[];
  readonly missed: readonly P[];
  /** Whether any document mentions a name, where that can be looked up. */
  readonly isKnown?: (name: string) => Promise<boolean>;
}

/** The last word on the passages that passed, and the reason for a refusal. */
export async function conclude<P extends Passage>(
  { question = '', passed, missed, isKnown }: Found<P>,
  veto: Veto | undefined,
  options: CallOptions & { readonly maxResults?: number },
): Promise<Conclusion<P>> {
  const isRequired = veto !== undefined && ('reader' in veto || veto.isRequired);
  if (isRequired && !question)
    throw new GroundwireError('INVALID_INPUT', 'To require an answer, the question needs text.');
  const answerThreshold = veto && 'model' in veto ? veto.threshold : null;
  const evidence = passed.slice(0, options.maxResults);
  const judgements = new Map<P, AnswerJudgement>();
  const open = { refusal: null, answerProbability: null, answerThreshold, evidence, misses: missed, judgements };
  if (passed.length === 0) return { ...open, refusal: missed.length > 0 ? 'noise' : 'no-passages' };
  if (!veto) return open;
  const refused = { ...open, refusal: 'no-answer', evidence: [], misses: passed } as const;
  if ('reader' in veto) {
    const answer = await findSpan(veto.reader, question, evidence, options);
    return answer ? { ...open, answer } : { ...refused, misses: evidence };
  }

  const wording = passed.map(({ context, text }) => context + text).join('\n');
  for (const name of isKnown ? unmatchedNames(question, wording) : []) {
    if (await isKnown!(name)) continue;
    return {
      ...(answers(UNMENTIONED, veto.threshold) ? open : refused),
      answerProbability: UNMENTIONED,
      warning: `No document mentions ${name}.`,
    };
  }

  const untrained = untrainedFor(question, passed[0]!);
  const warning = untrained && `The answerability model wasn't trained for ${untrained}`;
  if (warning && !isRequired)
    return { ...open, answerThreshold: null, warning: `${warning}, so nothing judged whether the evidence answers.` };
  for (const [passage, judgement] of await judgeBest(veto, question, passed, options))
    judgements.set(passage, judgement);
  const probability = Math.max(...Array.from(judgements.values(), (judgement) => judgement.probability));
  const ordered = likeliestFirst(passed, judgements, veto.threshold);
  const [best] = ordered as [P];
  const { sentences } = judgements.get(best)!;
  const report = { answerProbability: probability, warning: warning && `${warning}, so it may judge wrongly.` };
  if (!answers(probability, veto.threshold)) return { ...refused, ...report };
  const [{ start, end } = { start: 0, end: best.text.length }] = sentences.toSorted((a, b) => b.logit - a.logit);
  const answer = isRequired ? { passage: best, start, end } : undefined;
  return { ...open, ...report, evidence: ordered.slice(0, options.maxResults), answer };
}

/** Those that answer, by the model's odds and the retrieval's score together, and then the rest. */
function likeliestFirst<P extends Passage>(
  passed: readonly P[],
  judgements: Conclusion<P>['judgements'],
  threshold: number,
): P[] {
  const answering = [...judgements]
    .filter(([, { probability }]) => answers(probability, threshold))
    .map(([passage, { probability }]) => ({
      passage,
      score: Math.log(probability / (1 - probability)) + RANK_WEIGHT * (passage.rankScore ?? 0),
    }))
    .sort((a, b) => b.score - a.score);
  return [...new Set([...answering.map(({ passage }) => passage), ...passed])];
}

function untrainedFor(question: string, { body }: Readable): string | undefined {
  if (!question) return 'a bare vector';
  if (body.trim() === '') return 'passages without text';
  if (isForeign(question) || isForeign(body)) return 'a language other than English';
  if (!/\S\s+\S/.test(question)) return 'a search by one word or code';
  return question.length > LONGEST_QUESTION ? `a question of over ${LONGEST_QUESTION} characters` : undefined;
}

async function judgeBest<P extends Passage>(
  { model, threshold }: ModelVeto,
  question: string,
  passed: readonly P[],
  options: CallOptions,
): Promise<[P, AnswerJudgement][]> {
  // Those that only a lenient sigma passes are left out, so that a question's probability is the same at every sigma.
  const supporting = passed.filter(
    ({ zScore, demoted }, place) => place === 0 || (!demoted && (zScore === null || zScore >= SUPPORTING_SIGMA)),
  );
  const judged: [P, AnswerJudgement][] = [];
  for (const passage of supporting.slice(0, PASSAGES_JUDGED)) {
    const judgement = await readPassage(model, question, passage, options);
    judged.push([passage, judgement]);
    if (judgement.probability >= Math.max(SURE, threshold)) break;
  }
  return judged;
}

/** An extractive reader reads one passage at a time, up to the first in which it finds an answer. */
async function findSpan<P extends Passage>(
  reader: Reader,
  question: string,
  passages: readonly P[],
  options: CallOptions,
): Promise<Conclusion<P>['answer']> {
  for (const passage of passages.slice(0, PASSAGES_READ)) {
    const { margin, start, end } = (await reader.read([{ question, passage: passage.text }], options))[0]!;
    if (margin >= MIN_MARGIN) return { passage, start, end };
  }
  return undefined;
}
