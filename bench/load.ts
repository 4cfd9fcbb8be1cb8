// The built server under 32 clients on loopback: its statuses, its memory, and how soon health answers.
// npx tsx bench/load.ts [--seconds 120] [--clients 32] [--large 2] [-- FLAGS OF SERVE]
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { randomIndex, seededRandom } from '../src/math/random.ts';
import { quantile } from '../src/math/statistics.ts';
import { printTable } from './support/table.ts';

const CLI = fileURLToPath(new URL('../dist/cli.js', import.meta.url));
const HANDBOOK = fileURLToPath(new URL('../examples/handbook', import.meta.url));
const HEALTH_EVERY_MS = 50;
const HEALTH_BUDGET_MS = 100;
/** Just under the largest body that the server takes by default. */
const LARGE_BYTES = 2_000_000;
/** The share of clients' requests that they abandon. */
const DROPPED = 0.05;
const LARGE_DROPPED = 0.3;
const QUESTIONS = [
  'How many days of annual leave do employees get?',
  'How do I connect to the VPN?',
  'What can I claim as an expense?',
  'May I work from another country?',
  'Who painted the Mona Lisa?',
  'What is the boiling point of ethanol?',
];

const { values, positionals } = parseArgs({
  options: {
    seconds: { type: 'string', default: '120' },
    clients: { type: 'string', default: '32' },
    /** Further clients, which send nothing but 2 MB requests. */
    large: { type: 'string', default: '2' },
  },
  allowPositionals: true,
});
const random = seededRandom(0);
const pick = <T>(items: readonly T[]): T => items[randomIndex(random, items.length)]!;
const paragraphs = readdirSync(HANDBOOK)
  .flatMap((name) => readFileSync(join(HANDBOOK, name), 'utf8').split('\n\n'))
  .filter((paragraph) => paragraph.length > 80);

interface Request {
  readonly kind: string;
  readonly path: string;
  /** Made beforehand, since this process also times the probes. */
  readonly body: string | Buffer;
}

/** No two rows are the same, so that a cache without a bound would show as growth. */
let rows = 0;
function nextRequest(): Request {
  const text = `${pick(QUESTIONS)} (ticket ${rows++})`;
  const context = [pick(paragraphs), pick(paragraphs), pick(paragraphs)];
  const answer = `${context[0]!.split('. ')[0]}, by rule ${rows}. Requests take ${rows} days.`;
  const { kind, path, row } = pick([
    { kind: 'verify', path: '/v1/verify', row: { answer, context } },
    { kind: 'search', path: '/v1/search', row: { text } },
    { kind: 'ask', path: '/v1/ask', row: { text } },
    { kind: 'ask, streamed', path: '/v1/ask', row: { text, stream: true } },
  ]);
  return { kind, path, body: JSON.stringify(row) };
}

const manyPassages: string[] = [];
for (let bytes = 0; bytes < LARGE_BYTES; bytes += Buffer.byteLength(JSON.stringify(manyPassages.at(-1))) + 4) {
  manyPassages.push(`${pick(paragraphs)} See rule ${manyPassages.length}.`);
}
const LARGE_REQUESTS = [manyPassages, manyPassages.join('\n\n')].map((context) => ({
  kind: 'verify, 2 MB',
  path: '/v1/verify',
  body: Buffer.from(JSON.stringify({ answer: 'Staff have 28 days off. Requests take 9 days.', context })),
}));

const server = spawn(process.execPath, [CLI, 'serve', HANDBOOK, '--port', '0', ...positionals], {
  env: { ...process.env, GROUNDWIRE_API_KEY: undefined },
  stdio: ['ignore', 'pipe', 'inherit'],
});
const exited = once(server, 'exit');
process.once('exit', () => server.kill());
const lines = createInterface(server.stdout)[Symbol.asyncIterator]();
const url = /http:\S+/.exec((await lines.next()).value)?.[0];
if (!url || (await lines.next()).done) throw new Error("The server didn't start.");

const requests: { kind: string; status: number | 'dropped' | 'failed'; ms: number }[] = [];
const healthTimes: number[] = [];
const memory: { resident: number; heap: number }[] = [];

