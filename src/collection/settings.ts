// What an index stores beside its documents. These keys and shapes are part of its format.
import type { Question } from '../core/question.ts';
import type { PassageSettings } from '../documents/passages.ts';
import type { Problem } from '../documents/problems.ts';
import type { Calibration } from '../gate/fit.ts';
import type { Boilerplate } from '../guard/find-boilerplate.ts';
import type { Repair } from '../guard/repair.ts';
import type { Census } from '../store/store.ts';

/** Each collection's own. */
export interface StoredSettings {
  sigma: number;
  answerability: StoredVeto;
  repair: Repair;
  boilerplate: BoilerplateState;
  sync: SyncState;
  /** The READING_VERSION by which all of its passages were made. Absent until they are. */
  passages: number;
  'off-topic': OwnQuestions;
  'off-topic questions': readonly Question[];
  [key: `calibration ${string}`]: GateCalibration;
  /** A reranker's logits, by the fingerprint of the pair. */
  [key: `logits ${string}`]: readonly [string, number][];
}

/** Those of all the collections of an index. */
export interface SharedSettings {
  recipe: IndexSettings;
  /** The bank's vectors by one embedder, as float32 in base64. */
  [key: `bank ${string}`]: string;
}

/** A store's `Settings`, with the type that belongs to each key. */
export interface Typed<Values> {
  get<Key extends keyof Values & string>(key: Key): Promise<Values[Key] | undefined>;
  set<Key extends keyof Values & string>(key: Key, value: Values[Key] | undefined): Promise<void>;
  establish<Key extends keyof Values & string>(key: Key, value: Values[Key]): Promise<Values[Key]>;
}

/** What an index is built with, fixed by its first documents. */
export interface IndexSettings extends PassageSettings {
  /** Null when the vectors were given and nobody named their embedder. */
  readonly embedder: string | null;
  readonly dimensions: number;
  readonly removeBoilerplate: boolean;
}

export interface KeptBoilerplate extends Boilerplate {
  /** The document whose copy stays searchable. */
  readonly keeper: string;
}

export interface BoilerplateState {
  readonly entries: readonly KeptBoilerplate[];
  /** How many documents may still change before the next scan. */
  readonly credit: number;
  /** False until every stored document has been cleaned of these entries. */
  readonly applied: boolean;
}

interface SyncState {
  readonly root: string;
  /** Each file that was read in full, with its size and time then, and its bad rows. */
  readonly files: readonly (readonly [id: string, stamp: string, problems: readonly Problem[]])[];
  /** False while a run is under way, and after one that was interrupted. */
  readonly finished: boolean;
}

export interface GateCalibration extends Calibration {
  readonly source: 'bank' | 'own';
  /** False when its questions, or those it is for, are bare vectors. */
  readonly usesText: boolean;
  /** The passages that it was fitted on. */
  readonly census: Census;
}

/** A collection that has a sigma or off-topic questions but not this was fitted without the veto, and keeps it off. */
interface StoredVeto {
  /** Absent until one is given or fitted. It holds only with the same reranker. */
  readonly setting?: boolean | number;
  readonly model: string;
  readonly reranker: string | null;
}

/** The user's off-topic questions, kept so that the calibration can be renewed from them. */
interface OwnQuestions {
  readonly key: string;
  readonly haveText: boolean;
}
