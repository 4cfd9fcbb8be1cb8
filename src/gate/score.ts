// The calibrated gate scores a question by its best hit, and compares that with what off-topic questions reach.
// Reranking every hit of a thousand such questions would take minutes. So the gate's own rule is to rerank only
// hits whose first-stage score clears a floor. The same rule then serves real questions, and the calibration stays exact.
import type { CallOptions } from '../core/call.ts';
import type { QuestionAndPassage, Reranker } from '../core/models.ts';
import { mapPaced } from '../core/paced.ts';
import { identifiersOf, keywordsOf } from '../text/words.ts';

export interface Hit {
  /** Higher is closer. */
  readonly similarity: number;
  readonly text?: string;
  /** What the reranker reads in place of `text` to order the hit. The gate's decision never goes by it. */
  readonly narrowed?: string;
  /** A hit that the guard put behind the rest. It can't open the gate while there are others. */
  readonly demoted?: boolean;
}

/** A question, or just its vector, and what the retriever found for it. */
export interface Trial<H extends Hit = Hit> {
  readonly question?: string;
  readonly hits: readonly H[];
  /** How many searches its message made or chose among. Its p-value is multiplied by that, as Bonferroni does. */
  readonly chances?: number;
}

/** Puts similarities on one scale for every embedder: that of off-topic questions' best ones. */
export interface Scale {
  readonly centre: number;
  readonly spread: number;
}

export interface ScoringRule extends Scale {
  /** Hits with a lower first-stage score are not reranked for the decision. */
  readonly floor: number;
}

/** Typical of MiniLM; only orders hits when the gate is off. */
export const USUAL_SCALE: Scale = { centre: 0.3, spread: 0.075 };

const HITS_JUDGED = 2;
const KEYWORD_WEIGHT = 6;
const IDENTIFIER_WEIGHT = 4;
/** In logits, for each spread of first-stage score. */
const FIRST_STAGE_WEIGHT = 0.7;
/** How many pairs of the bank's trials are reranked, which sets the floor. */
export const BANK_PAIRS = 240;
/** Added to the score of a hit that the reranker didn't read, which so ranks below every hit that it did. */
export const NOT_RERANKED = -1000;
export const NO_HIT: number = 2 * NOT_RERANKED;

/** Names the scoring rule, so that a stored calibration is renewed when the rule changes. */
export const RULE: string = [HITS_JUDGED, BANK_PAIRS, KEYWORD_WEIGHT, IDENTIFIER_WEIGHT, FIRST_STAGE_WEIGHT].join();

/** Each question's score: that of its best judged hit. */
export async function scoreTrials(
  rule: ScoringRule,
  trials: readonly Trial[],
  reranker: Reranker | undefined,
  options: CallOptions,
): Promise<number[]> {
  const shortlists = await mapPaced(trials, (trial) => shortlist(trial, rule));
  if (!reranker) return shortlists.map(([best]) => best?.firstStageScore ?? NO_HIT);
  const judged = shortlists.flatMap((pairs, trial) =>
    pairs.filter(({ firstStageScore }) => firstStageScore > rule.floor).map((pair) => ({ ...pair, trial })),
  );
  const pairs = judged.map(({ question, passage }) => ({ question, passage }));
  const logits = await reranker.rerank(pairs, options);
  const scores = shortlists.map(([best]) => (best ? NOT_RERANKED + best.firstStageScore : NO_HIT));
  for (const [index, { trial, firstStageScore }] of judged.entries()) {
    scores[trial] = Math.max(scores[trial]!, logits[index]! + FIRST_STAGE_WEIGHT * firstStageScore);
  }
  return scores;
}

/** Orders hits, best first, by reranker and first-stage score together. */
export async function rank<H extends Hit>(
  trial: Trial<H>,
  scale: Scale,
  reranker: Reranker | undefined,
  options: CallOptions,
): Promise<{ hit: H; score: number }[]> {
  const { question = '', hits } = trial;
  const pairs = hits.map(({ text = '', narrowed = text }) => ({ question, passage: narrowed }));
  const logits = await reranker?.rerank(pairs, options);
  return firstStageScores(trial, scale)
    .map((first, index) => ({ hit: hits[index]!, score: logits ? logits[index]! + FIRST_STAGE_WEIGHT * first : first }))
    .sort((a, b) => Number(a.hit.demoted ?? false) - Number(b.hit.demoted ?? false) || b.score - a.score);
}

/** Similarity in spreads, plus credit for holding the question's words, and more for its error code or part number. */
function firstStageScores({ question = '', hits }: Trial, { centre, spread }: Scale): number[] {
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

/** The hits that may open the gate, best first. */
export function shortlist(trial: Trial, scale: Scale): (QuestionAndPassage & { firstStageScore: number })[] {
  const { question = '' } = trial;
  const kept = trial.hits.filter((hit) => !hit.demoted);
  const hits = kept.length > 0 ? kept : trial.hits;
  return firstStageScores({ question, hits }, scale)
    .map((firstStageScore, index) => ({ question, passage: hits[index]!.text ?? '', firstStageScore }))
    .sort((a, b) => b.firstStageScore - a.firstStageScore)
    .slice(0, HITS_JUDGED);
}

export function bestSimilarity({ hits }: Trial): number | null {
  return hits.length > 0 ? Math.max(...hits.map(({ similarity }) => similarity)) : null;
}

/** Scores no pair twice. `known` may bring scores from an earlier run, and receives the new ones. */
export function rerankingOnce(
  reranker: Reranker,
  known = new Map<string, number>(),
  keyOf: (pair: unknown) => string = JSON.stringify,
): Reranker {
  return {
    id: reranker.id,
    async rerank(pairs, options) {
      const fresh = new Map(pairs.map((pair) => [keyOf(pair), pair] as const).filter(([key]) => !known.has(key)));
      const logits = fresh.size > 0 ? await reranker.rerank([...fresh.values()], options) : [];
      for (const [index, key] of [...fresh.keys()].entries()) known.set(key, logits[index]!);
      return pairs.map((pair) => known.get(keyOf(pair))!);
    },
  };
}
