export interface Progress {
  /** What is being done, in words: "Embedding passages". */
  readonly task: string;
  readonly done: number;
  readonly total: number;
  readonly unit?: 'bytes';
  /** True for work that is done once, on first use: downloading or preparing a model, or calibrating a gate. */
  readonly isSetup?: boolean;
}

/** What every long call accepts. An aborted call rejects with the signal's reason. */
export interface CallOptions {
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: Progress) => void;
}
