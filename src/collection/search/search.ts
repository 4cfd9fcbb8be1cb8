import { conclude, PASSAGES_JUDGED } from '../../gate/answerability.ts';
import { decide, type FittedGate, type Retrieved, unscored } from '../../gate/decide.ts';
import { rank } from '../../gate/score.ts';
import type { Where } from '../../store/store.ts';
import { isForeign } from '../../text/language.ts';
import { identifiersOf } from '../../text/words.ts';
import { type Collection, rememberUntilWrite } from '../collection.ts';
import { englishOnlyWarnings, loadOrFitGate, NOT_ENGLISH } from './gates.ts';
import { resolveScope, type SearchScope } from './guard.ts';
import type { SearchOptions, SearchPlan } from './plan.ts';
import { embedQuestions, type Question } from './questions.ts';
import {
  type Described,
  describe,
  type Evidence,
  NOTHING,
  type SearchResult,
  shortAnswerIn,
  withJudgement,
} from './result.ts';
import { type Candidate, distinct, findCandidates, GATE_DEPTH, leading, widen, withNamedRows } from './retrieve.ts';
import { traceGate, traceSearch } from './spans.ts';
import { loadVeto } from './veto.ts';

/** A question's candidates, with the gate that is to decide on them. */
interface Retrieval extends Retrieved<Candidate> {
  readonly scope: SearchScope;
  readonly gate: FittedGate;
  /** The question's words, even where the gate goes by its vector alone. */
  readonly text: string | undefined;
}

const MISSES_SHOWN = 3;
/** Reranking is most of a question's time. On four corpora, all twelve add at most two points of hit@5. */
const FEWEST_RERANKED = 6;

/** Searches for one valid question, as it is. With more `chances` than one, the gate demands that much more. */
export async function search(
  collection: Collection,
  question: Question,
  plan: SearchPlan,
  chances = 1,
): Promise<SearchResult> {
  const retrieval = await traceSearch(() => retrieve(collection, question, plan));
  return traceGate(() => decideOn(retrieval && { ...retrieval, chances }, plan));
}

/** Finds a question's candidates, behind the guard. Undefined when there is no passage to search. */
async function retrieve(collection: Collection, question: Question, plan: SearchPlan): Promise<Retrieval | undefined> {
  if (await isEmpty(collection, plan.where)) return undefined;
  const scope = await resolveScope(collection, plan);
  const { text, vector } = (await embedQuestions(collection, [question], plan))[0]!;
  const gate = await loadOrFitGate(scope, text, plan);
  const asked = gate.usesText ? { text, vector } : { vector };
  const depth = gate.method === 'noise-floor' ? { ...GATE_DEPTH, byKeyword: 0 } : GATE_DEPTH;
  const trial = (await findCandidates(scope, [asked], depth, plan))[0]!;
  const upTo = (count: number): Promise<readonly Candidate[]> => widen(scope, asked, trial.hits, count, plan);

  const retrieval = { ...trial, scope, gate, text };
  if (gate.method === 'calibrated') {
    const finalists = async (): Promise<readonly Candidate[]> => {
      const ranked = await rank({ ...trial, hits: await upTo(plan.maxResults) }, gate.calibration, undefined, plan);
      const hits = ranked.map(({ hit }) => hit);
      return withNamedRows(text, leading(scope, hits, Math.max(plan.maxResults + 1, FEWEST_RERANKED)));
    };
    return { ...retrieval, finalists };
  }
  if (gate.method === 'off') return { ...retrieval, hits: withNamedRows(text, await upTo(plan.maxResults)) };
  // One more than can be returned, so that there is nearest noise to show.
  return { ...retrieval, hits: distinct(scope, await upTo(Math.max(plan.maxResults, plan.minResults) + 1)) };
}

/** Puts the candidates to the gate, and gives the evidence in the documents' own words. */
async function decideOn(retrieval: Retrieval | undefined, plan: SearchPlan): Promise<SearchResult> {
  if (!retrieval) return { ...NOTHING, method: plan.gate };
  const { scope, gate, text: question } = retrieval;
  const { collection } = scope;
  const decision = await decide(gate, retrieval, plan);
  const best = distinct(scope, decision.passed).slice(0, Math.max(plan.maxResults, PASSAGES_JUDGED));
  const passed = await describe(collection, best);
  const missed = await describe(collection, decision.missed.slice(0, MISSES_SHOWN));
  const veto = await loadVeto(collection, gate.method, plan);
  const isKnown = async (name: string): Promise<boolean> =>
    (await collection.store.matching([identifiersOf(name)[0] ?? name], { count: 1, where: scope.where }))[0]!.length >
    0;
  const conclusion = await conclude({ question, passed, missed, isKnown }, veto, plan);

  const { refusal, answerProbability, answerThreshold, answer, warning } = conclusion;
  const show = (passage: Described): Evidence => withJudgement(passage.evidence, conclusion.judgements.get(passage));
  const nearest = passed[0] ?? missed[0];
  const isUnread = gate.method === 'calibrated' && question !== undefined && isForeign(nearest?.body ?? '');
  const warnings = [
    ...new Set([...decision.report.warnings, ...(isUnread ? await englishOnlyWarnings(collection) : [])]),
  ];
  return {
    ...NOTHING,
    ...decision.report,
    ...{ hasEvidence: refusal === null, refusal, answerProbability, answerThreshold },
    evidence: conclusion.evidence.map(show),
    nearestMisses: conclusion.misses.slice(0, MISSES_SHOWN).map(show),
    shortAnswer: answer ? shortAnswerIn(answer.passage.evidence, answer) : null,
    guard: scope.filter ? 'filter' : scope.repair ? 'repair' : null,
    warnings: warning && !warnings.includes(NOT_ENGLISH) ? [...warnings, warning] : warnings,
  };
}

/** What a RAG application without groundwire would pass on: the nearest passages, whatever they are. */
export async function plainTopK(
  collection: Collection,
  question: Question,
  k: number,
  options: SearchOptions,
): Promise<SearchResult> {
  if (await isEmpty(collection, options.where)) return NOTHING;
  const scope = await resolveScope(collection, { where: options.where, guard: 'off' });
  const embedded = await embedQuestions(collection, [question], options);
  const [trial] = await findCandidates(scope, embedded, { byVector: k, byKeyword: 0 }, options);
  const evidence = (await describe(collection, trial!.hits.map(unscored))).map((passage) => passage.evidence);
  return evidence.length > 0 ? { ...NOTHING, hasEvidence: true, evidence, refusal: null } : NOTHING;
}

async function isEmpty(collection: Collection, where: Where | undefined): Promise<boolean> {
  const key = `empty ${JSON.stringify(where)}`;
  return rememberUntilWrite(collection, key, async () => (await collection.store.census(where)).passages === 0);
}
