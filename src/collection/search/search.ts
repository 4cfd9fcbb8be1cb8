import type { CallOptions } from '../../core/call.ts';
import type { Location, Metadata, Span } from '../../core/document.ts';
import { CALL_KEYS, type Keys } from '../../core/options.ts';
import { demand, demandCount, demandList, demandOneOf } from '../../core/validate.ts';
import { locate } from '../../documents/locate.ts';
import { findShortAnswer, type ShortAnswer } from '../../gate/answerability.ts';
import { DEFAULT_SIGMA, STRICTNESS_KEYS, type Strictness, sigmaOf } from '../../gate/sigma.ts';
import type { Where } from '../../store/store.ts';
import { type Collection, remember } from '../collection.ts';
import { decide, GATES, type GateReport, type ScoredCandidate, UNGATED } from './gates.ts';
import { GUARDS, type GuardOptions, resolveScope } from './guard.ts';
import { embedQuestions, type Question, validateQuestion } from './questions.ts';
import { distinct, retrieve } from './retrieve.ts';

export interface SearchSettings extends Strictness, GuardOptions {
  /** Default "calibrated". */
  readonly gate?: (typeof GATES)[number];
  /** Default 5. */
  readonly maxResults?: number;
  /** For the noise-floor gate: lowers sigma until this many passages are significant. */
  readonly minResults?: number;
  /** Also asks an extractive reader whether a passage holds the answer. */
  readonly requireAnswer?: boolean;
  /** With a new `where`, waits for its own calibration instead of using the whole collection's meanwhile. */
  readonly awaitCalibration?: boolean;
}

export interface SearchOptions extends SearchSettings, CallOptions {
  readonly where?: Where;
}

export const SETTINGS_KEYS: Keys<SearchSettings> = {
  ...STRICTNESS_KEYS,
  gate: true,
  maxResults: true,
  minResults: true,
  requireAnswer: true,
  awaitCalibration: true,
  guard: true,
  guardSample: true,
  leveragePercentile: true,
  leveragePool: true,
};
export const SEARCH_KEYS: Keys<SearchOptions> = { where: true, ...SETTINGS_KEYS, ...CALL_KEYS };

export interface Evidence extends Span, Location {
  readonly documentId: string;
  readonly text: string;
  readonly similarity: number;
  /** Null with the gate off, like `pValue`. */
  readonly zScore: number | null;
  readonly pValue: number | null;
  readonly title?: string;
  readonly metadata?: Metadata;
}

export interface SearchResult extends GateReport {
  readonly hasEvidence: boolean;
  /** Best first. Empty when `hasEvidence` is false. */
  readonly evidence: readonly Evidence[];
  /** The best passages that fell short. */
  readonly nearestMisses: readonly Evidence[];
  /** Why there is no evidence, or null when there is. */
  readonly refusal: 'noise' | 'no-answer' | 'no-passages' | null;
  /** Set by `requireAnswer`. */
  readonly shortAnswer: ShortAnswer | null;
  /** "repair" only when vectors were in fact repaired. */
  readonly guard: 'repair' | 'filter' | null;
}

const MISSES_SHOWN = 3;
const NOTHING: SearchResult = {
  hasEvidence: false,
  ...UNGATED,
  evidence: [],
  nearestMisses: [],
  refusal: 'no-passages',
  shortAnswer: null,
  guard: null,
};

