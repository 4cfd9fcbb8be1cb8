import { inspectGate } from '../collection/gate-view.ts';
import { collectionOf, type IndexOptions, openIndex } from '../collection/open-index.ts';
import type { SearchResult } from '../collection/search/result.ts';
import { plainTopK } from '../collection/search/search.ts';
import type { CallOptions } from '../core/call.ts';
import type { Noise } from '../gate/histogram.ts';
import { resolveSigma } from '../gate/sigma.ts';
import { mean } from '../math/statistics.ts';
import { type AskOptions, type Comparison, createPipeline, type PipelineOptions } from '../pipeline/ask.ts';
import corpus from './demo-corpus.json' with { type: 'json' };

export interface DemoScores {
  readonly method: 'top-k' | 'noise-floor' | 'calibrated';
  /** Of the passages passed on for answerable questions, the share that is relevant. A refusal counts as 0. */
  readonly precisionAt3: number;
  readonly recallAt3: number;
  readonly unanswerableGivenContext: number;
  /** For each question, on average. */
  readonly passagesPassedOn: number;
}

export interface GateDemo {
  readonly documents: number;
  readonly questions: readonly {
    readonly text: string;
    readonly answerable: boolean;
    readonly passages: readonly number[];
    /** By the calibrated gate, like `noise`. */
    readonly zScore: number | null;
  }[];
  readonly scores: readonly DemoScores[];
  readonly noise: Noise | null;
  readonly sigma: number;
}

export interface DemoAnswer extends Comparison {
  readonly question: string;
  readonly answerable: boolean;
}

const K = 3;

/** Asks a small, model-written corpus on physics and cooking with plain top-k and with each gate. */
export async function runGateDemo(options: IndexOptions, call: CallOptions): Promise<GateDemo> {
  const index = await openIndex(options);
  await index.add(corpus.documents, call);
  const methods: [DemoScores['method'], (question: string) => Promise<SearchResult>][] = [
    ['top-k', (question) => plainTopK(collectionOf(index), question, K, call)],
    ['noise-floor', (question) => index.search(question, { ...call, gate: 'noise-floor', maxResults: K })],
    ['calibrated', (question) => index.search(question, { ...call, gate: 'calibrated', maxResults: K })],
  ];
  const questions = corpus.questions.map(({ text, relevant }) => ({
    text,
    answerable: relevant.length > 0,
    passages: [] as number[],
    zScore: null as number | null,
  }));
  const scores: DemoScores[] = [];
  for (const [method, search] of methods) {
    const rows = [];
    for (const [place, { text, relevant }] of corpus.questions.entries()) {
      const { evidence, zScore } = await search(text);
      if (method === 'calibrated') questions[place]!.zScore = zScore;
      questions[place]!.passages.push(evidence.length);
      const found = evidence.filter(({ documentId }) => (relevant as string[]).includes(documentId)).length;
      rows.push({ given: evidence.length, found, relevant: relevant.length });
    }
    const answerable = rows.filter(({ relevant }) => relevant > 0);
    scores.push({
      method,
      precisionAt3: mean(answerable.map(({ found, given }) => found / (given || 1))),
      recallAt3: mean(answerable.map(({ found, relevant }) => found / relevant)),
      unanswerableGivenContext: mean(
        rows.filter(({ relevant }) => relevant === 0).map(({ given }) => Math.sign(given)),
      ),
      passagesPassedOn: mean(rows.map(({ given }) => given)),
    });
  }
  const { noise } = await inspectGate(index, questions[0]!.text, call);
  await index.close();
  return { documents: corpus.documents.length, questions, scores, noise, sigma: resolveSigma(options) };
}

/** Has an LLM answer the same questions, through groundwire and from plain top-k. */
export async function* runAnswerDemo(
  options: IndexOptions,
  models: Omit<PipelineOptions, 'index'>,
  call: AskOptions,
): AsyncGenerator<DemoAnswer> {
  const index = await openIndex(options);
  try {
    await index.add(corpus.documents, call);
    const pipeline = createPipeline({ index, ...models });
    for (const { text, relevant } of corpus.questions) {
      const both = await pipeline.compare(text, { ...call, k: K, maxResults: K });
      yield { question: text, answerable: relevant.length > 0, ...both };
    }
  } finally {
    await index.close();
  }
}
