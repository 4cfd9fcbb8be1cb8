import { INTERPRET, type Step } from '../../conversation/interpret/interpret.ts';
import type { AnswerJudgement } from '../../core/answerability.ts';
import type { CallOptions } from '../../core/call.ts';
import type { Location, Metadata, Span } from '../../core/document.ts';
import { CALL_KEYS, type Keys } from '../../core/options.ts';
import { demand, demandCount, demandList, demandOneOf } from '../../core/validate.ts';
import { locate } from '../../documents/locate.ts';
import { bodyOf } from '../../documents/passages.ts';
import { urlOf } from '../../documents/url.ts';
import { type AnswerReport, conclude, PASSAGES_JUDGED, type Passage } from '../../gate/answerability.ts';
import {
  decide,
  type FittedGate,
  GATES,
  type GateReport,
  type Retrieved,
  type Scored,
  UNGATED,
  unscored,
} from '../../gate/decide.ts';
import { resolveSigma, STRICTNESS_KEYS, type Strictness, sigmaOf } from '../../gate/sigma.ts';
import { VETO_KEYS, type VetoSettings, validateVeto } from '../../gate/veto.ts';
import type { Where } from '../../store/store.ts';
import { isForeign } from '../../text/language.ts';
import { identifiersOf } from '../../text/words.ts';
import { type Collection, rememberUntilWrite } from '../collection.ts';
import { englishOnlyWarnings, loadOrFitGate, NOT_ENGLISH } from './gates.ts';
import { GUARDS, type GuardOptions, resolveScope, type SearchScope } from './guard.ts';
import type { InterpretOptions } from './interpreting.ts';
import { embedQuestions, type Question } from './questions.ts';
import { type Candidate, distinct, findCandidates, GATE_DEPTH, widen } from './retrieve.ts';
import { traceGate, traceSearch } from './spans.ts';
import { loadVeto } from './veto.ts';

export interface SearchSettings extends Strictness, VetoSettings, GuardOptions {
  /** Default "calibrated". */
  readonly gate?: (typeof GATES)[number];
  /** Default 5. */
  readonly maxResults?: number;
  /** For the noise-floor gate: lowers sigma until this many passages are significant. */
  readonly minResults?: number;
  /** With a new `where`, waits for its own calibration instead of using the whole collection's meanwhile. */
  readonly awaitCalibration?: boolean;
}

export interface SearchOptions extends SearchSettings, InterpretOptions, CallOptions {
  readonly where?: Where;
}

export const SETTINGS_KEYS: Keys<SearchSettings> = {
  ...STRICTNESS_KEYS,
  gate: true,
  maxResults: true,
  minResults: true,
  ...VETO_KEYS,
  awaitCalibration: true,
  guard: true,
  guardSample: true,
  leveragePercentile: true,
  leveragePool: true,
};
export const SEARCH_KEYS: Keys<SearchOptions> = { where: true, interpret: true, ...SETTINGS_KEYS, ...CALL_KEYS };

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

/** Options that have been checked, with every default filled in. */
export type SearchPlan = SearchOptions & Required<Pick<SearchSettings, 'gate' | 'sigma' | 'maxResults' | 'minResults'>>;

/** A question's candidates, with the gate that is to decide on them. */
interface Retrieval extends Retrieved<Candidate> {
  readonly scope: SearchScope;
  readonly gate: FittedGate;
  /** The question's words, even where the gate goes by its vector alone. */
  readonly text: string | undefined;
}

/** Lets every candidate through, with its score: no z-score is this low. */
export const WIDE_OPEN = {
  sigma: -1000,
  falseAlarmRate: undefined,
  minResults: 0,
  answerability: false,
  requireAnswer: false,
} as const;

const MISSES_SHOWN = 3;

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

/** The call's options over those that the index was opened with. */
export async function planSearch(collection: Collection, options: SearchOptions): Promise<SearchPlan> {
  const defaults = collection.options as SearchSettings;
  const given = Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
  const sigma = resolveSigma(options, sigmaOf(defaults) ?? (await collection.settings.get('sigma')));
  const merged = { ...defaults, ...given, sigma, falseAlarmRate: undefined };
  validateSettings(merged);
  const { gate = 'calibrated', maxResults = 5, minResults = 0 } = merged;
  return { ...merged, gate, maxResults, minResults };
}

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
  if (gate.method === 'calibrated') return { ...retrieval, widen: () => upTo(plan.maxResults) };
  if (gate.method === 'off') return { ...retrieval, hits: await upTo(plan.maxResults) };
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

function withJudgement(evidence: Evidence, judgement: AnswerJudgement | undefined): Evidence {
  if (!judgement) return evidence;
  const judged = { ...evidence, answerProbability: judgement.probability };
  judgements.set(judged, judgement);
  return judged;
}

function shortAnswerIn({ documentId, text, start: offset }: Evidence, { start, end }: Span): ShortAnswer {
  return { documentId, text: text.slice(start, end), start: offset + start, end: offset + end };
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

export function validateSettings(options: SearchOptions): void {
  demandOneOf('gate', options.gate, GATES);
  demandOneOf('guard', options.guard, GUARDS);
  demandOneOf('interpret', options.interpret, INTERPRET);
  demandCount('maxResults', options.maxResults, 1);
  demandCount('minResults', options.minResults, 0);
  demandCount('leveragePool', options.leveragePool, 1);
  demandList('guardSample', options.guardSample);
  sigmaOf(options);
  validateVeto(options);
  const { gate = 'calibrated', guard = 'repair' } = options;
  demand(!options.minResults || gate === 'noise-floor', 'With minResults, gate', '"noise-floor"', gate);
  demand(!options.guardSample || guard === 'repair', 'With a guard sample, guard', '"repair"', guard);
  // An undefined tenant id must not quietly match everything.
  const isScalar = (value: unknown): boolean => ['string', 'number', 'boolean'].includes(typeof value);
  demand(options.where === undefined || options.where?.constructor === Object, 'where', 'an object', options.where);
  for (const [key, value] of Object.entries(options.where ?? {})) {
    demand([value].flat().every(isScalar), `where.${key}`, 'a string, number or boolean, or a list of them', value);
  }
}

type Described = Passage & { readonly evidence: Evidence };

export async function describe(collection: Collection, candidates: readonly Scored<Candidate>[]): Promise<Described[]> {
  const ids = [...new Set(candidates.map(({ passage }) => passage.documentId))];
  const documents = new Map((await collection.store.documents(ids)).map((document) => [document.id, document]));
  // An update since the search gives its passages new ids, and would make these offsets wrong.
  const stillStored = await collection.store.passages(candidates.map(({ passage }) => passage.id));
  const current = new Set(stillStored.map(({ id }) => id));
  return candidates.flatMap(
    ({ passage: { id, documentId, start, end, searchText }, similarity, zScore, pValue, demoted }) => {
      const document = documents.get(documentId);
      if (!document || !current.has(id)) return [];
      const { text, title, metadata } = document;
      const described = { ...locate(document, start), ...(title && { title }), ...(metadata && { metadata }) };
      const body = bodyOf(searchText);
      const context = searchText.slice(0, searchText.length - body.length);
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
      return { evidence, text: evidence.text, body, context, zScore, demoted };
    },
  );
}
