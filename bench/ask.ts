// The built command on a folder of 300 AWS pages: which page it cites, what it refuses, and how long it takes.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { openSource } from '../src/collection/open-source.ts';
import { mean, quantile } from '../src/math/statistics.ts';
import type { AskResult } from '../src/pipeline/ask.ts';
import { awsFolder } from './support/aws-folder.ts';
import { readShared } from './support/data.ts';
import { models, type QueryRow, queryRows, some } from './support/retrieval.ts';
import { printTable } from './support/table.ts';

const CLI = fileURLToPath(new URL('../dist/cli.js', import.meta.url));
const REPORT_MEMORY =
  'data:text/javascript,process.on("exit",()=>console.error("peak",process.resourceUsage().maxRSS))';

const folder = awsFolder();
const questions = queryRows('aws-docs');
// Fills the command's own cached index from the benchmarks' store of vectors.
const { index } = await openSource(folder, { embedder: models.embedder }, {});
const { passages } = await index.count();
await index.close();

function ask(rows: readonly QueryRow[]): { results: AskResult[]; seconds: number; megabytes: number } {
  const started = performance.now();
  const input = rows.map((row) => JSON.stringify(row)).join('\n');
  const args = ['--import', REPORT_MEMORY, CLI, 'ask', folder, '--questions', '-', '--json'];
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { input, encoding: 'utf8', maxBuffer: 2 ** 28 });
  if (status !== 0) throw new Error(stderr);
  return {
    results: stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
    seconds: (performance.now() - started) / 1000,
    megabytes: Math.max(...Array.from(stderr.matchAll(/peak (\d+)/g), (match) => Number(match[1]))) / 1024,
  };
}

ask(questions.slice(0, 1));
const single = questions.slice(0, 5).map((question) => ask([question]));
const seconds = quantile(
  single.map((run) => run.seconds),
  0.5,
);
const answered = ask(questions);
const refused = ask(some(readShared<QueryRow>('data/questions/nq-open.jsonl'), 200));
printTable(`ask, on 300 pages (${passages} passages)`, [
  {
    'right page cited first, of 100': answered.results.filter(({ citations }, i) =>
      questions[i]!.relevant.includes(citations[0]?.documentId ?? ''),
    ).length,
    'nq-open refused, share of 200': mean(refused.results.map(({ status }) => Number(status === 'no-evidence'))),
    'whole process, median s': seconds,
    'peak MB': Math.round(Math.max(...single.map((run) => run.megabytes))),
    'each further question, s': (answered.seconds - seconds) / (questions.length - 1),
  },
]);