export async function search(
  collection: Collection,
  question: Question,
  options: SearchOptions,
): Promise<SearchResult> {
  validateSettings(options);
  validateQuestion(collection, question);

  const { gate = 'calibrated', maxResults = 5, minResults = 0 } = options;
  const sigma = sigmaOf(options) ?? (await collection.store.settings.get<number>('sigma')) ?? DEFAULT_SIGMA;

  if (await isEmpty(collection, options.where)) return { ...NOTHING, method: gate };

  const scope = await resolveScope(collection, options);
  const [embedded] = await embedQuestions(collection, [question], options);
  const { report, passed, missed } = await decide(collection, scope, embedded!, {
    ...options,
    gate,
    sigma,
    maxResults,
    minResults,
  });
  const found = await describe(collection, distinct(scope, passed).slice(0, maxResults));
  const misses = await describe(collection, missed.slice(0, MISSES_SHOWN));

  const shortAnswer = options.requireAnswer
    ? await findShortAnswer(collection.reader, embedded!.text, found, options)
    : null;
  const unanswered = options.requireAnswer === true && found.length > 0 && !shortAnswer;
  const hasEvidence = found.length > 0 && !unanswered;
  return {
    hasEvidence,
    ...report,
    evidence: hasEvidence ? found : [],
    nearestMisses: unanswered ? found.slice(0, MISSES_SHOWN) : misses,
    refusal: hasEvidence ? null : unanswered ? 'no-answer' : misses.length > 0 ? 'noise' : 'no-passages',
    shortAnswer,
    guard: scope.filter ? 'filter' : scope.repair ? 'repair' : null,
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
  const [trial] = await retrieve(
    collection,
    scope,
    await embedQuestions(collection, [question], options),
    { byVector: k, byKeyword: 0 },
    options,
  );
  const evidence = await describe(
    collection,
    trial!.hits.map((hit) => ({ ...hit, zScore: null, pValue: null })),
  );
  return evidence.length > 0 ? { ...NOTHING, hasEvidence: true, evidence, refusal: null } : NOTHING;
}

async function isEmpty(collection: Collection, where: Where | undefined): Promise<boolean> {
  const key = `empty ${JSON.stringify(where)} ${await collection.store.revision()}`;
  return remember(collection, key, async () => (await collection.store.census(where)).passages === 0);
}

export function validateSettings(options: SearchOptions): void {
  demandOneOf('gate', options.gate, GATES);
  demandOneOf('guard', options.guard, GUARDS);
  demandCount('maxResults', options.maxResults, 1);
  demandCount('minResults', options.minResults, 0);
  demandCount('leveragePool', options.leveragePool, 1);
  demandList('guardSample', options.guardSample);
  sigmaOf(options);
  demand(
    !options.minResults || options.gate === 'noise-floor',
    'With minResults, gate',
    '"noise-floor"',
    options.gate ?? 'calibrated',
  );
  demand(
    !options.guardSample || (options.guard ?? 'repair') === 'repair',
    'With a guard sample, guard',
    '"repair"',
    options.guard,
  );
  // An undefined tenant id must not quietly match everything.
  const isScalar = (value: unknown): boolean => ['string', 'number', 'boolean'].includes(typeof value);
  demand(options.where === undefined || options.where?.constructor === Object, 'where', 'an object', options.where);
  for (const [key, value] of Object.entries(options.where ?? {})) {
    demand([value].flat().every(isScalar), `where.${key}`, 'a string, number or boolean, or a list of them', value);
  }
}

async function describe(collection: Collection, candidates: readonly ScoredCandidate[]): Promise<Evidence[]> {
  const ids = [...new Set(candidates.map(({ passage }) => passage.documentId))];
  const documents = new Map((await collection.store.documents(ids)).map((document) => [document.id, document]));
  // An update since the search gives its passages new ids, and would make these offsets wrong.
  const current = new Set(
    (await collection.store.passages(candidates.map(({ passage }) => passage.id))).map(({ id }) => id),
  );
  return candidates.flatMap(({ passage: { id, documentId, start, end }, similarity, zScore, pValue }) => {
    const document = documents.get(documentId);
    if (!document || !current.has(id)) return [];
    const { text, title, metadata } = document;
    const described = { ...locate(document, start), ...(title && { title }), ...(metadata && { metadata }) };
    return { documentId, text: text.slice(start, end), start, end, similarity, zScore, pValue, ...described };
  });
}
