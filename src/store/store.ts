import type { Document, Json, Metadata, Span } from '../core/document.ts';

/** Raise this, and add a migration, when what is stored changes. */
export const INDEX_FORMAT = 1;

/** Metadata to match: every key must have its value, or one of its values. Compared as text. */
export type Where = Readonly<Record<string, string | number | boolean | readonly (string | number | boolean)[]>>;

export interface NewPassage extends Span {
  /** What was embedded, and what the reranker reads. */
  readonly searchText: string;
  /** As the embedder or the user gave it, not normalised. */
  readonly vector: Float32Array;
}

export interface StoredPassage extends NewPassage {
  /** Never reused, and larger for a passage stored later. */
  readonly id: number;
  readonly documentId: string;
}

export interface StoredDocument extends Omit<Document, 'vector'> {
  /** Of everything that the document and its passages were made from. */
  readonly hash: string;
  /** The file that it came from, or null when it was added directly. */
  readonly origin: string | null;
  /** True when its one vector was given, not embedded. */
  readonly hasOwnVector: boolean;
}

export interface NewDocument extends StoredDocument {
  readonly passages: readonly NewPassage[];
}

export interface Neighbour {
  readonly id: number;
  readonly similarity: number;
}

export interface Census {
  readonly documents: number;
  readonly passages: number;
  /** The largest passage id, or 0. */
  readonly newest: number;
  /** How many passages have an id above the one asked about. */
  readonly newer: number;
}

export interface Query {
  readonly count: number;
  readonly where?: Where;
}

export interface NearestQuery extends Query {
  readonly without?: readonly (readonly number[])[];
}

/** Named JSON values. */
export interface Settings {
  get<T>(key: string): Promise<T | undefined>;
  /** Undefined removes the key. */
  set(key: string, value: unknown): Promise<void>;
  /** Stores the value unless the key has one, and returns what it then has. Atomic. */
  establish<T>(key: string, value: T): Promise<T>;
}

/** One collection of an index. Nothing here but `shared` sees another collection. */
export interface Store {
  /** The collection's own settings. */
  readonly settings: Settings;
  /** Settings of the whole index. */
  readonly shared: Settings;

  /** Changes whenever any process changes this collection's documents. */
  revision(): Promise<number>;
  census(where?: Where, newerThan?: number): Promise<Census>;

  /** Adds or replaces documents: all of them or none. */
  put(documents: readonly NewDocument[]): Promise<void>;
  /** Returns how many of the ids there were. */
  remove(ids: readonly string[]): Promise<number>;

  /** The id and origin of every document, ordered by id. */
  catalog(): Promise<{ id: string; origin: string | null }[]>;
  /** Those of the ids that exist. */
  documents(ids: readonly string[]): Promise<StoredDocument[]>;
  passagesOf(documentId: string): Promise<StoredPassage[]>;
  /** Those of the ids that exist. */
  passages(ids: readonly number[]): Promise<StoredPassage[]>;
  /** Up to `count` passages at random, the same ones each time for the same collection. */
  sample(query: Query): Promise<StoredPassage[]>;

  /**
   * For each unit vector, the passages with the highest cosine, best first. With `without`, those orthonormal
   * directions are first projected out of the passages; the caller has done so for the questions.
   */
  nearest(vectors: readonly Float32Array[], query: NearestQuery): Promise<Neighbour[][]>;
  /** For each text, the ids of the passages that best match any of its `searchTerms`, best first. */
  matching(texts: readonly string[], query: Query): Promise<number[][]>;

  close(): Promise<void>;
}

/** The key and value pairs by which a `Where` finds a document. Each item of a list counts. */
export function labelsOf(metadata: Metadata = {}): [key: string, value: string][] {
  const isScalar = (value: Json): boolean => value !== null && value !== undefined && typeof value !== 'object';
  return Object.entries(metadata).flatMap(([key, value]) =>
    [...new Set([value].flat().filter(isScalar).map(String))].map((text): [string, string] => [key, text]),
  );
}
