// The calibrated gate scores a question by its best hit, and compares that with what off-topic questions reach.
// Reranking every hit of a thousand such questions would take minutes. So the gate's own rule is to rerank only
// hits whose cheap score clears a floor. The same rule then serves real questions, and the calibration stays exact.
import type { CallOptions } from '../core/call.ts';
import { GroundwireError } from '../core/errors.ts';
import type { Reranker } from '../core/models.ts';
import { mapPaced } from '../core/paced.ts';
import { mean, standardDeviation } from '../math/statistics.ts';
import { identifiersOf, keywordsOf } from '../text/words.ts';
import bank from './bank.json' with { type: 'json' };
import { fitNull, type NullDistribution, type Significance, significanceOf } from './null-distribution.ts';
import { SUPPORTING_SIGMA } from './sigma.ts';

/** Model-written off-topic questions. */
export const BANK: readonly string[] = bank;

export interface Hit {
  /** Higher is closer. */
  readonly similarity: number;
  readonly text?: string;
  /** A hit that the guard put behind the rest. It can't open the gate while there are others. */
  readonly demoted?: boolean;
}

/** A question, or just its vector, and what the retriever found for it. */
export interface Trial<H extends Hit = Hit> {
  readonly question?: string;
  readonly hits: readonly H[];
}

/** Puts similarities on one scale for every embedder: that of off-topic questions' best ones. */
export interface Scale {
  readonly centre: number;
  readonly spread: number;
}

export interface Calibration extends Scale, NullDistribution {
  /** The id of the reranker that it was fitted with. */
  readonly reranker: string | null;
  /** Hits with a lower cheap score are not reranked for the decision. */
  readonly floor: number;
}

export type Judged<H> = H & Significance;

/** With fewer, even the lowest p-value that can be counted, 1/(n + 1), is above 2σ's. */
const MIN_OFF_TOPIC = 43;
/** Typical of MiniLM; only orders hits when the gate is off. */
export const USUAL_SCALE: Scale = { centre: 0.3, spread: 0.075 };

const HITS_JUDGED = 2;
const BANK_PAIRS = 240;
const KEYWORD_WEIGHT = 6;
const IDENTIFIER_WEIGHT = 4;
/** In logits, for each spread of cheap score. */
const CHEAP_WEIGHT = 0.7;
/** A score that answerable questions usually exceed. */
const SURE = 5;
/** Added to the score of a hit under the floor, which so ranks below every reranked one. */
const UNDER_FLOOR = -1000;
const NO_HIT = 2 * UNDER_FLOOR;

const NULL_RULES = {
  // A few bank questions are on topic in any broad corpus, so its highest scores are smoothed over. And everyone shares
  // the one bank, so its luck never averages out: the p-value is the upper end of a one-sided 90% interval.
  bank: { tailRank: 10, caution: 1.28 },
  own: { tailRank: 1, caution: 0 },
};

/** Names the scoring rule, so that a stored calibration is renewed when the rule changes. */
export const RULE: string = [HITS_JUDGED, BANK_PAIRS, KEYWORD_WEIGHT, IDENTIFIER_WEIGHT, CHEAP_WEIGHT].join();

/** Fits the null to the bank's trials, or to the user's own questions, for which the bound is conformal. */
export async function calibrate(
  trials: readonly Trial[],
  options: CallOptions & { readonly reranker?: Reranker; readonly source: 'bank' | 'own' },
): Promise<Calibration> {
  const { reranker, source } = options;
  demandEnoughOffTopic(trials.length);
  const best = trials.flatMap(({ hits }) => (hits.length > 0 ? Math.max(...hits.map((hit) => hit.similarity)) : []));
  const scale = { centre: mean(best) || 0, spread: standardDeviation(best) || USUAL_SCALE.spread };
  const shortlists = await mapPaced(trials, (trial) => shortlist(trial, scale));
  const cheap = shortlists.flatMap((hits) => hits.map((hit) => hit.cheap)).sort((a, b) => b - a);
  const floor = reranker && source === 'bank' ? (cheap[BANK_PAIRS] ?? NO_HIT) : NO_HIT;
  const rule = { ...scale, floor, reranker: reranker?.id ?? null };
  return { ...rule, ...fitNull(await scoreTrials(rule, trials, reranker, options), NULL_RULES[source]) };
}

/** True when the reranker is sure of answers to over 2% of the "off-topic" questions, so that they aren't that here. */
export function answersOffTopic({ reranker, scores }: Calibration): boolean {
  return reranker !== null && scores[Math.floor(scores.length / 50)]! > SURE;
}

export function demandEnoughOffTopic(count: number): void {
  if (count >= MIN_OFF_TOPIC) return;
  const message = `${count} off-topic questions are too few to calibrate on: give at least ${MIN_OFF_TOPIC}.`;
  throw new GroundwireError('INVALID_INPUT', message);
}

