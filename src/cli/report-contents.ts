// Gathers what a report shows beyond what its command prints.

import { inspectGate } from '../collection/gate-view.ts';
import type { Index } from '../collection/open-index.ts';
import type { SearchOptions } from '../collection/search/plan.ts';
import type { AnswerRow, InputRow, QuestionRow } from '../documents/rows/rows.ts';
import type { EvaluatedAnswer, GateEvaluation } from '../evaluate/result.ts';
import type { GuardTrial } from '../guard/compare-guards.ts';
import { type LeverageProfile, leverageProfileOf } from '../guard/leverage-profile.ts';
import type { Comparison } from '../pipeline/ask.ts';
import type { Contents } from '../report/contents.ts';
import type { Verification } from '../verify/result.ts';
import type { Processed } from './rows.ts';

/** Each takes another search, and a few dozen kilobytes. */
const PLOTTED_QUESTIONS = 50;

export function evaluatedAnswer(id: string, row: AnswerRow, verification: Verification): EvaluatedAnswer {
  const { question, answer, context, label = null } = row;
  return { id, question, answer, context, label, verification };
}

export async function gatherComparison(
  index: Index,
  { done, errors }: Processed<QuestionRow, Comparison>,
  options: SearchOptions,
): Promise<Contents['comparison']> {
  const rows = [];
  for (const [place, { id, row, result }] of done.entries()) {
    const isPlotted = place < PLOTTED_QUESTIONS && result.gated.zScore !== null;
    const view = isPlotted ? await inspectGate(index, row, options) : null;
    rows.push({ id, text: row.text ?? null, gated: result.gated, topK: result.topK, view });
  }
  return { rows, errors };
}

export async function gatherGateEvaluation(
  index: Index,
  evaluation: GateEvaluation,
  questions: readonly InputRow<QuestionRow>[],
  options: SearchOptions,
): Promise<Contents['gateEvaluation']> {
  const failed = new Set(evaluation.errors.map(({ id }) => id));
  const [first] = questions.flatMap((row) => ('value' in row && !failed.has(row.id) ? row.value : []));
  return { evaluation, noise: first ? (await inspectGate(index, first, options)).noise : null };
}

export function plantedLeverageOf({ passages }: GuardTrial): LeverageProfile | null {
  return leverageProfileOf(
    passages.map(({ vector }) => vector),
    [passages.map(({ hasArtifact }) => Number(hasArtifact))],
  );
}
