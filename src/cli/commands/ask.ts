import type { Command } from 'commander';
import type { Index } from '../../collection/open-index.ts';
import { validateSettings } from '../../collection/search/plan.ts';
import { validateQuestion } from '../../collection/search/questions.ts';
import { validateMessages } from '../../conversation/standalone.ts';
import { GroundwireError } from '../../core/errors.ts';
import type { Message } from '../../core/models.ts';
import { demand } from '../../core/validate.ts';
import { type InputRow, type QuestionRow, readQuestions } from '../../documents/rows/rows.ts';
import { type AskOptions, type AskResult, createPipeline, type Pipeline } from '../../pipeline/ask.ts';
import { addCommonFlags, addSearchFlags, limitsOf, number, readSearchOptions, type SearchFlags } from '../flags.ts';
import { addLlmFlags, generatorOf, type LlmFlags } from '../llm-flags.ts';
import { indent } from '../render/format.ts';
import { renderAnswer, renderNotes, renderPiece, renderSearch } from '../render/search.ts';
import { addReportFlag, type Report, type ReportFlags, reportOf } from '../report.ts';
import { gatherComparison } from '../report-contents.ts';
import { type Processed, processRows } from '../rows.ts';
import { withSource } from '../source.ts';
import { excerpt, printJson, styled, warnIfFile, write } from '../terminal.ts';
import { addVerifierFlags, readJson, type VerifierFlags, verifierOf } from '../verifier-flags.ts';
import { addWatchFlags, type WatchFlags, watchOptionsOf } from '../watch-flags.ts';

interface Flags extends ReportFlags, SearchFlags, LlmFlags, VerifierFlags, WatchFlags {
  readonly questions?: string;
  readonly messages?: string;
  readonly check?: boolean;
  readonly stream?: boolean;
  readonly includeDraft?: boolean;
  readonly k?: number;
}

interface QuestionCommand<Result> {
  run(pipeline: Pipeline, question: QuestionRow, options: AskOptions, flags: Flags): Promise<Result>;
  fails(result: Result): boolean;
  render(result: Result, flags: Flags): string;
  writeReport?(report: Report, index: Index, rows: Processed<QuestionRow, Result>, options: AskOptions): Promise<void>;
}

export function addQuestionCommands(program: Command): void {
  const answering = (command: Command): Command =>
    addVerifierFlags(addLlmFlags(command).option('--include-draft', 'also show a redacted or withheld draft'));
  const isRefusedOrUngrounded = ({ answer, status }: AskResult): boolean => answer === null || status === 'flagged';

  const ask = program
    .command('ask')
    .description('answer from documents, with citations, or refuse')
    .option('--stream', 'print each sentence once it has been checked');
  answering(
    define(ask, {
      run: (pipeline, question, options, { stream, json }) =>
        stream ? printAsItComes(pipeline, question, options, json) : pipeline.ask(question, options),
      fails: isRefusedOrUngrounded,
      render: (result, { stream }) => (stream && result.answer !== null ? renderNotes(result) : renderAnswer(result)),
    }),
  );
  addWatchFlags(ask);
  define(program.command('search').description('find the evidence for a question, or none'), {
    run: (pipeline, question, options) => pipeline.search(question, options),
    fails: ({ refusal }) => refusal !== null,
    render: renderSearch,
  });
  const compare = program.command('compare').description("show the gated answer beside plain top-k's");
  answering(
    define(compare.option('--k <n>', 'how many passages top-k passes on (default 5)', number), {
      async run(pipeline, question, options, flags) {
        const both = await pipeline.compare(question, { ...options, k: flags.k });
        return { ...both, hasEvidence: both.gated.hasEvidence, warnings: both.gated.warnings };
      },
      fails: ({ gated }) => isRefusedOrUngrounded(gated),
      render: ({ gated, topK }) =>
        [
          [`Gated: ${gated.evidence.length} passed on`, gated] as const,
          [`Plain top-k: ${topK.evidence.length} passed on`, topK] as const,
        ]
          .map(([title, result]) => `${styled('bold', title)}\n${indent(renderAnswer(result))}`)
          .join('\n\n'),
      writeReport: async (report, ...rest) => report.write('comparison', await gatherComparison(...rest)),
    }),
  );
}

