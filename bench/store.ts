// Times the index at scale. Name the sections to run, or none for all:
//   .ci/postgres npx tsx bench/store.ts [search] [open] [scale] [update] [postgres]
// --passages N, --largest N (for scale), --files N (for update) and --questions N (for postgres) set the sizes.
// With --synthetic, hashed words stand in for the model's vectors in the last two sections.
import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdirSync, mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { openIndex } from '../src/collection/open-index.ts';
import { seededRandom } from '../src/math/random.ts';
import { quantile } from '../src/math/statistics.ts';
import { stack } from '../src/math/vectors.ts';
import { createHashingEmbedder } from '../src/models/hashing-embedder.ts';
import { peerScript, peersPython } from './support/peers.ts';
import { corpusRows, models } from './support/retrieval.ts';
import { DIMENSIONS, load, mixture, NO_MODEL, syntheticPassages, timed } from './support/store-data.ts';
import { comparePostgres } from './support/store-postgres.ts';
import type { Job, Measurement } from './support/store-process.ts';
import { printTable } from './support/table.ts';

interface Timing {
  readonly name: string;
  readonly milliseconds: number;
  /** The position of each question's best passage. */
  readonly best: readonly number[];
}

const QUESTIONS = 200;
/** The peer takes seconds over each. */
const PEER_QUESTIONS = 3;

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    passages: { type: 'string', default: '100000' },
    largest: { type: 'string', default: '1000000' },
    files: { type: 'string', default: 'Infinity' },
    questions: { type: 'string', default: '900' },
    synthetic: { type: 'boolean', default: false },
  },
});
const size = Number(options.passages);
const hashing = createHashingEmbedder({ dimensions: DIMENSIONS });
const embedder = options.synthetic ? hashing : models.embedder;
const folder = mkdtempSync(join(tmpdir(), 'groundwire-bench-'));
const path = join(folder, 'synthetic.db');

const passageAt = syntheticPassages();
const random = seededRandom(1);
const questions = Array.from({ length: QUESTIONS }, (_, n) =>
  mixture(passageAt(Math.floor(random() * size)).vector, passageAt(-2 - n).vector, random),
);
let loaded = 0;

/** Grows the synthetic index to this many passages, and stores its calibration. */
async function growTo(passages: number): Promise<void> {
  if (passages === loaded) return;
  await load(path, NO_MODEL, passageAt, [loaded, passages]);
  loaded = passages;
  await using index = await openIndex({ path, reranker: false });
  await index.search({ vector: questions[0]! });
}

function inFreshProcess(job: Job): Measurement {
  const program = fileURLToPath(new URL('support/store-process.ts', import.meta.url));
  const input = JSON.stringify(job);
  return JSON.parse(execFileSync(process.execPath, ['--import', 'tsx', program], { input, encoding: 'utf8' }));
}

function sigmaRag(): Timing[] {
  const passages = Array.from({ length: size }, (_, position) => passageAt(position).vector);
  const files = [passages, questions.slice(0, PEER_QUESTIONS)].map((vectors, n) => {
    writeFileSync(join(folder, `${n}.f32`), stack(vectors).data);
    return join(folder, `${n}.f32`);
  });
  return JSON.parse(
    execFileSync(peersPython(), [peerScript('sigma_rag_search.py'), ...files, String(DIMENSIONS)], {
      encoding: 'utf8',
    }),
  );
}

async function search(): Promise<void> {
  await growTo(size);
  await using index = await openIndex({ path, reranker: false });
  const times: number[] = [];
  const best: number[] = [];
  for (const vector of questions) {
    const { result, seconds } = await timed(() => index.search({ vector }));
    times.push(1000 * seconds);
    best.push(Number(result.evidence[0]?.text.split(' ')[1]));
  }
  const own: Timing = { name: 'groundwire', milliseconds: quantile(times, 0.5), best };
  printTable(
    `Exact search and gate, ${size} × ${DIMENSIONS}`,
    [own, ...sigmaRag()].map((timing) => ({
      Retriever: timing.name,
      'Median, ms': timing.milliseconds,
      'Times as long': Math.round(timing.milliseconds / own.milliseconds),
      'Same best passage': `${timing.best.filter((position, n) => position === best[n]).length} of ${timing.best.length}`,
    })),
  );
}

async function opening(passages: number): Promise<Record<string, number | null>> {
  await growTo(passages);
  const measured = inFreshProcess({ path, vectors: questions.slice(0, 31).map((vector) => [...vector]) });
  return {
    Passages: passages,
    'File, MB': Math.round(statSync(path).size / 1e6),
    'Opening to first result, s': measured.seconds,
    'With starting Node and tsx, s': measured.processSeconds,
    'Peak memory, MB': measured.megabytes,
    'Later searches, ms': measured.milliseconds,
  };
}

async function open(): Promise<void> {
  printTable('Opening in a fresh process', [await opening(size)]);
}

async function scale(): Promise<void> {
  const largest = Number(options.largest);
  const rows = [];
  for (const passages of [size, Math.round((size + largest) / 2), largest]) rows.push(await opening(passages));
  printTable('Growth', rows);
}

async function update(): Promise<void> {
  const [source, indexPath] = [join(folder, 'aws-docs'), join(folder, 'aws-docs.db')];
  const files = corpusRows('aws-docs').slice(0, Number(options.files));
  for (const { id, text } of files) {
    mkdirSync(dirname(join(source, id)), { recursive: true });
    writeFileSync(join(source, id), text);
  }
  // Only the update is timed, so hashed vectors fill the index under the model's name. The update runs the model.
  const index = await openIndex({ path: indexPath, embedder: { ...hashing, id: embedder.id }, reranker: false });
  await index.sync(source);
  const { documents, passages } = await index.count();
  await index.close();
  const measure = (change: string) => {
    const { seconds, processSeconds, embedded } = inFreshProcess({ path: indexPath, folder: source });
    return { Change: change, Seconds: seconds, 'With starting Node and tsx': processSeconds, Embedded: embedded };
  };
  const unchanged = measure('None');
  appendFileSync(join(source, files[files.length >> 1]!.id), '\n\nThis feature is now available in every Region.\n');
  printTable(`Updating ${documents} files, ${passages} passages, with ${embedder.id}`, [
    unchanged,
    measure('One file'),
  ]);
}

const postgres = (): Promise<void> => comparePostgres(folder, size, Number(options.questions), embedder);

// In this order, because the first three share an index that only grows.
const sections = { search, open, scale, update, postgres };
try {
  const unknown = positionals.find((name) => !(name in sections));
  if (unknown) throw new Error(`There is no section "${unknown}". Choose from ${Object.keys(sections).join(', ')}.`);
  for (const [name, section] of Object.entries(sections))
    if (positionals.length === 0 || positionals.includes(name)) await section();
} finally {
  rmSync(folder, { recursive: true });
}
