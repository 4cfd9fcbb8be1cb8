import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { node, ROOT } from './support/command.ts';

const { exports } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
const entries = Object.keys(exports)
  .filter((path) => path !== './package.json')
  .map((path) => `groundwire${path.slice(1)}`);

/** What a program has loaded by its end: the addons of all its threads, and CommonJS modules. */
async function loadedBy(program) {
  const { status, stderr, rows } = await node([
    '--input-type=module',
    '--eval',
    `import { createRequire } from 'node:module';
    ${program};
    const addons = process.report.getReport().sharedObjects.filter((path) => path.endsWith('.node'));
    console.log(JSON.stringify({ addons, modules: Object.keys(createRequire(import.meta.url).cache) }));`,
  ]);
  expect(status, stderr).toBe(0);
  return rows()[0];
}

const verify = (method) => `
  import { createVerifier } from 'groundwire';
  await createVerifier({ method: '${method}' }).verify({ answer: 'Tea is served at four.', context: 'We serve tea at 4.' })`;
const isDatabase = (path) => /sqlite|node_modules.pg/i.test(path);

test('importing the library and its adapters loads no native code', async () => {
  const { addons } = await loadedBy(entries.map((entry) => `import '${entry}'`).join(';'));
  expect(addons).toEqual([]);
});

test('the lexical method loads no native code and no database', async () => {
  const { addons, modules } = await loadedBy(verify('lexical'));
  expect([...addons, ...modules.filter(isDatabase)]).toEqual([]);
});

test('the default method loads its tokenizer, and no database', async () => {
  const { addons, modules } = await loadedBy(verify('claims'));
  expect(addons).toContainEqual(expect.stringContaining('tokenizers'));
  expect([...addons, ...modules].filter(isDatabase)).toEqual([]);
});

test('opening an index is what loads SQLite', async () => {
  const { addons } = await loadedBy("import { openIndex } from 'groundwire'; await openIndex({ embedder: 'hashing' })");
  expect(addons).toEqual([expect.stringContaining('better_sqlite3')]);
});