function define<Result extends { readonly warnings: readonly string[] }>(
  command: Command,
  { run, fails, render, writeReport }: QuestionCommand<Result>,
): Command {
  command
    .argument('<source>', 'a folder, a file, an index file or a postgres:// URL')
    .argument('[question]')
    .option('--questions <file>', 'a file of questions instead; - reads standard input')
    .option('--messages <file>', 'the conversation so far: a JSON list of { role, content }')
    .option('--check', 'with a file, exit 3 when any question is refused, or any answer ungrounded');
  addSearchFlags(command);
  return addCommonFlags(writeReport ? addReportFlag(command) : command).action(
    async (source: string, question: string | undefined, flags: Flags) => {
      const report = await reportOf(flags, command.name(), source);
      const single = question !== undefined;
      demand(single || !flags.stream, 'With --stream, the question', 'given in quotes', flags.questions);
      const rows = await loadQuestions(question, flags);
      const { onUngrounded, includeDraft } = flags;
      const options = { ...(await readSearchOptions(flags)), onUngrounded, includeDraft };
      validateSettings(options);
      const earlier = flags.messages === undefined ? undefined : ((await readJson(flags.messages)) as Message[]);
      validateMessages(earlier);
      const models = { generator: generatorOf(flags), verifier: await verifierOf(flags) };
      await withSource(source, flags, async (index) => {
        const pipeline = createPipeline({ index, ...models, ...watchOptionsOf(flags) });
        const processed = await processRows(rows, {
          ...flags,
          single,
          rowsAtOnce: 1,
          mayFailByChance: models.generator !== undefined,
          async process([row]) {
            // The pipeline checks their shape.
            const messages = (row!.messages as Message[] | undefined) ?? earlier;
            const result = await run(pipeline, row!, { ...options, messages }, flags);
            // A file of questions would outrun its observed checks, and have them shed.
            await pipeline.flush();
            return [result];
          },
          fails,
          render: (result, row, id) =>
            single
              ? render(result, flags)
              : `${styled('bold', excerpt(`${id}: ${row.text ?? ''}`, 200))}\n${indent(render(result, flags))}\n`,
        });
        if (report) await writeReport?.(report, index, processed, options);
      });
    },
  );
}

async function printAsItComes(
  pipeline: Pipeline,
  question: QuestionRow,
  options: AskOptions,
  json: boolean | undefined,
): Promise<AskResult> {
  let isLineOpen = false;
  let result: AskResult | undefined;
  try {
    // A progress bar would erase the line that is being written.
    const onProgress: AskOptions['onProgress'] = (progress) => isLineOpen || options.onProgress?.(progress);
    for await (const event of pipeline.stream(question, { ...options, onProgress })) {
      if (event.type === 'result') result = event.result;
      else if (json) printJson(event);
      else {
        write(renderPiece(event));
        isLineOpen = true;
      }
    }
  } finally {
    if (isLineOpen) write('\n');
  }
  return result!;
}

async function loadQuestions(question: string | undefined, flags: Flags): Promise<InputRow<QuestionRow>[]> {
  const limits = limitsOf(flags);
  if ((question === undefined) === (flags.questions === undefined)) {
    throw new GroundwireError('INVALID_INPUT', 'Give either a question, in quotes, or --questions FILE.');
  }
  if (question === undefined) return readQuestions(flags.questions!, { limits });
  // Before the source is indexed, which may take a while.
  validateQuestion({ options: { limits } }, question);
  await warnIfFile('The question', question, 'For a file of questions, use --questions FILE.');
  return [{ id: '1', line: 1, value: { text: question } }];
}
