// The flags that several commands share, and the library options that they stand for.
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { IndexOptions } from '../collection/open-index.ts';
import { GUARDS } from '../collection/search/guard.ts';
import type { InterpretOptions } from '../collection/search/interpreting.ts';
import type { SearchOptions, SearchSettings } from '../collection/search/plan.ts';
import type { Question } from '../collection/search/questions.ts';
import { INTERPRET } from '../conversation/interpret/interpret.ts';
import { GroundwireError } from '../core/errors.ts';
import { DEFAULT_LIMITS, type Limits } from '../core/limits.ts';
import { demand } from '../core/validate.ts';
import { readQuestions } from '../documents/rows/rows.ts';
import { GATES } from '../gate/decide.ts';
import type { Strictness } from '../gate/sigma.ts';
import { createEmbedder } from '../models/embedder.ts';
import { PRECISIONS, type Precision } from '../models/graph/layers.ts';
import { hashingDimensionsOf } from '../models/hashing-embedder.ts';
import { onProgress } from './terminal.ts';

export interface CommonFlags extends Partial<Limits> {
  readonly json?: boolean;
}

export interface SourceFlags
  extends CommonFlags,
    Pick<IndexOptions, 'collection' | 'passageSize' | 'overlap' | 'guard'> {
  readonly embedder?: string;
  readonly embedderUrl?: string;
  readonly queryPrefix?: string;
  readonly passagePrefix?: string;
  readonly precision?: Precision;
  readonly reranker?: string;
  readonly reader?: string;
  readonly include?: string[];
  readonly exclude?: string[];
  readonly guardSample?: string;
}

export interface SearchFlags extends SourceFlags, Strictness, Omit<SearchSettings, 'guardSample'>, InterpretOptions {
  readonly where?: string[];
}

export function number(text: string): number {
  if (text.trim() === '' || !Number.isFinite(Number(text))) throw new InvalidArgumentError('It must be a number.');
  return Number(text);
}

function onOffOrNumber(text: string): boolean | number {
  if (text === 'on' || text === 'off') return text === 'on';
  if (text.trim() !== '' && Number(text) >= 0 && Number(text) <= 1) return Number(text);
  throw new InvalidArgumentError('It must be on, off or a probability from 0 to 1.');
}

export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function addCommonFlags(command: Command): Command {
  command.optionsGroup('Output:').option('--json', 'print one JSON object a line').optionsGroup('Limits:');
  for (const [name, value] of Object.entries(DEFAULT_LIMITS)) {
    command.option(
      `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)} <n>`,
      `default ${value}`,
      number,
    );
  }
  return command;
}

export function addEmbedderFlags(command: Command): Command {
  return command
    .optionsGroup('Models, by Hugging Face name or folder:')
    .option('--embedder <model>', 'or openai:MODEL, ollama:MODEL, or "hashing", which needs no download')
    .option('--embedder-url <url>', "a hosted embedder's base URL")
    .option('--query-prefix <text>', 'put before questions, for embedders such as E5')
    .option('--passage-prefix <text>', 'put before passages')
    .addOption(
      new Option('--precision <precision>', "the embedder's; default: int8 for the default one, else float32").choices(
        PRECISIONS,
      ),
    );
}

export function addModelFlags(command: Command): Command {
  return addEmbedderFlags(command).option('--reranker <model>', 'or "off"');
}

export function addSourceFlags(command: Command): Command {
  return addModelFlags(command)
    .optionsGroup('Source:')
    .option('--collection <name>', 'the collection of an index (default "default")')
    .option('--include <pattern>', 'read only files that match, as in .gitignore; repeatable', repeated)
    .option('--exclude <pattern>', 'leave out files that match; repeatable', repeated)
    .option('--passage-size <n>', 'the most characters in a passage (default 512)', number)
    .option('--overlap <n>', 'the most characters that passages share (default 64)', number);
}

