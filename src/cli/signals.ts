export interface StopSignals {
  /** Aborted by the first SIGTERM or SIGINT. */
  readonly stopping: AbortSignal;
  /** Aborted by the second, or when the time allowed after the first is up. */
  readonly impatience: AbortSignal;
}

/** Exiting in the middle of a model's run would abort the process, so signals only ask the work to end. */
export function watchSignals(seconds: number): StopSignals {
  const stopping = new AbortController();
  const impatience = new AbortController();
  const onSignal = (): void => {
    if (stopping.signal.aborted) impatience.abort();
    setTimeout(() => impatience.abort(), seconds * 1000).unref();
    stopping.abort();
  };
  process.on('SIGTERM', onSignal).on('SIGINT', onSignal);
  return { stopping: stopping.signal, impatience: impatience.signal };
}
