import type { Command } from 'commander';
import { messageOf } from '../core/errors.ts';
import { createLog } from '../pipeline/watch/create-log.ts';
import type { WatchOptions } from '../pipeline/watch/watch.ts';
import { warn } from './terminal.ts';

export interface WatchFlags {
  readonly log?: string;
}

export function addWatchFlags(command: Command): Command {
  return command
    .optionsGroup('Output:')
    .option('--log <file>', 'append each question, answer, context and verdict to a JSON Lines file');
}

export function watchOptionsOf({ log }: WatchFlags): WatchOptions {
  const recordText = process.env.OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT === 'true';
  return {
    telemetry: { recordText },
    log: log === undefined ? undefined : createLog(log),
    onError: (error) => warn([messageOf(error)]),
  };
}
