import { type Collection, loadEmbedder, loadIndexSettings } from '../collection/collection.ts';
import { collectionOf, type Index } from '../collection/open-index.ts';
import { planSearch, SEARCH_KEYS, type SearchOptions, type SearchPlan } from '../collection/search/plan.ts';
import { validateQuestion } from '../collection/search/questions.ts';
import { loadVeto } from '../collection/search/veto.ts';
import { INTERPRETATION } from '../conversation/interpret/interpret.ts';
import { fingerprint } from '../core/hash.ts';
import { demandOptions, type Keys } from '../core/options.ts';
import { demand } from '../core/validate.ts';
import { SURE } from '../gate/answerability.ts';
import { BANK } from '../gate/fit.ts';
import { RULE } from '../gate/score.ts';
import { passes } from '../gate/sigma.ts';
import { answers } from '../gate/veto.ts';
import { type Estimate, estimateShare } from '../math/metrics.ts';
import { mean } from '../math/statistics.ts';
import { type Journal, openJournal } from './journal.ts';
import type { EvaluatedQuestion, GateEvaluation, GateRates, Retrieved } from './result.ts';
import { type Entry, entriesOf, RUN_KEYS, type RunOptions, runRows } from './run-rows.ts';
import { type Sweep, sweep } from './sweep.ts';

export interface QuestionToEvaluate {
  /** By default, its place in the list, from 1. */
  readonly id?: string;
  readonly text?: string;
  readonly vector?: ArrayLike<number>;
  /** The ids of the documents that answer it. Without any, it is unanswerable. */
  readonly relevant?: readonly string[];
}

export interface EvaluateGateOptions extends RunOptions, Omit<SearchOptions, 'awaitCalibration'> {
  readonly index: Index;
  readonly questions: readonly QuestionToEvaluate[];
}

const { awaitCalibration: _, ...SETTABLE } = SEARCH_KEYS;
const KEYS: Keys<EvaluateGateOptions> = { index: true, questions: true, ...SETTABLE, ...RUN_KEYS };

const SIGMAS = [0, 0.5, 1, 1.5, 2, 2.5, 3, 3.5, 4];
/** Beyond `SURE`, a search doesn't tell what a higher threshold would find. */
const ANSWER_THRESHOLDS = [0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, SURE];
const DOCUMENTS_AT_ONCE = 500;
const IDS_SHOWN = 5;

/** Searches an index, and measures what the gate passes and refuses, across sigma and beside plain top-k. */
export async function evaluateGate(options: EvaluateGateOptions): Promise<GateEvaluation> {
  demandOptions('evaluateGate', options, KEYS);
  return evaluateQuestionEntries(entriesOf('questions', options.questions), options);
}

/** The same for the rows of a file. */
export async function evaluateQuestionEntries(
  entries: readonly Entry<QuestionToEvaluate>[],
  { index, resume, ...options }: Omit<EvaluateGateOptions, 'questions'>,
): Promise<GateEvaluation> {
  const collection = collectionOf(index);
  // A run's figures must not depend on how far a calibration has got.
  const settings = await planSearch(collection, { ...options, awaitCalibration: true });
  const { sigma } = settings;
  const isGated = settings.gate !== 'off';
  const sigmas = isGated ? [...new Set([...SIGMAS, sigma])].sort((a, b) => a - b) : [sigma];

  const { done, errors, resumed, warnings } = await runRows(entries, {
    ...options,
    task: 'Searching',
    rowsAtOnce: 1,
    journal: resume ? await journalFor(collection, sigmas, settings) : undefined,
    contentOf(row) {
      demand(Object(row) === row, 'A question', 'an object with `text` or `vector`', row, 'INVALID_INPUT');
      validateQuestion(collection, row);
      const ids = row.relevant ?? [];
      const areIds = Array.isArray(ids) && ids.every((id) => typeof id === 'string');
      demand(areIds, '`relevant`', 'a list of document ids', ids, 'INVALID_INPUT');
      return [row.text, row.vector];
    },
    work: async ([row], call) => [await sweep(collection, row!, sigmas, { ...settings, ...call })],
  });

  const rows = done.map(
    ({ id, value, result: { pValue, zScore, answerProbability, bySigma, topK } }): EvaluatedQuestion => {
      const retrieved = bySigma[sigmas.indexOf(sigma)]!;
      const relevant = [...new Set(value.relevant)];
      const hasEvidence = retrieved.length > 0;
      return {
        id,
        text: value.text ?? null,
        relevant,
        hasEvidence,
        pValue,
        zScore,
        answerProbability,
        retrieved,
        topK,
      };
    },
  );
  const answerable = rows.filter(({ relevant }) => relevant.length > 0).length;
  const ratesAt = (step: number): GateRates => ratesOf(rows, (row) => done[row]!.result.bySigma[step]!);
  const searchWarnings = done.flatMap(({ result }) => result.warnings);
  const method = done[0]?.result.method ?? settings.gate;
  const veto = await loadVeto(collection, method, settings);
  const answerThreshold = veto && 'model' in veto ? veto.threshold : null;
  const isSwept = answerThreshold !== null && method === 'calibrated';
  return {
    kind: 'gate',
    method,
    sigma: isGated ? sigma : null,
    answerThreshold,
    k: settings.maxResults,
    counts: { questions: rows.length, answerable, unanswerable: rows.length - answerable },
    gated: ratesAt(sigmas.indexOf(sigma)),
    topK: ratesOf(rows, (row) => rows[row]!.topK),
    bySigma: isGated ? sigmas.map((each, step) => ({ sigma: each, ...ratesAt(step) })) : [],
    byAnswerThreshold: isSwept ? sweepAnswerThreshold(rows, sigma, answerThreshold) : [],
    rows,
    errors,
    resumed,
    warnings: [...new Set([...(await relevanceWarnings(collection, rows)), ...searchWarnings, ...warnings])],
  };
}

