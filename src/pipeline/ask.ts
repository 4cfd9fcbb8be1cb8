import type { CallOptions } from '../core/call.ts';
import type { Generator } from '../core/models.ts';
import { demandCount } from '../core/validate.ts';
import type { Verification } from '../verify/result.ts';
import { type Citation, citationsOf } from './citations.ts';
import { generate, quote } from './draft.ts';
import { corpusOf, type Index } from './open-index.ts';
import { type Question, textOf } from './search/questions.ts';
import { plainTopK, type SearchOptions, type SearchResult } from './search/search.ts';
import { createVerifier, type Verifier } from './verifying/verifier.ts';

export interface PipelineOptions {
  readonly index: Index;
  /** Without one, the answer quotes the sources. */
  readonly generator?: Generator;
  readonly verifier?: Pick<Verifier, 'verify'>;
}

export interface AskResult extends SearchResult {
  /** "flagged" is an answer with a claim that the evidence doesn't back; "declined" is the generator's own refusal. */
  readonly status: 'answered' | 'flagged' | 'no-evidence' | 'declined';
  readonly answer: string | null;
  readonly citations: readonly Citation[];
  readonly verification: Verification | null;
}

export interface Comparison {
  readonly gated: AskResult;
  /** The answer from the `k` nearest passages, with no guard, gate or reranker. */
  readonly topK: AskResult;
}

export interface Pipeline {
  /** Answers with citations, or refuses. */
  ask(question: Question, options?: SearchOptions): Promise<AskResult>;
  /** The gated answer beside plain top-k's. `k` defaults to 5. */
  compare(question: Question, options?: SearchOptions & { readonly k?: number }): Promise<Comparison>;
}

export function createPipeline({ index, generator, verifier = createVerifier() }: PipelineOptions): Pipeline {
  const corpus = corpusOf(index);

  async function ask(question: Question, options: SearchOptions = {}): Promise<AskResult> {
    const found = await index.search(question, options); // guard, retrieve, gate
    return answer(textOf(question) ?? '', found, options);
  }

  async function answer(question: string, found: SearchResult, call: CallOptions): Promise<AskResult> {
    const unanswered = { ...found, answer: null, citations: [], verification: null };
    if (!found.hasEvidence) return { status: 'no-evidence', ...unanswered };

    const draft = await (generator ? generate(generator, question, found, call) : quote(corpus, question, found, call));
    const { text, evidence, logprobs } = draft;

    const context = evidence.map((passage) => ({ id: passage.documentId, text: passage.text }));
    const verification = await verifier.verify({ question, answer: text, context, logprobs }, call);
    if (verification.verdict === 'no-claims') return { status: 'declined', ...unanswered };

    const status = verification.verdict === 'grounded' ? 'answered' : 'flagged';
    const citations = await citationsOf(corpus, evidence, verification);
    return { status, ...found, evidence, answer: text, citations, verification };
  }

  async function compare(
    question: Question,
    { k = 5, ...options }: SearchOptions & { k?: number } = {},
  ): Promise<Comparison> {
    demandCount('k', k, 1);
    const gated = await ask(question, options);
    return {
      gated,
      topK: await answer(textOf(question) ?? '', await plainTopK(corpus, question, k, options), options),
    };
  }

  return { ask, compare };
}
