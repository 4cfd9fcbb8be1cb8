import type { CallOptions } from './call.ts';
import type { Span } from './document.ts';

export interface EmbedOptions extends CallOptions {
  /** Some models embed questions and passages differently. */
  readonly kind: 'question' | 'passage';
  /** To be called with the index of each text that was too long to be read whole. */
  readonly onTruncated?: (index: number) => void;
}

export interface Embedder {
  /** Names the model and every setting that changes its vectors. An index refuses vectors under another id. */
  readonly id: string;
  embed(texts: readonly string[], options: EmbedOptions): Promise<Float32Array[]>;
}

export interface QuestionAndPassage {
  readonly question: string;
  readonly passage: string;
}

export interface Reranker {
  readonly id: string;
  /** One logit a pair: higher when the passage is more relevant. */
  rerank(pairs: readonly QuestionAndPassage[], options?: CallOptions): Promise<number[]>;
}

export interface PremiseAndHypothesis {
  readonly premise: string;
  readonly hypothesis: string;
}

/** Three probabilities that sum to 1. */
export interface Entailment {
  readonly entailment: number;
  readonly neutral: number;
  readonly contradiction: number;
  /** True when the pair was too long for the model, which then read only part of it. */
  readonly truncated?: boolean;
}

export interface Entailer {
  readonly id: string;
  entail(pairs: readonly PremiseAndHypothesis[], options?: CallOptions): Promise<Entailment[]>;
}

/** The span of a passage that best answers a question. */
export interface Reading extends Span {
  /** The span's logit less that of "no answer": positive when the reader believes in it. */
  readonly margin: number;
}

export interface Reader {
  readonly id: string;
  read(pairs: readonly QuestionAndPassage[], options?: CallOptions): Promise<Reading[]>;
}

export interface Message {
  readonly role: 'user' | 'assistant';
  readonly content: string;
}

export interface Prompt {
  readonly system: string;
  readonly messages: readonly Message[];
}

export interface GenerateRequest {
  /** It stands alone: earlier messages are not passed on, so they can't serve as evidence. */
  readonly question: string;
  /** `about` has the passage's path, title and headings, and any lead-in or table header above it. */
  readonly evidence: readonly { readonly documentId: string; readonly text: string; readonly about?: string }[];
  /** On a retry: the first answer, and those of its claims that the evidence doesn't back. */
  readonly rejected?: { readonly answer: string; readonly claims: readonly string[] };
  /** False when the answer's log-probabilities won't be used, and so needn't be asked for. */
  readonly logprobs?: boolean;
}

export interface Generation {
  readonly text: string;
  /** The log-probability of each token. */
  readonly logprobs?: readonly number[];
  /** True when the token limit stopped it. */
  readonly truncated?: boolean;
}

export interface Generator {
  readonly id: string;
  generate(request: GenerateRequest, options?: CallOptions): Promise<Generation>;
  /** The same in parts, whose texts are joined. It must throw if it is cut short. */
  stream?(request: GenerateRequest, options?: CallOptions): AsyncIterable<Generation>;
  /** Rewords a follow-up so that it can be understood without the earlier messages. */
  rewrite?(question: string, messages: readonly Message[], options?: CallOptions): Promise<string>;
  /** Replies to any prompt, which lets it serve as a verifier's judge. */
  complete?(prompt: Prompt, options?: CallOptions): Promise<Generation>;
}
