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

/** Options for an inner call. Its setup is reported as it is, and the rest as `restate` puts it, or not at all. */
export function innerCall(
  { signal, onProgress }: CallOptions,
  restate?: (progress: Progress) => Progress,
): CallOptions {
  return {
    signal,
    onProgress(progress) {
      const shown = progress.isSetup ? progress : restate?.(progress);
      if (shown) onProgress?.(shown);
    },
  };
}
