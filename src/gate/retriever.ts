// Adapts someone else's retriever to the gate, and checks what its owner says about it.
import type { CallOptions } from '../core/call.ts';
import { GroundwireError } from '../core/errors.ts';
import { demand } from '../core/validate.ts';
import { quantile, sum } from '../math/statistics.ts';
import type { SavedGate } from './saved-gate.ts';
import { bestSimilarity, type Hit, type Trial } from './score.ts';

export interface RetrieverHit {
  readonly score: number;
  /** With its text, a hit is reranked too, which tells "same field" from "answered here". */
  readonly text?: string;
}

/** Finds the hits for a question, best first. */
export type Retriever<H extends RetrieverHit = RetrieverHit> = (
  question: string,
  options: { readonly signal?: AbortSignal },
) => Promise<readonly H[]> | readonly H[];

type Scores = SavedGate['scores'];

const CONCURRENCY = 8;

export function hitsOf<H extends RetrieverHit>(hits: readonly H[], scores: Scores): (Hit & { readonly hit: H })[] {
  demand(Array.isArray(hits), 'The hits', 'a list', hits, 'INVALID_INPUT');
  return hits.map((hit) => {
    demand(Number.isFinite(hit?.score), "A hit's score", 'a finite number', hit?.score, 'INVALID_INPUT');
    return { hit, similarity: scores === 'distance' ? -hit.score : hit.score, text: hit.text ?? undefined };
  });
}

export async function runTrials(
  retrieve: Retriever,
  questions: readonly string[],
  scores: Scores,
  { signal, onProgress }: CallOptions,
): Promise<Trial[]> {
  const trials: Trial[] = [];
  for (let start = 0; start < questions.length; start += CONCURRENCY) {
    signal?.throwIfAborted();
    const part = questions.slice(start, start + CONCURRENCY);
    const found = await Promise.all(part.map(async (question) => retrieve(question, { signal })));
    trials.push(...found.map((hits, place) => ({ question: part[place], hits: hitsOf(hits, scores) })));
    onProgress?.({ task: 'Asking the retriever', done: trials.length, total: questions.length });
  }
  return trials;
}

/** Hits come best first, and a passage's own words find it better than an off-topic question does. */
export async function checkDeclaration(
  retrieve: Retriever,
  trials: readonly Trial[],
  scores: Scores,
  options: CallOptions,
): Promise<void> {
  const contradicted = (how: string): never => {
    const other = scores === 'distance' ? 'similarity' : 'distance';
    const message = `The scores were declared "${scores}", but ${how}. Declare them "${other}".`;
    throw new GroundwireError('INVALID_OPTION', message);
  };
  const trends = trials.map(({ hits }) => Math.sign((hits[0]?.similarity ?? 0) - (hits.at(-1)?.similarity ?? 0)));
  if (sum(trends) < -0.5 * sum(trends.map(Math.abs)))
    contradicted(`they ${scores === 'distance' ? 'fall' : 'rise'} down each list of hits`);

  const texts = [...new Set(trials.flatMap(({ hits }) => hits[0]?.text?.slice(0, 300) || []))].slice(0, CONCURRENCY);
  const echoes = await runTrials(retrieve, texts, scores, { signal: options.signal });
  const own = echoes.flatMap((trial) => bestSimilarity(trial) ?? []);
  const noise = trials.flatMap((trial) => bestSimilarity(trial) ?? []);
  if (own.length > 0 && quantile(own, 0.5) < quantile(noise, 0.1))
    contradicted("a passage's own text scores worse than off-topic questions do");
}
