// Kills writers during updates, and crashes a PostgreSQL server under one. Any loss ends the run with an error.
//   npx tsx bench/durability.ts [sqlite] [postgres] [--kills N] [--restarts N]
// The PostgreSQL part starts its own server through .ci/postgres.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { seededRandom } from '../src/math/random.ts';
import { startServer } from '../test/support/postgres.ts';
import { DOCUMENTS } from '../test/support/writer-corpus.ts';
import { killAndRecover, type Recovery, restartAndRecover } from '../test/support/writer-process.ts';
import { printTable } from './support/table.ts';

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { kills: { type: 'string', default: '50' }, restarts: { type: 'string', default: '3' } },
});
const stores = positionals.length > 0 ? positionals : ['sqlite', 'postgres'];
const unknown = stores.find((store) => store !== 'sqlite' && store !== 'postgres');
if (unknown) throw new Error(`There is no store "${unknown}". Choose from sqlite and postgres.`);

const random = seededRandom(1);
const rows: Record<string, string | number>[] = [];
let version = 0;

async function repeat(name: string, count: number, interrupt: () => Promise<Recovery>): Promise<void> {
  let midway = 0;
  for (let round = 0; round < count; round++) {
    const recovery = await interrupt();
    version = recovery.version;
    midway += Number(recovery.unfinished > 0 && recovery.unfinished < DOCUMENTS);
  }
  rows.push({ Interruption: name, 'Survived with nothing lost': count, 'Left an update part done': midway });
}

/** A fifth of the kills come early, while the index is being made, opened or first written to. */
function kill(location: string): Promise<Recovery> {
  const afterCommit = version > 0 && random() < 0.8;
  return killAndRecover(location, version, { milliseconds: (afterCommit ? 200 : 60) * random(), afterCommit });
}

if (stores.includes('sqlite')) {
  const folder = mkdtempSync(join(tmpdir(), 'groundwire-bench-'));
  await repeat('SQLite, writer killed', Number(options.kills), () => kill(join(folder, 'index.db')));
  rmSync(folder, { recursive: true });
}
if (stores.includes('postgres')) {
  version = 0;
  await using server = await startServer();
  await repeat('PostgreSQL, writer killed', Number(options.kills), () => kill(server.url));
  await repeat('PostgreSQL, server crashed', Number(options.restarts), () => restartAndRecover(server, version));
}
printTable(`Interrupted updates of ${DOCUMENTS} documents`, rows);
