import type { Limits } from '../core/limits.ts';
import { demandOptions, type Keys } from '../core/options.ts';
import { demand, demandKind } from '../core/validate.ts';
import { estimateShare } from '../math/metrics.ts';
import { createVerifier, type LabelledAnswer, type Verifier } from '../pipeline/create-verifier.ts';
import { caseOf, type VerifyInput } from '../verify/input.ts';
import type { Verification } from '../verify/result.ts';
import { measureAccuracy } from './accuracy.ts';
import { openJournal } from './journal.ts';
import type { AnswersEvaluation, EvaluatedAnswer } from './result.ts';
import { type Entry, entriesOf, RUN_KEYS, type RunOptions, runRows } from './run-rows.ts';

export interface AnswerToEvaluate extends VerifyInput, Partial<Pick<LabelledAnswer, 'label' | 'group'>> {
  /** By default, its place in the list, from 1. */
  readonly id?: string;
}

export interface EvaluateAnswersOptions extends RunOptions {
  readonly answers: readonly AnswerToEvaluate[];
  readonly verifier?: Pick<Verifier, 'config' | 'verifyMany' | 'judge'>;
}

const KEYS: Keys<EvaluateAnswersOptions> = { answers: true, verifier: true, ...RUN_KEYS };

const WORST_SHOWN = 10;
/** A verifier applies its own limits, which may be above the usual ones. */
const ANY_LENGTH = { maxQuestionLength: Infinity, maxAnswerLength: Infinity, maxContextLength: Infinity };

/** Verifies answers, and measures the share flagged and, where they have labels, how often that is right. */
export async function evaluateAnswers(options: EvaluateAnswersOptions): Promise<AnswersEvaluation> {
  demandOptions('evaluateAnswers', options, KEYS);
  return evaluateAnswerEntries(entriesOf('answers', options.answers), options);
}

/** The same for the rows of a file. `limits`, the verifier's, then hold for kept results too. */
export async function evaluateAnswerEntries(
  entries: readonly Entry<AnswerToEvaluate>[],
  options: Omit<EvaluateAnswersOptions, 'answers'> & { readonly limits?: Partial<Limits> },
): Promise<AnswersEvaluation> {
  const { verifier = createVerifier(), limits = ANY_LENGTH, resume } = options;
  const isVerifier = typeof verifier?.verifyMany === 'function' && verifier.config !== undefined;
  demandKind(isVerifier, 'verifier', 'the result of createVerifier()', verifier);
  const { config, judge } = verifier;
  const { done, errors, resumed, warnings } = await runRows(entries, {
    ...options,
    task: 'Checking answers',
    rowsAtOnce: 16,
    journal: resume
      ? await openJournal<Verification>({ ...config, judge }, [config.entailer, config.embedder])
      : undefined,
    contentOf(row) {
      const isLabel = [0, 1, true, false].includes(row?.label ?? 0);
      demand(isLabel, '`label`', '1 (unsupported) or 0', row?.label, 'INVALID_INPUT');
      const { question, answer, logprobs } = caseOf(row, limits);
      return [question, answer, row.context, logprobs];
    },
    work: (inputs, call) => verifier.verifyMany(inputs, call),
  });

  const rows = done.map(({ id, value: { question = '', answer, context, label = null }, result }): EvaluatedAnswer => {
    return { id, question, answer, context, label: label === null ? null : label ? 1 : 0, verification: result };
  });
  const isFlagged = (row: EvaluatedAnswer): boolean => row.verification.verdict === 'ungrounded';
  const labelled = rows.flatMap((row, index) => {
    if (row.label === null) return [];
    const context = caseOf(row, ANY_LENGTH).passages.join('\n');
    const group = done[index]!.value.group ?? context;
    return {
      answer: row.answer,
      label: row.label,
      context,
      group,
      risk: row.verification.risk,
      flagged: isFlagged(row),
    };
  });
  const measured = measureAccuracy(labelled);
  const flagged = rows.flatMap((one, row) => (isFlagged(one) ? { row, id: one.id, risk: one.verification.risk } : []));
  return {
    kind: 'answers',
    method: config.method,
    threshold: config.threshold,
    counts: {
      answers: rows.length,
      ungrounded: flagged.length,
      noClaims: rows.filter(({ verification }) => verification.verdict === 'no-claims').length,
      labelledUnsupported: labelled.filter(({ label }) => label === 1).length,
      labelledSupported: labelled.filter(({ label }) => label === 0).length,
    },
    ungrounded: estimateShare(rows.map((row) => Number(isFlagged(row)))),
    worst: flagged.sort((a, b) => b.risk - a.risk).slice(0, WORST_SHOWN),
    ...measured,
    rows,
    errors,
    resumed,
    warnings: [...new Set([...measured.warnings, ...rows.flatMap((row) => row.verification.warnings), ...warnings])],
  };
}
