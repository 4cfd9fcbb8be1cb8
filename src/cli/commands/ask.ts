import type { Command } from 'commander';
import { GroundwireError } from '../../core/errors.ts';
import { type InputRow, type QuestionRow, readQuestions } from '../../documents/rows.ts';
import { createPipeline } from '../../pipeline/ask.ts';
import type { Index } from '../../pipeline/open-index.ts';
import { validateQuestion } from '../../pipeline/search/questions.ts';
import { type SearchOptions, validateSettings } from '../../pipeline/search/search.ts';
import { createVerifier } from '../../pipeline/verifying/verifier.ts';
import { addCommonFlags, addSearchFlags, limitsOf, number, type SearchFlags, searchOptionsOf } from '../flags.ts';
import { indent } from '../render/format.ts';
import { renderAnswer, renderSearch } from '../render/search.ts';
import { addReportFlag, type Report, type ReportFlags, reportOf } from '../report.ts';
import { comparisonOf } from '../report-contents.ts';
import { type Processed, processRows } from '../rows.ts';
import { withSource } from '../source.ts';
import { excerpt, styled } from '../terminal.ts';

interface Flags extends ReportFlags, SearchFlags {
  readonly questions?: string;
  readonly check?: boolean;
  readonly entailer?: string;
  readonly k?: number;
}

interface QuestionCommand<Result> {
  run(index: Index, question: QuestionRow, options: SearchOptions, flags: Flags): Promise<Result>;
  render(result: Result): string;
  writeReport?(
    report: Report,
    index: Index,
    rows: Processed<QuestionRow, Result>,
    options: SearchOptions,
  ): Promise<void>;
}

export function addQuestionCommands(program: Command): void {
  const pipeline = (index: Index, flags: Flags): ReturnType<typeof createPipeline> =>
    createPipeline({ index, verifier: createVerifier({ entailer: flags.entailer, limits: limitsOf(flags) }) });
  const withEntailer = (command: Command): Command =>
    command
      .optionsGroup('Models, by Hugging Face name or folder:')
      .option('--entailer <model>', 'checks answers that are not quotations');

  withEntailer(
    define(program.command('ask').description('answer from documents, with citations, or refuse'), {
      run: (index, question, options, flags) => pipeline(index, flags).ask(question, options),
      render: renderAnswer,
    }),
  );
  define(program.command('search').description('find the evidence for a question, or none'), {
    run: (index, question, options) => index.search(question, options),
    render: renderSearch,
  });
  const compare = program.command('compare').description("show the gated answer beside plain top-k's");
  withEntailer(
    define(compare.option('--k <n>', 'how many passages top-k passes on (default 5)', number), {
      async run(index, question, options, flags) {
        const both = await pipeline(index, flags).compare(question, { ...options, k: flags.k });
        return { ...both, hasEvidence: both.gated.hasEvidence, warnings: both.gated.warnings };
      },
      render: ({ gated, topK }) =>
        [
          [`Gated: ${gated.evidence.length} passed on`, gated] as const,
          [`Plain top-k: ${topK.evidence.length} passed on`, topK] as const,
        ]
          .map(([title, result]) => `${styled('bold', title)}\n${indent(renderAnswer(result))}`)
          .join('\n\n'),
      writeReport: async (report, ...rest) => report.write('comparison', await comparisonOf(...rest)),
    }),
  );
}

function define<Result extends { readonly hasEvidence: boolean; readonly warnings: readonly string[] }>(
  command: Command,
  { run, render, writeReport }: QuestionCommand<Result>,
): Command {
  command
    .argument('<source>', 'a folder, a file, an index file or a postgres:// URL')
    .argument('[question]')
    .option('--questions <file>', 'a file of questions instead; - reads standard input')
    .option('--check', 'with a file, exit 3 when any question is refused');
  addSearchFlags(command);
  return addCommonFlags(writeReport ? addReportFlag(command) : command).action(
    async (source: string, question: string | undefined, flags: Flags) => {
      const report = await reportOf(flags, command.name(), source);
      const single = question !== undefined;
      const rows = await questionsOf(question, flags);
      const options = await searchOptionsOf(flags);
      validateSettings(options);
      await withSource(source, flags, async (index) => {
        const processed = await processRows(rows, {
          ...flags,
          single,
          rowsAtOnce: 1,
          process: async ([row]) => [await run(index, row!, options, flags)],
          fails: (result) => !result.hasEvidence,
          render: (result, row, id) =>
            single
              ? render(result)
              : `${styled('bold', excerpt(`${id}: ${row.text ?? ''}`, 200))}\n${indent(render(result))}\n`,
        });
        if (report) await writeReport?.(report, index, processed, options);
      });
    },
  );
}

async function questionsOf(question: string | undefined, flags: Flags): Promise<InputRow<QuestionRow>[]> {
  const limits = limitsOf(flags);
  if ((question === undefined) === (flags.questions === undefined)) {
    throw new GroundwireError('INVALID_INPUT', 'Give either a question, in quotes, or --questions FILE.');
  }
  if (question === undefined) return readQuestions(flags.questions!, { limits });
  // Before the source is indexed, which may take a while.
  validateQuestion({ options: { limits } }, question);
  return [{ id: '1', line: 1, value: { text: question } }];
}
