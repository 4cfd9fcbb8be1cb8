import type { Collection } from '../collection/collection.ts';
import { interpretQuestion } from '../collection/search/interpreting.ts';
import type { SearchPlan } from '../collection/search/plan.ts';
import { embedQuestions, type Question } from '../collection/search/questions.ts';
import type { Evidence, SearchResult } from '../collection/search/result.ts';
import { plainTopK } from '../collection/search/search.ts';
import { searchMessage } from '../collection/search/search-message.ts';
import { questionText } from '../core/question.ts';
import { evidenceAt } from '../gate/decide.ts';
import type { Retrieved } from './result.ts';

/** What one question gets at each sigma, and from plain top-k. */
export interface Sweep extends Pick<SearchResult, 'method' | 'pValue' | 'zScore' | 'answerProbability' | 'warnings'> {
  readonly bySigma: readonly Retrieved[];
  readonly topK: Retrieved;
}

/** `sigmas` must rise. One search at the lowest tells what the others would find, unless an option says otherwise. */
export async function sweep(
  collection: Collection,
  asked: Question,
  sigmas: readonly number[],
  options: SearchPlan,
): Promise<Sweep> {
  const [embedded] = await embedQuestions(collection, [asked], options);
  const question = { text: questionText(asked), vector: embedded!.vector };
  // With its vector, a question is searched as typed, and needn't be embedded again.
  const searched = (await interpretQuestion(collection, asked, options)) ? asked : question;
  const searchAt = (sigma: number): Promise<SearchResult> => searchMessage(collection, searched, { ...options, sigma });
  const loosest = await searchAt(sigmas[0]!);
  // A reader sees other passages at each sigma, as does the answerability model behind the noise floor.
  // `minResults` moves sigma, and the filter ranks out of score order.
  const isReadAnew = collection.reader !== undefined && options.requireAnswer;
  const isJudgedAnew = loosest.method !== 'calibrated' && loosest.answerProbability !== null;
  const hasOneScore = loosest.parts.length === 0 && !loosest.interpreted.includes('document');
  const mustSearchEach = !hasOneScore || isReadAnew || isJudgedAnew || options.minResults || options.guard === 'filter';
  const bySigma = [loosest.evidence];
  for (const sigma of sigmas.slice(1))
    bySigma.push(mustSearchEach ? (await searchAt(sigma)).evidence : evidenceAt(loosest, loosest.evidence, sigma));

  const { evidence: nearest } = await plainTopK(collection, question, options.maxResults, options);
  const { method, pValue, zScore, answerProbability, warnings } = loosest;
  return {
    method,
    pValue,
    zScore,
    answerProbability,
    warnings,
    bySigma: bySigma.map(documentsOf),
    topK: documentsOf(nearest),
  };
}

function documentsOf(evidence: readonly Evidence[]): Retrieved {
  return evidence.map(({ documentId }) => documentId);
}