export function addStrictnessFlags(command: Command): Command {
  return command
    .optionsGroup('Gate:')
    .option('--sigma <n>', 'how far above noise evidence must stand (default 2)', number)
    .option('--false-alarm-rate <share>', 'the same, as the share of off-topic questions that may pass', number)
    .option(
      '--answerability <on|off|probability>',
      "refuse evidence that is on the subject but doesn't answer (default on)",
      onOffOrNumber,
    );
}

export function addSearchFlags(command: Command): Command {
  addStrictnessFlags(command)
    .addOption(new Option('--gate <gate>', 'default: calibrated').choices(GATES))
    .option('--max-results <n>', 'the most passages returned (default 5)', number)
    .option('--min-results <n>', 'with the noise floor, lower sigma until this many pass', number)
    .option('--require-answer', 'demand a surer answer, and show the words that give it')
    .addOption(
      new Option('--interpret <what>', 'off searches for the question as typed (default: message)').choices(INTERPRET),
    )
    .option('--where <key=value>', 'search only documents with this metadata; repeatable', repeated)
    .optionsGroup('Guard:')
    .addOption(new Option('--guard <guard>', 'default: repair').choices(GUARDS))
    .option('--guard-sample <file>', 'real questions from which to find a repair, for this run only')
    .option('--leverage-percentile <n>', 'with the filter, demote passages above it (default 80)', number)
    .option('--leverage-pool <n>', 'with the filter, how many candidates it reorders (default 150)', number);
  return addSourceFlags(command)
    .optionsGroup('Models, by Hugging Face name or folder:')
    .option('--reader <model>', 'an extractive model for --require-answer');
}

export function limitsOf(flags: CommonFlags): Partial<Limits> {
  return Object.fromEntries(Object.entries(flags).filter(([name]) => name in DEFAULT_LIMITS));
}

export function indexOptionsOf(flags: SourceFlags): IndexOptions {
  const {
    embedder: model,
    embedderUrl: baseUrl,
    queryPrefix,
    passagePrefix,
    precision,
    reranker,
    reader,
    collection,
    passageSize,
    overlap,
    guard,
  } = flags;
  const isTuned =
    (queryPrefix ?? passagePrefix ?? precision ?? baseUrl) !== undefined && !hashingDimensionsOf(model ?? '');
  const embedder = isTuned ? createEmbedder({ model, queryPrefix, passagePrefix, precision, baseUrl }) : model;
  return { embedder, reranker, reader, collection, passageSize, overlap, guard, limits: limitsOf(flags) };
}

export async function readSearchOptions(flags: SearchFlags): Promise<SearchOptions> {
  const {
    gate,
    guard,
    sigma,
    falseAlarmRate,
    maxResults,
    minResults,
    answerability,
    requireAnswer,
    leveragePercentile,
    leveragePool,
  } = flags;
  const where = new Map<string, string[]>();
  for (const condition of flags.where ?? []) {
    const [key = '', value] = condition.split(/=(.*)/s);
    demand(key !== '' && value !== undefined, '--where', 'KEY=VALUE', condition);
    where.set(key, [...(where.get(key) ?? []), value!]);
  }
  return {
    ...{ gate, guard, sigma, falseAlarmRate, maxResults, minResults, leveragePercentile, leveragePool },
    ...{ answerability, requireAnswer, interpret: flags.interpret },
    where: Object.fromEntries(where),
    guardSample: await questionsIn(flags.guardSample, flags),
    // A run's answers must not depend on how far a calibration has got.
    awaitCalibration: true,
    onProgress,
  };
}

/** A file of questions that is a setting, where one bad row spoils the whole. */
export async function questionsIn(path: string | undefined, flags: CommonFlags): Promise<Question[] | undefined> {
  if (path === undefined) return undefined;
  return (await readQuestions(path, { limits: limitsOf(flags) })).map((row) => {
    if ('error' in row) throw new GroundwireError(row.error.code, `${path}: ${row.error.message}`);
    return row.value;
  });
}