/** Each question's score: that of its best judged hit. */
export async function scoreTrials(
  rule: Scale & { readonly floor: number },
  trials: readonly Trial[],
  reranker: Reranker | undefined,
  options: CallOptions,
): Promise<number[]> {
  const shortlists = await mapPaced(trials, (trial) => shortlist(trial, rule));
  if (!reranker) return shortlists.map((hits) => hits[0]?.cheap ?? NO_HIT);
  const judged = shortlists.flatMap((hits, trial) =>
    hits.filter(({ cheap }) => cheap > rule.floor).map((hit) => ({ ...hit, trial })),
  );
  const logits = await reranker.rerank(
    judged.map(({ text = '', trial }) => ({ question: trials[trial]!.question ?? '', passage: text })),
    options,
  );
  const scores = shortlists.map((hits) => (hits[0] ? UNDER_FLOOR + hits[0].cheap : NO_HIT));
  for (const [index, { trial, cheap }] of judged.entries()) {
    scores[trial] = Math.max(scores[trial]!, logits[index]! + CHEAP_WEIGHT * cheap);
  }
  return scores;
}

/** Decides on a question, and ranks its hits. Those of a refused question are not all reranked, which saves time. */
export async function judge<H extends Hit>(
  calibration: Calibration,
  trial: Trial<H>,
  options: CallOptions & {
    readonly reranker?: Reranker;
    readonly sigma: number;
    /** Fetches more hits to rank, once the question has passed. */
    readonly widen?: () => Promise<readonly H[]>;
  },
): Promise<Significance & { readonly evidence: Judged<H>[]; readonly misses: Judged<H>[] }> {
  const reranker = options.reranker && remembering(options.reranker);
  const [score = NO_HIT] = await scoreTrials(calibration, [trial], reranker, options);
  const significance = significanceOf(calibration, score);
  const passed = trial.hits.length > 0 && significance.zScore >= options.sigma - 1e-9;
  const wider = passed && options.widen ? { ...trial, hits: await options.widen() } : trial;
  const ranked = await rank(wider, calibration, passed ? reranker : undefined, options);
  // No hit may look more significant than the question was found to be.
  const hits = ranked.map(({ hit, score: own }, place) => ({
    ...hit,
    ...significanceOf(
      calibration,
      place === 0 ? score : Math.min(score, passed || !reranker ? own : UNDER_FLOOR + own),
    ),
  }));
  const evidence = passed
    ? hits.filter(({ zScore }, place) => place === 0 || zScore >= Math.min(options.sigma, SUPPORTING_SIGMA))
    : [];
  return { ...significance, evidence, misses: hits.filter((hit) => !evidence.includes(hit)) };
}

/** Orders hits, best first, by reranker and cheap score together. */
export async function rank<H extends Hit>(
  trial: Trial<H>,
  scale: Scale,
  reranker: Reranker | undefined,
  options: CallOptions,
): Promise<{ hit: H; score: number }[]> {
  const { question = '', hits } = trial;
  const cheap = cheapScores(trial, scale);
  const logits = await reranker?.rerank(
    hits.map(({ text = '' }) => ({ question, passage: text })),
    options,
  );
  return hits
    .map((hit, index) => ({ hit, score: logits ? logits[index]! + CHEAP_WEIGHT * cheap[index]! : cheap[index]! }))
    .sort((a, b) => Number(a.hit.demoted ?? false) - Number(b.hit.demoted ?? false) || b.score - a.score);
}

/** Similarity in spreads, plus credit for holding the question's words, and more for its error code or part number. */
function cheapScores({ question = '', hits }: Trial, { centre, spread }: Scale): number[] {
  const keywords = [...new Set(keywordsOf(question))];
  const identifiers = identifiersOf(question);
  return hits.map(({ similarity, text = '' }) => {
    const held = new Set(keywords.length > 0 ? keywordsOf(text) : []);
    // The 2 keeps a question of one word from earning much.
    const share = keywords.filter((keyword) => held.has(keyword)).length / (keywords.length + 2);
    const identified =
      identifiers.length > 0 && identifiersOf(text).some((identifier) => identifiers.includes(identifier));
    return (similarity - centre) / spread + KEYWORD_WEIGHT * share + IDENTIFIER_WEIGHT * Number(identified);
  });
}

function shortlist(trial: Trial, scale: Scale): { text: string | undefined; cheap: number }[] {
  const kept = trial.hits.filter((hit) => !hit.demoted);
  const hits = kept.length > 0 ? kept : trial.hits;
  return cheapScores({ ...trial, hits }, scale)
    .map((cheap, index) => ({ text: hits[index]!.text, cheap }))
    .sort((a, b) => b.cheap - a.cheap)
    .slice(0, HITS_JUDGED);
}

/** Scores no pair twice. `known` may bring scores from an earlier run, and receives the new ones. */
export function remembering(
  reranker: Reranker,
  known = new Map<string, number>(),
  keyOf: (pair: unknown) => string = JSON.stringify,
): Reranker {
  return {
    id: reranker.id,
    async rerank(pairs, options) {
      const fresh = [...new Map(pairs.map((pair) => [keyOf(pair), pair]))].filter(([key]) => !known.has(key));
      const logits =
        fresh.length > 0
          ? await reranker.rerank(
              fresh.map(([, pair]) => pair),
              options,
            )
          : [];
      for (const [index, [key]] of fresh.entries()) known.set(key, logits[index]!);
      return pairs.map((pair) => known.get(keyOf(pair))!);
    },
  };
}
