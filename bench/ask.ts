// The built command on a folder of 300 AWS pages:  ask.ts [--beside FOLDER]
// FOLDER is another version of groundwire, built, which is timed in turn on the same questions.
import { spawnSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { fingerprint } from '../src/core/hash.ts';
import { quantile } from '../src/math/statistics.ts';
import { cachePath } from '../src/models/cache.ts';
import type { AskResult } from '../src/pipeline/ask.ts';
import { awsFolder } from './support/aws-folder.ts';
import { models, type QueryRow, queryRows } from './support/retrieval.ts';
import { printTable } from './support/table.ts';

const ROUNDS = 3;
const REPORT_MEMORY =
  'data:text/javascript,process.on("exit",()=>console.error("peak",process.resourceUsage().maxRSS))';

const { values } = parseArgs({ options: { beside: { type: 'string' } } });
const questions = queryRows('aws-docs');

type Ask = (rows: readonly QueryRow[]) => { results: AskResult[]; seconds: number; megabytes: number };

/** Each version indexes the pages its own way, with vectors from the benchmarks' store. */
async function commandOf(version: string): Promise<Ask> {
  mkdirSync(cachePath('benchmark-indexes'), { recursive: true });
  const path = cachePath('benchmark-indexes', `ask-${fingerprint(version)}.db`);
  const { openIndex } = await import(join(version, 'dist/index.js'));
  const index = await openIndex({ path, embedder: models.embedder });
  await index.sync(awsFolder());
  await index.close();
  const args = ['--import', REPORT_MEMORY, join(version, 'dist/cli.js'), 'ask', path, '--questions', '-', '--json'];
  return (rows) => {
    const started = performance.now();
    const input = rows.map((row) => JSON.stringify(row)).join('\n');
    const run = spawnSync(process.execPath, args, { input, encoding: 'utf8', maxBuffer: 2 ** 28 });
    if (run.status !== 0) throw new Error(run.stderr);
    return {
      results: run.stdout
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line)),
      seconds: (performance.now() - started) / 1000,
      megabytes: Math.max(...Array.from(run.stderr.matchAll(/peak (\d+)/g), (match) => Number(match[1]))) / 1024,
    };
  };
}

const folders = { this: fileURLToPath(new URL('..', import.meta.url)), beside: values.beside };
const versions = [];
for (const [name, folder] of Object.entries(folders)) {
  if (!folder) continue;
  const ask = await commandOf(resolve(folder));
  // The first question calibrates the gate.
  ask(questions.slice(0, 1));
  versions.push({ name, ask, one: [] as ReturnType<Ask>[], all: [] as ReturnType<Ask>[] });
}
for (let round = 0; round < ROUNDS; round++) {
  for (const { ask, one, all } of versions) {
    one.push(ask([questions[round]!]));
    all.push(ask(questions));
  }
}

const medianTime = (runs: readonly ReturnType<Ask>[]): number =>
  quantile(
    runs.map(({ seconds }) => seconds),
    0.5,
  );
printTable(
  `ask, on 300 pages; medians of ${ROUNDS} rounds`,
  versions.map(({ name, one, all }) => ({
    version: name,
    'right page cited first, of 100': all[0]!.results.filter(({ citations }, i) =>
      questions[i]!.relevant.includes(citations[0]?.documentId ?? ''),
    ).length,
    'whole process, s': medianTime(one),
    'peak MB': Math.round(Math.max(...one.map(({ megabytes }) => megabytes))),
    'each further question, s': (medianTime(all) - medianTime(one)) / (questions.length - 1),
  })),
);
