// The promises of the release db98897: what it stored decides as it did, and what was written against it still works.
import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createVerifier, loadGate, openIndex } from '../src/index.ts';
import { askCollection, askGate, askHandbook, askVerifier } from './fixtures/format-1/decisions.ts';
import { COLLECTIONS, stockOf } from './fixtures/format-1/inputs.ts';
import { embedder, entailer, reranker } from './fixtures/format-1/own-models.ts';
import { listSurface } from './fixtures/format-1/surface.ts';
import { folderWith, node, ROOT } from './support/command.ts';
import { consumerWith } from './support/consumer.ts';
import { runSql } from './support/postgres.ts';
import { closing, storeKinds } from './support/postgres-or-file.ts';

const fixture = (name) => join(ROOT, 'test/fixtures/format-1', name);
const read = (name) => readFileSync(fixture(name), 'utf8');
const json = (name) => JSON.parse(read(name));
/** What the release decided, with room for the rounding of another processor. */
const decided = (name) =>
  JSON.parse(read('decisions.json'), (_, value) => (typeof value === 'number' ? expect.closeTo(value, 3) : value))[
    name
  ];

test.each(storeKinds("the release's index"))(
  'an index in $name opens whole, decides as it did, and can be updated',
  async (kind) => {
    const path = await kind.freshLocation();
    if (kind.name === 'SQLite') copyFileSync(fixture('collections.db'), path);
    else await runSql(path, read('collections.sql'));
    for (const [collection, { shift }] of Object.entries(COLLECTIONS)) {
      const index = closing(await openIndex({ path, collection, embedder, reranker }));
      for (const document of stockOf(shift)) expect(await index.get(document.id)).toEqual(document);
      expect(await askCollection(index)).toEqual(decided(`${kind.name} ${collection}`));
      const added = { id: 'new', text: 'Zoe keeps one golden harp.' };
      expect(await index.add([...stockOf(shift), added])).toMatchObject({ added: 1, embedded: 1 });
      expect((await index.search('Who keeps one golden harp?')).evidence[0].documentId).toBe('new');
    }
  },
);

test('an index made with the default models decides as it did', async () => {
  const path = join(folderWith(), 'index.db');
  copyFileSync(fixture('default-models.db'), path);
  expect(await askHandbook(closing(await openIndex({ path })))).toEqual(decided('default-models.db'));
});

test.each([
  ['gate-default-reranker.json', {}],
  ['gate-own-reranker.json', { reranker }],
])('%s decides as it did, and is saved whole', async (name, models) => {
  const gate = loadGate(json(name), models);
  expect(await askGate(gate)).toEqual(decided(name));
  expect(gate.toJSON()).toMatchObject(json(name));
});

test.each([
  ['claims.json', {}],
  ['lexical.json', {}],
  ['claims-own-models.json', { entailer }],
  ['cgs-own-models.json', { entailer, embedder }],
])('%s decides as it did, and is saved whole', async (name, models) => {
  const verifier = createVerifier({ config: json(name), ...models });
  expect(await askVerifier(verifier)).toEqual(decided(name));
  expect(verifier.config).toMatchObject(json(name));
});

// `npm run typecheck` covers its types.
test('a program that uses every entry point runs against the build', async () => {
  const cwd = consumerWith({
    'package.json': '{ "type": "module" }',
    'docs/leave.md': 'Employees get 28 days of annual leave.',
    ...Object.fromEntries(['program.ts', 'inputs.ts', 'own-models.ts'].map((name) => [name, read(name)])),
  });
  const { status, stdout, stderr } = await node(['--import', 'tsx', 'program.ts'], { cwd });
  expect([status, stdout], stderr).toEqual([0, 'Finished.\n']);
});

test('every command, flag, route and JSON field is still there', async () => {
  const today = new Set(await listSurface(join(ROOT, 'dist/cli.js'), folderWith()));
  const released = read('surface.txt').trim().split('\n');
  expect(released.filter((line) => !today.has(line))).toEqual([]);
});
