import { stat } from 'node:fs/promises';
import type { Command } from 'commander';
import { isIndex } from '../../collection/open-source.ts';
import { validateSettings } from '../../collection/search/plan.ts';
import { GroundwireError } from '../../core/errors.ts';
import { readAnswers, readQuestions } from '../../documents/rows/rows.ts';
import { evaluateAnswerEntries } from '../../evaluate/evaluate-answers.ts';
import { evaluateQuestionEntries } from '../../evaluate/evaluate-gate.ts';
import type { AnswersEvaluation, GateEvaluation } from '../../evaluate/result.ts';
import { addLimitFlags, checkLimits, demandMeasurable, type LimitFlags, validateLimits } from '../eval-limits.ts';
import { addCommonFlags, addSearchFlags, limitsOf, readSearchOptions, type SearchFlags } from '../flags.ts';
import { flagsOf, refuseFlags } from '../idle-flags.ts';
import { renderEvaluation } from '../render/evaluation.ts';
import { addReportFlag, type ReportFlags, reportOf } from '../report.ts';
import { gatherGateEvaluation } from '../report-contents.ts';
import { withSource } from '../source.ts';
import { EXIT, excerpt, onProgress, print, printError, printJson, warn } from '../terminal.ts';
import { addVerifierFlags, type VerifierFlags, verifierOf } from '../verifier-flags.ts';

interface Flags extends VerifierFlags, SearchFlags, LimitFlags, ReportFlags {
  readonly questions?: string;
  readonly resume: boolean;
}

const ERRORS_SHOWN = 20;

export function addEvalCommand(program: Command): void {
  const command = program
    .command('eval')
    .description('measure the verifier on answers, or the gate on questions')
    .argument('<file-or-source>', 'answers, with or without a `label`; with --questions, a source')
    .option('--questions <file>', 'questions, each with the ids of its `relevant` documents, or none if unanswerable')
    .option('--no-resume', 'neither reuse the results of earlier runs nor keep these');
  addSearchFlags(addVerifierFlags(addLimitFlags(command)));
  addCommonFlags(addReportFlag(command)).action(async (path: string, flags: Flags) => {
    validateLimits(flags);
    refuseIdleFlags(flags);
    await (flags.questions === undefined ? evalAnswers(path, flags) : evalGate(path, flags.questions, flags));
  });
}

async function evalAnswers(path: string, flags: Flags): Promise<void> {
  const report = await reportOf(flags, 'eval', path);
  if (isIndex(path) || (await stat(path).catch(() => undefined))?.isDirectory())
    throw new GroundwireError('INVALID_INPUT', 'To evaluate the gate on a source, give --questions FILE too.');
  const verifier = await verifierOf(flags);
  const limits = limitsOf(flags);
  const rows = await readAnswers(path, { labels: true, limits });
  const labels = new Set(rows.flatMap((row) => ('value' in row ? (row.value.label ?? []) : [])));
  // A row with an error may be the one that lacks, and is better named.
  const hasErrors = rows.some((row) => 'error' in row);
  const found = labels.size === 0 ? 'no row has one' : `every label is ${[...labels][0]}`;
  const need = `answers with a \`label\` of 1 (unsupported) and of 0, and ${found}`;
  demandMeasurable(flags, 'minAuc', labels.size === 2 || hasErrors, need);
  const evaluation = await evaluateAnswerEntries(rows, { verifier, limits, resume: flags.resume, onProgress });
  await finish(evaluation, flags);
  await report?.write('answers', evaluation);
}

async function evalGate(source: string, questions: string, flags: Flags): Promise<void> {
  const report = await reportOf(flags, 'eval', source);
  const rows = await readQuestions(questions, { limits: limitsOf(flags) });
  const hasUnanswerable = rows.some((row) => 'error' in row || !row.value.relevant?.length);
  demandMeasurable(flags, 'maxFalseAlarms', hasUnanswerable, 'unanswerable questions, which have no `relevant` ids');
  const options = await readSearchOptions(flags);
  validateSettings(options);
  await withSource(source, flags, async (index) => {
    const evaluation = await evaluateQuestionEntries(rows, { ...options, index, resume: flags.resume });
    await finish(evaluation, flags);
    await report?.write('gateEvaluation', await gatherGateEvaluation(index, evaluation, rows, options));
  });
}

async function finish(evaluation: AnswersEvaluation | GateEvaluation, flags: Flags): Promise<void> {
  const { rows: _, ...summary } = evaluation;
  const { errors } = evaluation;
  const limits = checkLimits(evaluation, flags);
  if (flags.json) printJson({ ...summary, limits });
  else print(renderEvaluation(evaluation, limits));
  warn(evaluation.warnings);
  for (const { id, error } of errors.slice(0, ERRORS_SHOWN)) printError(`${excerpt(id)}: ${error.message}`);
  if (errors.length > ERRORS_SHOWN) printError(`${errors.length - ERRORS_SHOWN} more rows; --json names them all.`);
  if (errors.length > 0) process.exitCode = EXIT.error;
  else if (limits.some(({ met }) => !met)) process.exitCode = EXIT.refused;
}

/** A flag of the other kind of run would do nothing, and a limit that does nothing would pass. */
function refuseIdleFlags(flags: Flags): void {
  if (flags.questions === undefined) {
    const forGate = [...flagsOf(addSearchFlags), '--max-false-alarms'];
    refuseFlags(flags, forGate, 'evaluating the gate: eval SOURCE --questions FILE');
  } else {
    const forAnswers = [...flagsOf(addVerifierFlags), '--min-auc', '--max-ungrounded'];
    refuseFlags(flags, forAnswers, 'evaluating answers: eval FILE, without --questions');
  }
}
