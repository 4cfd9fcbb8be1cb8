import { Document, type DocumentInterface } from '@langchain/core/documents';
import { BaseRetriever } from '@langchain/core/retrievers';
import type { Runnable, RunnableConfig } from '@langchain/core/runnables';
import type { VectorStoreInterface } from '@langchain/core/vectorstores';
import { demandOptions, type Keys } from '../../core/options.ts';
import { demand, demandCount } from '../../core/validate.ts';
import type { Retriever, RetrieverHit } from '../../gate/retriever.ts';
import type { Gate } from '../../gate/retriever-gate.ts';
import { inConversation, type Searchable, searcherOf, type Turn } from '../searching.ts';
import { type QuestionInput, turnOf } from './conversation.ts';

/** Gives no documents when the gate refuses. It takes a question, alone or with the earlier messages. */
export type GatedRetriever = BaseRetriever & Runnable<string | QuestionInput, DocumentInterface[]>;

interface DocumentHit extends RetrieverHit {
  readonly document: DocumentInterface;
}

/** A retriever over an index, a pipeline or the client. `options` are those of its `search`. */
export function createRetriever<Options>(index: Searchable<Options>, options?: NoInfer<Options>): GatedRetriever {
  const search = searcherOf(index, options);
  return new ConversationRetriever(async (turn) =>
    (await search(turn)).evidence.map(
      ({ text, metadata, ...found }) =>
        new Document({ pageContent: text, metadata: { source: found.documentId, ...metadata, ...found } }),
    ),
  );
}

/** A vector store as the `retrieve` of `calibrateGate` and `createGatedRetriever`. `k` defaults to 5. */
export function hitsFrom<Store extends VectorStoreInterface>(
  store: Store,
  options: { readonly k?: number; readonly filter?: Store['FilterType'] } = {},
): Retriever<DocumentHit> {
  demandOptions('hitsFrom', options, { k: true, filter: true } satisfies Keys<typeof options>);
  const { k = 5, filter } = options;
  demand(typeof store?.similaritySearchWithScore === 'function', 'The store', 'a LangChain vector store', store);
  demandCount('k', k, 1);
  return async (question) => {
    const found = await store.similaritySearchWithScore(question, k, filter);
    return found.map(([document, score]) => ({ document, score, text: document.pageContent }));
  };
}

/** A retriever of the store's own documents, behind a gate that was calibrated on the same `retrieve`. */
export function createGatedRetriever(options: {
  readonly retrieve: Retriever<DocumentHit>;
  readonly gate: Pick<Gate, 'check'>;
}): GatedRetriever {
  demandOptions('createGatedRetriever', options, { retrieve: true, gate: true } satisfies Keys<typeof options>);
  const { retrieve, gate } = options;
  demand(typeof retrieve === 'function', 'retrieve', 'the result of hitsFrom(store)', retrieve);
  demand(typeof gate?.check === 'function', 'gate', 'the result of loadGate(), or of calibrateGate() awaited', gate);
  return new ConversationRetriever(async (turn) => {
    const call = { signal: turn.signal };
    const { evidence } = await inConversation(turn, async (question) =>
      gate.check(question, await retrieve(question, call), call),
    );
    return evidence.map(({ document }) => document);
  });
}

type Find<Input> = (input: Input) => Promise<DocumentInterface[]>;

class QuestionRetriever extends BaseRetriever {
  static override lc_name(): string {
    return 'GroundwireRetriever';
  }

  lc_namespace = ['groundwire', 'retrievers'];
  readonly #find: Find<string>;

  constructor(find: Find<string>) {
    super();
    this.#find = find;
  }

  override _getRelevantDocuments(question: string): Promise<DocumentInterface[]> {
    return this.#find(question);
  }
}

class ConversationRetriever extends QuestionRetriever {
  readonly #find: Find<Turn>;

  constructor(find: Find<Turn>) {
    super((question) => find({ question, messages: [] }));
    this.#find = find;
  }

  /** LangChain hands a retriever only the question, so each call gets one that holds its messages and signal. */
  override async invoke(input: string | QuestionInput, config?: RunnableConfig): Promise<DocumentInterface[]> {
    const turn = { ...turnOf(input), signal: config?.signal };
    const { callbacks, tags, metadata, verbose } = this;
    const once = Object.assign(new QuestionRetriever(() => this.#find(turn)), { callbacks, tags, metadata, verbose });
    return once.invoke(turn.question, config);
  }
}
