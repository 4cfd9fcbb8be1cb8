// Shows the rules for questions the words and names of a collection, and only those that the search's filter admits.
import { LRUCache } from 'lru-cache';
import { acronymsIn } from '../../conversation/interpret/acronyms.ts';
import { type Corpus, holdsAll, type NamedDocument, vocabularyOf } from '../../conversation/interpret/corpus.ts';
import type { CallOptions } from '../../core/call.ts';
import { top } from '../../math/top.ts';
import { normalise } from '../../math/vectors.ts';
import { isEnglish } from '../../models/english.ts';
import { labelsOf, type StoredDocument, type StoredPassage, type Where } from '../../store/store.ts';
import { splitBlocks } from '../../text/blocks.ts';
import { plainText } from '../../text/markup.ts';
import type { Collection } from '../collection.ts';
import { embedQuestions } from './questions.ts';

/** The vocabulary is that of at most this many passages. */
const PASSAGES_READ = 20_000;
const FILTERS_REMEMBERED = 16;
const DOCUMENTS_READ = 50;

interface Remembered {
  readonly revision: number;
  readonly vocabulary: ReturnType<Corpus['vocabulary']>;
}

/** Apart from the collection's memory, which would keep a vocabulary for each of many revisions. */
const vocabularies = new WeakMap<Collection, LRUCache<string, Remembered>>();

export function corpusOf(collection: Collection, where: Where | undefined, call: CallOptions): Corpus {
  const { store } = collection;
  const matching = async (words: string, count: number): Promise<StoredPassage[]> => {
    call.signal?.throwIfAborted();
    const [ids = []] = await store.matching([words], { count, where });
    return ids.length > 0 ? store.passages(ids) : [];
  };
  return {
    isEnglish,
    matching: async (words, count) => (await matching(words, count)).map(({ searchText }) => searchText),
    vocabulary: () => loadVocabulary(collection, where),
    async closest(texts) {
      const vectors = (await embedQuestions(collection, texts, call)).map(({ vector }) => normalise(vector));
      const similarities = (await store.nearest(vectors, { count: 1, where })).map(([best]) => best?.similarity ?? 0);
      return top(similarities, 1)[0]!.index;
    },
    async documents(words) {
      const passages = await matching(words, DOCUMENTS_READ);
      const byPath = (await store.catalog()).flatMap(({ id }) => (holdsAll(id, words) ? id : []));
      byPath.sort((a, b) => a.length - b.length);
      const ids = new Set([...byPath.slice(0, DOCUMENTS_READ), ...passages.map(({ documentId }) => documentId)]);
      return (await store.documents([...ids])).filter((document) => isAdmitted(document, where)).map(named);
    },
    async onlyDocument() {
      if ((await store.census(where)).documents > 1) return null;
      return (await store.sample({ count: 1, where }))[0]?.documentId;
    },
  };
}

/** The same for many questions in a row, for which it pays to read the words first. */
export async function readCorpus(collection: Collection, where: Where | undefined, call: CallOptions): Promise<Corpus> {
  const vocabulary = await loadVocabulary(collection, where);
  const acronyms = vocabulary.texts.length < PASSAGES_READ ? new Set(vocabulary.texts.flatMap(acronymsIn)) : undefined;
  return { ...corpusOf(collection, where, call), acronyms, vocabulary: async () => vocabulary };
}

async function loadVocabulary(collection: Collection, where: Where | undefined): Remembered['vocabulary'] {
  const { store } = collection;
  const memory = vocabularies.get(collection) ?? new LRUCache({ max: FILTERS_REMEMBERED });
  vocabularies.set(collection, memory);
  const [key, revision] = [JSON.stringify(where ?? {}), await store.revision()];
  const known = memory.get(key);
  if (known?.revision === revision) return known.vocabulary;
  const vocabulary = store
    .sample({ count: PASSAGES_READ, where })
    .then((passages) => vocabularyOf(passages.map(({ searchText }) => searchText)));
  memory.set(key, { revision, vocabulary });
  vocabulary.catch(() => memory.delete(key));
  return vocabulary;
}

function isAdmitted({ metadata }: StoredDocument, where: Where = {}): boolean {
  const labels = labelsOf(metadata);
  return Object.entries(where).every(([key, values]) =>
    [values].flat().some((value) => labels.some((label) => label[0] === key && label[1] === String(value))),
  );
}

function named({ id, title, text }: StoredDocument): NamedDocument {
  const [first] = splitBlocks(text.slice(0, 4000));
  const heading = first?.kind === 'heading' ? plainText(text.slice(first.start, first.end)) : '';
  return { id, titles: [title ?? '', heading].filter(Boolean) };
}