const sendSmall = (): Promise<void> => send(nextRequest(), random() < DROPPED ? randomIndex(random, 200) : undefined);
const sendLarge = (): Promise<void> =>
  send(pick(LARGE_REQUESTS), random() < LARGE_DROPPED ? randomIndex(random, 3000) : undefined);

async function send({ kind, path, body }: Request, patienceMs: number | undefined): Promise<void> {
  const signal = patienceMs === undefined ? undefined : AbortSignal.timeout(patienceMs);
  const started = performance.now();
  try {
    const response = await fetch(url + path, { method: 'POST', body, signal });
    const hasFailed = (await response.text()).includes('event: error');
    requests.push({ kind, status: hasFailed ? 'failed' : response.status, ms: performance.now() - started });
    if (response.status === 503) await sleep(1000 * Number(response.headers.get('retry-after')));
  } catch {
    requests.push({ kind, status: signal?.aborted ? 'dropped' : 'failed', ms: 0 });
  }
}

async function probeHealth(): Promise<void> {
  const started = performance.now();
  const response = await fetch(`${url}/health`);
  if (!response.ok) throw new Error(`Health answered ${response.status}.`);
  await response.text();
  healthTimes.push(performance.now() - started);
  await sleep(HEALTH_EVERY_MS);
}

async function sampleMemory(): Promise<void> {
  const metrics = await (await fetch(`${url}/metrics`)).text();
  const megabytes = (name: string): number => Number(new RegExp(`^${name} (\\d+)`, 'm').exec(metrics)![1]) / 2 ** 20;
  memory.push({ resident: megabytes('process_resident_memory_bytes'), heap: megabytes('nodejs_heap_size_used_bytes') });
  await sleep(500);
}

// The first `fetch` of a process loads its HTTP client, which is no delay of the server's.
await sampleMemory();
const deadline = performance.now() + 1000 * Number(values.seconds);
const loops = [
  probeHealth,
  sampleMemory,
  ...Array.from({ length: Number(values.large) }, () => sendLarge),
  ...Array.from({ length: Number(values.clients) }, () => sendSmall),
];
await Promise.all(
  loops.map(async (step, index) => {
    await sleep(10 * index);
    while (performance.now() < deadline) await step();
  }),
);
server.kill('SIGTERM');
const [exitStatus] = await exited;

const isFault = ({ status }: (typeof requests)[number]): boolean => ![200, 503, 'dropped'].includes(status);
const percentile = (times: readonly number[], share: number): number | null =>
  times.length > 0 ? Math.round(quantile(times, share)) : null;
printTable(
  `${values.clients} clients, and ${values.large} with 2 MB requests, for ${values.seconds} s`,
  [...new Set(requests.map(({ kind }) => kind))].sort().map((kind) => {
    const some = requests.filter((request) => request.kind === kind);
    const times = some.filter(({ status }) => status === 200).map(({ ms }) => ms);
    return {
      request: kind,
      answered: times.length,
      'busy (503)': some.filter(({ status }) => status === 503).length,
      'dropped by the client': some.filter(({ status }) => status === 'dropped').length,
      'anything else': some.filter(isFault).length,
      'median ms': percentile(times, 0.5),
      '99th percentile ms': percentile(times, 0.99),
    };
  }),
);
printTable('Health', [
  {
    probes: healthTimes.length,
    'median ms': percentile(healthTimes, 0.5),
    '99th percentile ms': percentile(healthTimes, 0.99),
    'slowest ms': percentile(healthTimes, 1),
    [`over ${HEALTH_BUDGET_MS} ms`]: healthTimes.filter((ms) => ms > HEALTH_BUDGET_MS).length,
  },
]);
printTable(
  'Memory, MB',
  [0, 1, 2, 3].map((quarter) => {
    const part = memory.slice((quarter * memory.length) / 4, ((quarter + 1) * memory.length) / 4);
    const of = (key: 'resident' | 'heap', share: number): number | null =>
      percentile(
        part.map((sample) => sample[key]),
        share,
      );
    return { quarter: quarter + 1, 'resident, median': of('resident', 0.5), 'heap, least': of('heap', 0) };
  }),
);
console.log(`\nAfter SIGTERM, the server exited with status ${exitStatus}.`);
if (exitStatus !== 0 || requests.some(isFault) || quantile(healthTimes, 0.99) >= HEALTH_BUDGET_MS) process.exitCode = 1;
