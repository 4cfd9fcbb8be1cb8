import { keywordsOf } from '../../text/words.ts';

/** What interpreting a question may know of the documents that its search may see. */
export interface Corpus {
  /** Whether a word in lower case is an English word or a well-known name, whatever the documents hold. */
  isEnglish(word: string): boolean;
  /** The texts of the passages that best match any of the words. */
  matching(words: string, count: number): Promise<readonly string[]>;
  /** Every word in capitals, where that is at hand. It only spares searches. */
  readonly acronyms?: ReadonlySet<string>;
  /** Slow the first time, so it is asked for only once a word has proved unknown. */
  vocabulary(): Promise<Vocabulary>;
  /** The index of the text that comes closest to some passage. */
  closest(texts: readonly string[]): Promise<number>;
  /** Documents whose path or title may hold the words. */
  documents(words: string): Promise<readonly NamedDocument[]>;
  /** The id of the one document that there is. Null when there are several. */
  onlyDocument(): Promise<string | null | undefined>;
}

export interface NamedDocument {
  readonly id: string;
  /** Its title and its first heading, where it has them. */
  readonly titles: readonly string[];
}

export interface Vocabulary {
  /** Of all passages, or of a sample of a large corpus. */
  readonly texts: readonly string[];
  /** How often each word occurs, in lower case. */
  readonly counts: ReadonlyMap<string, number>;
  /** The words that occur without a capital, and so aren't names. */
  readonly common: ReadonlySet<string>;
  readonly stems: ReadonlySet<string>;
}

export function vocabularyOf(texts: readonly string[]): Vocabulary {
  const counts = new Map<string, number>();
  const common = new Set<string>();
  for (const text of texts) {
    for (const word of text.match(/\b[a-z]{3,30}\b(?!['’]t)/gi) ?? []) {
      const form = word.toLowerCase();
      counts.set(form, (counts.get(form) ?? 0) + 1);
      if (form === word) common.add(form);
    }
  }
  return { texts, counts, common, stems: new Set([...counts.keys()].flatMap(keywordsOf)) };
}

/** Whether a text has every word of the phrase that carries meaning. */
export function holdsAll(text: string, phrase: string): boolean {
  const held = new Set(keywordsOf(text));
  return keywordsOf(phrase).every((stem) => held.has(stem));
}

/** Whether one passage has all the words. It would rank first by keywords, or near it. */
export async function isInOnePassage(corpus: Corpus, phrase: string): Promise<boolean> {
  return (await corpus.matching(phrase, 8)).some((text) => holdsAll(text, phrase));
}
