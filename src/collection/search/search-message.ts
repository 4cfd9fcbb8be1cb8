// Searches for what a person typed: each question in it by itself, or the document that it asks for.
import type { Interpretation } from '../../conversation/interpret/interpret.ts';
import { questionText } from '../../core/question.ts';
import { unscored } from '../../gate/decide.ts';
import { cosine, normalise } from '../../math/vectors.ts';
import { isEnglish } from '../../models/english.ts';
import { lacksEnglishWords } from '../../text/language.ts';
import type { Collection } from '../collection.ts';
import { englishOnlyWarnings } from './gates.ts';
import { interpretQuestion } from './interpreting.ts';
import type { SearchPlan } from './plan.ts';
import { embedQuestions, type Question } from './questions.ts';
import { describe, type Evidence, NOTHING, type SearchResult } from './result.ts';
import { search } from './search.ts';

/** In characters: how much of each stretch of a document is evidence for its summary. */
const LONGEST_STRETCH = 2000;

/** The question must be valid. */
export async function searchMessage(collection: Collection, asked: Question, plan: SearchPlan): Promise<SearchResult> {
  const interpretation = await interpretQuestion(collection, asked, plan);
  const found = interpretation
    ? await searchInterpreted(collection, interpretation, plan)
    : { ...(await search(collection, asked, plan)), searchedQuestion: questionText(asked) ?? null };
  // Words that English lacks may be the corpus's jargon, so only a refusal makes them a sign of another language.
  const isUnread = found.refusal === 'noise' && lacksEnglishWords(found.searchedQuestion ?? '', isEnglish);
  const ofLanguage = isUnread && found.method === 'calibrated' ? await englishOnlyWarnings(collection) : [];
  return { ...found, warnings: [...new Set([...found.warnings, ...(interpretation?.warnings ?? []), ...ofLanguage])] };
}

async function searchInterpreted(
  collection: Collection,
  { steps: interpreted, parts, documentId }: Interpretation,
  plan: SearchPlan,
): Promise<SearchResult> {
  const searchedQuestion = parts.map(({ text }) => text).join(' ');
  if (documentId !== undefined)
    return { ...(await readDocument(collection, documentId, searchedQuestion, plan)), searchedQuestion, interpreted };
  const results: SearchResult[] = [];
  for (const { text, chances } of parts)
    results.push({ ...(await search(collection, text, plan, chances)), searchedQuestion: text });
  return { ...(results.length > 1 ? together(results, plan) : results[0]!), searchedQuestion, interpreted };
}

/** The figures are those of the best question. Each question with evidence keeps at least its best passage. */
function together(results: readonly SearchResult[], { maxResults }: SearchPlan): SearchResult {
  const [best] = results.toSorted(
    (a, b) => Number(b.hasEvidence) - Number(a.hasEvidence) || (b.zScore ?? 0) - (a.zScore ?? 0),
  );
  const answered = results.filter(({ hasEvidence }) => hasEvidence);
  return {
    ...best!,
    evidence: inTurns(answered.map(({ evidence }) => evidence)).slice(0, Math.max(maxResults, answered.length)),
    warnings: results.flatMap(({ warnings }) => warnings),
    parts: results.map(({ parts: _, interpreted: __, ...part }) => part),
  };
}

/** The first of each list, then the second of each, without repeats. */
export function inTurns(lists: readonly (readonly Evidence[])[]): Evidence[] {
  const placed = lists.flatMap((list) => list.map((passage, place) => ({ passage, place })));
  const all = placed.sort((a, b) => a.place - b.place).map(({ passage }) => passage);
  const keys = all.map(({ documentId, start, end }) => `${start} ${end} ${documentId}`);
  return all.filter((_, at) => keys.indexOf(keys[at]!) === at);
}

/** A document that was asked for by name needs no gate. Its evidence is stretches of it, evenly spread and in order. */
async function readDocument(
  collection: Collection,
  documentId: string,
  question: string,
  plan: SearchPlan,
): Promise<SearchResult> {
  const passages = (await collection.store.passagesOf(documentId)).sort((a, b) => a.start - b.start);
  const vector = normalise((await embedQuestions(collection, [question], plan))[0]!.vector);
  const count = Math.min(plan.maxResults, passages.length);
  const startOf = (stretch: number): number => Math.floor((stretch * passages.length) / count);
  const stretches = Array.from({ length: count }, (_, stretch) => {
    const [first, ...rest] = passages.slice(startOf(stretch), startOf(stretch + 1));
    const { end } = rest.findLast((other) => other.end - first!.start <= LONGEST_STRETCH) ?? first!;
    const passage = { ...first!, end: Math.max(end, first!.end) };
    return unscored({ passage, text: passage.searchText, similarity: cosine(vector, passage.vector) });
  });
  const evidence = (await describe(collection, stretches)).map((passage) => passage.evidence);
  return evidence.length > 0 ? { ...NOTHING, hasEvidence: true, evidence, refusal: null } : NOTHING;
}
