// The built library and command on a folder of 300 AWS pages:  ask.ts [--beside FOLDER]
// FOLDER is another version of groundwire, built, which is timed in turn on the same questions.
import { spawnSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import type { Index } from '../src/collection/open-index.ts';
import { fingerprint } from '../src/core/hash.ts';
import { quantile } from '../src/math/statistics.ts';
import { cachePath } from '../src/models/cache.ts';
import type { Pipeline } from '../src/pipeline/ask.ts';
import { awsFolder } from './support/aws-folder.ts';
import { models, queryRows } from './support/retrieval.ts';
import { printTable } from './support/table.ts';

const COMMANDS = 5;
const REPORT_MEMORY =
  'data:text/javascript,process.on("exit",()=>console.error("peak",process.resourceUsage().maxRSS))';

const { values } = parseArgs({ options: { beside: { type: 'string' } } });
const questions = queryRows('aws-docs');

/** Each version indexes the pages its own way, with vectors from the benchmarks' store. */
async function versionIn(folder: string) {
  mkdirSync(cachePath('benchmark-indexes'), { recursive: true });
  const path = cachePath('benchmark-indexes', `ask-${fingerprint(folder)}.db`);
  const { openIndex, createPipeline } = await import(join(folder, 'dist/index.js'));
  const filling = await openIndex({ path, embedder: models.embedder });
  await filling.sync(awsFolder());
  await filling.close();
  const index: Index = await openIndex({ path });
  const pipeline: Pipeline = createPipeline({ index });
  const runCommand = (question: string): { seconds: number; megabytes: number } => {
    const started = performance.now();
    const args = ['--import', REPORT_MEMORY, join(folder, 'dist/cli.js'), 'ask', path, question];
    const { status, stderr } = spawnSync(process.execPath, args, { encoding: 'utf8' });
    if (status !== 0) throw new Error(stderr);
    const peaks = Array.from(stderr.matchAll(/peak (\d+)/g), (match) => Number(match[1]));
    return { seconds: (performance.now() - started) / 1000, megabytes: Math.max(...peaks) / 1024 };
  };
  return { index, pipeline, runCommand, runs: [] as ReturnType<typeof runCommand>[], right: 0, seconds: 0 };
}

const folders = { this: fileURLToPath(new URL('..', import.meta.url)), beside: values.beside };
const versions = [];
for (const [name, folder] of Object.entries(folders))
  if (folder) versions.push({ name, ...(await versionIn(resolve(folder))) });

// The first question calibrates the gate. The commands go before this process grows, since they inherit its peak memory.
for (const { runCommand } of versions) runCommand(questions[0]!.text);
for (const { text } of questions.slice(0, COMMANDS))
  for (const { runs, runCommand } of versions) runs.push(runCommand(text));
for (const { pipeline } of versions) await pipeline.ask(questions[0]!.text);

// They take turns at each question, since a machine's speed drifts within a minute.
for (const [row, { text, relevant }] of questions.entries()) {
  for (const version of row % 2 ? versions : versions.toReversed()) {
    const started = performance.now();
    const { citations } = await version.pipeline.ask(text);
    version.seconds += (performance.now() - started) / 1000;
    version.right += Number(relevant.includes(citations[0]?.documentId ?? ''));
  }
}
for (const { index } of versions) await index.close();

printTable(
  'ask, on 300 pages',
  versions.map(({ name, right, seconds, runs }) => ({
    version: name,
    'right page cited first, of 100': right,
    'whole process, median s': quantile(
      runs.map((run) => run.seconds),
      0.5,
    ),
    'peak MB': Math.round(Math.max(...runs.map(({ megabytes }) => megabytes))),
    'each further question, mean s': seconds / questions.length,
  })),
);
