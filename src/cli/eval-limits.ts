// The figures that `eval` can hold a run to, for CI.
import type { Command } from 'commander';
import { GroundwireError } from '../core/errors.ts';
import { demand } from '../core/validate.ts';
import type { AnswersEvaluation, GateEvaluation } from '../evaluate/result.ts';
import { number } from './flags.ts';

export interface LimitFlags {
  readonly minAuc?: number;
  readonly maxUngrounded?: number;
  readonly maxFalseAlarms?: number;
}

export interface LimitResult {
  readonly name: keyof LimitFlags;
  readonly limit: number;
  readonly value: number | null;
  /** Null when a row had an error, since the figure is then not that of the file. */
  readonly met: boolean | null;
}

export const LIMIT_FLAGS: Readonly<Record<keyof LimitFlags, string>> = {
  minAuc: '--min-auc',
  maxUngrounded: '--max-ungrounded',
  maxFalseAlarms: '--max-false-alarms',
};
const NAMES = Object.keys(LIMIT_FLAGS) as (keyof LimitFlags)[];

export function addLimitFlags(command: Command): Command {
  return command
    .optionsGroup('Exit 3 unless:')
    .option('--min-auc <auc>', "the verifier's AUC on labelled answers is at least this", number)
    .option('--max-ungrounded <share>', 'at most this share of the answers is flagged', number)
    .option('--max-false-alarms <share>', 'at most this share of the unanswerable questions passes', number);
}

export function validateLimits(flags: LimitFlags): void {
  for (const name of NAMES) {
    const limit = flags[name] ?? 0;
    demand(limit >= 0 && limit <= 1, LIMIT_FLAGS[name], 'from 0 to 1, such as 0.05 for 5%', limit);
  }
}

/** Called before the run, which may be long. */
export function demandMeasurable(flags: LimitFlags, name: keyof LimitFlags, holds: boolean, need: string): void {
  if (flags[name] === undefined || holds) return;
  throw new GroundwireError('INVALID_INPUT', `${LIMIT_FLAGS[name]} can't be measured: it needs ${need}.`);
}

export function checkLimits(evaluation: AnswersEvaluation | GateEvaluation, flags: LimitFlags): LimitResult[] {
  const figures =
    evaluation.kind === 'answers'
      ? { minAuc: evaluation.accuracy?.metrics.auc, maxUngrounded: evaluation.ungrounded }
      : { maxFalseAlarms: evaluation.gated.falseAlarms };
  return NAMES.flatMap((name) => {
    const limit = flags[name];
    if (limit === undefined) return [];
    const value = figures[name]?.value ?? null;
    if (value === null || evaluation.errors.length > 0) return { name, limit, value, met: null };
    return { name, limit, value, met: name === 'minAuc' ? value >= limit : value <= limit } as LimitResult;
  });
}
