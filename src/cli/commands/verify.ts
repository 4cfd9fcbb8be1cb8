import type { Command } from 'commander';
import { GroundwireError } from '../../core/errors.ts';
import { type AnswerRow, type InputRow, readAnswers } from '../../documents/rows/rows.ts';
import { addCommonFlags, limitsOf, number, repeated } from '../flags.ts';
import { counted } from '../render/format.ts';
import { renderVerification } from '../render/verification.ts';
import { addReportFlag, type ReportFlags, reportOf } from '../report.ts';
import { evaluatedAnswer } from '../report-contents.ts';
import { processRows } from '../rows.ts';
import { excerpt, onProgress, print, styled, warnIfFile } from '../terminal.ts';
import { addVerifierFlags, type VerifierFlags, verifierOf } from '../verifier-flags.ts';

interface Flags extends VerifierFlags, ReportFlags {
  readonly question?: string;
  readonly answer?: string;
  readonly context?: string[];
  readonly logprobs?: number[];
  readonly check?: boolean;
}

export function addVerifyCommand(program: Command): void {
  const command = program
    .command('verify')
    .description('check each claim of an answer against its context')
    .argument('[file]', 'answers as JSON Lines or CSV; - reads standard input')
    .option('--question <text>', 'lets a bare "Paris" or "No" be understood')
    .option('--answer <text>', 'one answer to check, in place of a file')
    .option('--context <text>', 'a passage of its context; repeatable', repeated)
    .option('--logprobs <numbers>', "its tokens' log-probabilities, parted by commas", (text) =>
      text
        .replace(/^\[|\]$/g, '')
        .split(',')
        .map(number),
    )
    .option('--check', 'with a file, exit 3 when any answer is ungrounded');
  addVerifierFlags(command).option('--embedder <model>', 'for CGS');
  addCommonFlags(addReportFlag(command)).action(async (file: string | undefined, flags: Flags) => {
    const report = await reportOf(flags, 'verify', file);
    const verifier = await verifierOf(flags);
    const rows = await answersOf(file, flags);
    const single = file === undefined;
    const { failed, errors, done } = await processRows(rows, {
      ...flags,
      single,
      rowsAtOnce: 16,
      process: (inputs) =>
        verifier.verifyMany(inputs, { onProgress: (progress) => (single || progress.unit) && onProgress(progress) }),
      fails: ({ verdict }) => verdict === 'ungrounded',
      render: (result, row, id) =>
        (single ? '' : `${styled('bold', excerpt(id))}: `) + renderVerification(result, row, !single),
    });
    if (!single && !flags.json) {
      print(
        `\n${failed} of ${counted(rows.length - errors.length, 'answer')} ungrounded${errors.length > 0 ? `; ${errors.length} could not be checked` : ''}.`,
      );
    }
    await report?.write('answers', {
      rows: done.map(({ id, row, result }) => evaluatedAnswer(id, row, result)),
      errors,
    });
  });
}

async function answersOf(file: string | undefined, flags: Flags): Promise<InputRow<AnswerRow>[]> {
  const { question = '', answer, context, logprobs } = flags;
  if (file !== undefined && (flags.question ?? answer ?? context ?? logprobs) === undefined)
    return readAnswers(file, { limits: limitsOf(flags) });
  if (file === undefined && answer !== undefined && context) {
    for (const [flag, texts] of Object.entries({ '--answer': [answer], '--context': context })) {
      for (const text of texts) await warnIfFile(flag, text, `For its contents, use ${flag} "$(cat FILE)".`);
    }
    return [{ id: '1', line: 1, value: { question, answer, context, logprobs } }];
  }
  throw new GroundwireError('INVALID_INPUT', 'Give either a file of answers, or both --answer and --context.');
}