function sweepAnswerThreshold(
  rows: readonly EvaluatedQuestion[],
  sigma: number,
  inForce: number,
): GateEvaluation['byAnswerThreshold'] {
  return [...new Set([...ANSWER_THRESHOLDS, inForce])]
    .sort((a, b) => a - b)
    .map((answerThreshold) => {
      const passed = ({ hasEvidence, zScore, answerProbability }: EvaluatedQuestion): boolean =>
        answerProbability === null
          ? hasEvidence
          : passes(zScore!, sigma) && answers(answerProbability, answerThreshold);
      const shareOf = (isAnswerable: boolean): Estimate | null =>
        estimateShare(rows.flatMap((row) => (row.relevant.length > 0 === isAnswerable ? Number(passed(row)) : [])));
      return { answerThreshold, answerablePassed: shareOf(true), falseAlarms: shareOf(false) };
    });
}

function ratesOf(rows: readonly EvaluatedQuestion[], retrievedFor: (row: number) => Retrieved): GateRates {
  const all = rows.map(({ relevant }, row) => ({ relevant, retrieved: retrievedFor(row) }));
  const answerable = all.filter(({ relevant }) => relevant.length > 0);
  const unanswerable = all.filter(({ relevant }) => relevant.length === 0);
  const recalls = answerable.map(({ relevant, retrieved }) =>
    mean(relevant.map((id) => Number(retrieved.includes(id)))),
  );
  const passed = ({ retrieved }: { retrieved: Retrieved }): number => Number(retrieved.length > 0);
  return {
    answerablePassed: estimateShare(answerable.map(passed)),
    falseAlarms: estimateShare(unanswerable.map(passed)),
    recall: estimateShare(recalls),
    hitRate: estimateShare(recalls.map(Math.ceil)),
    passages: mean(all.map(({ retrieved }) => retrieved.length)) || 0,
  };
}

async function relevanceWarnings(collection: Collection, rows: readonly EvaluatedQuestion[]): Promise<string[]> {
  const named = new Set(rows.flatMap(({ relevant }) => relevant));
  if (named.size === 0)
    return rows.length > 0 ? ['No question has `relevant` ids, so all of them count as unanswerable.'] : [];
  const held = new Set((await collection.store.catalog()).map(({ id }) => id));
  const lacking = [...named].filter((id) => !held.has(id)).map((id) => JSON.stringify(id));
  if (lacking.length === 0) return [];
  const shown = lacking.slice(0, IDS_SHOWN).join(', ') + (lacking.length > IDS_SHOWN ? ', …' : '');
  const example = held.size > 0 ? ` Its ids look like ${JSON.stringify([...held][0])}.` : '';
  return [`The corpus lacks ${lacking.length} of the \`relevant\` ids, which lowers recall: ${shown}.${example}`];
}

async function journalFor(
  collection: Collection,
  sigmas: readonly number[],
  options: SearchPlan,
): Promise<Journal<Sweep>> {
  const { store, settings } = collection;
  // A revision only counts writes, and an index that is built anew starts again. So the documents count too.
  const ids = (await store.catalog()).map(({ id }) => id);
  let contents = '';
  for (let start = 0; start < ids.length; start += DOCUMENTS_AT_ONCE) {
    const documents = await store.documents(ids.slice(start, start + DOCUMENTS_AT_ONCE));
    contents = fingerprint([contents, documents.map(({ id, hash }) => `${id} ${hash}`).sort()]);
  }
  const guardAndGate = [await settings.get('repair'), await settings.get('off-topic')];
  const stored = [await store.revision(), await loadIndexSettings(collection), ...guardAndGate];
  const { gate, maxResults, minResults, where, guard, guardSample, leveragePercentile, leveragePool } = options;
  const veto = await loadVeto(collection, gate, options);
  const vetoing = veto && ('reader' in veto ? [veto.reader.id] : [veto.model.id, veto.threshold, veto.isRequired]);
  const gating = [RULE, BANK, INTERPRETATION, options.interpret, sigmas, gate, maxResults, minResults, vetoing, where];
  return openJournal(
    [contents, stored, gating, [guard, guardSample, leveragePercentile, leveragePool]],
    [(await loadEmbedder(collection))?.id, collection.reranker?.id, vetoing?.[0] as string | undefined],
  );
}
