export interface Progress {
  /** What is being done, in words: "Embedding passages". */
  readonly task: string;
  readonly done: number;
  readonly total: number;
  readonly unit?: 'bytes';
}

/** What every long call accepts. An aborted call rejects with the signal's reason. */
export interface CallOptions {
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: Progress) => void;
}
