// An index whose passages lack their paths gains them at its next update, whatever interrupts that.
import { spawnSync } from 'node:child_process';
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { openIndex } from '../src/index.ts';
import { createHashingEmbedder } from '../src/models/hashing-embedder.ts';
import { openStore } from '../src/store/open-store.ts';
import { folderWith, ROOT } from './support/command.ts';
import { closing, storeKinds } from './support/postgres-or-file.ts';

const hashing = createHashingEmbedder({ dimensions: 32 });
const PAGES = Array.from({ length: 300 }, (_, n) => ({ id: `relay/v${n}/config.md`, text: `Port ${7000 + n}.` }));
const NEWS = [{ id: 'news', text: 'Lunch is free.' }];

/** Adds NEWS to the index at argv[1], and is killed as it comes to embed its third batch. */
const DOOMED = `
  import { openIndex } from './src/collection/open-index.ts';
  import { createHashingEmbedder } from './src/models/hashing-embedder.ts';
  const hashing = createHashingEmbedder({ dimensions: 32 });
  let batches = 0;
  const embed = (...input) => (++batches === 3 ? process.kill(process.pid, 'SIGKILL') : hashing.embed(...input));
  const index = await openIndex({ path: process.argv[1], embedder: { id: hashing.id, embed } });
  await index.add(${JSON.stringify(NEWS)});`;

describe.each(storeKinds('the upgrade of passages'))('in $name', (kind) => {
  /** `meanwhile` runs before each batch is embedded. */
  async function outdated(meanwhile = async (_texts, _store) => {}) {
    const path = await kind.freshLocation();
    const store = closing(await openStore(path, 'default'));
    await store.shared.set('recipe', {
      ...{ embedder: hashing.id, dimensions: 32 },
      ...{ passageSize: 512, overlap: 64, removeBoilerplate: true },
    });
    const vectors = await hashing.embed(
      PAGES.map(({ text }) => text),
      { kind: 'passage' },
    );
    await store.put(
      PAGES.map((page, n) => ({
        ...{ ...page, hash: 'old', origin: null, hasOwnVector: false },
        passages: [{ start: 0, end: page.text.length, searchText: page.text, vector: vectors[n] }],
      })),
    );
    const embed = async (texts, options) => {
      await meanwhile(texts, store);
      return hashing.embed(texts, options);
    };
    const index = closing(await openIndex({ path, embedder: { id: hashing.id, embed }, reranker: false, gate: 'off' }));
    const renewed = async () =>
      (await store.sample({ count: 1000 })).filter(({ searchText }) => searchText.startsWith('relay v')).length;
    return { index, renewed, path };
  }

  test('it waits for an update, says so, and happens once', async () => {
    const { index, renewed } = await outdated();
    const [found] = (await index.search('Port 7002')).evidence;
    expect(found).toMatchObject({ documentId: 'relay/v2/config.md', about: 'relay v2 config' });
    expect(await renewed()).toBe(0);
    const tasks = [];
    const changes = await index.add(NEWS, { onProgress: ({ task }) => tasks.push(task) });
    expect(changes).toEqual({ added: 1, updated: 0, removed: 0, embedded: 1, upgraded: 300 });
    expect(tasks[0]).toMatch(/^Upgrading/);
    expect(await renewed()).toBe(300);
    expect((await index.search('relay v17')).evidence[0].documentId).toBe('relay/v17/config.md');
    expect(await index.add(NEWS)).not.toHaveProperty('upgraded');
  });

  test('after an interruption every document is there, and the next update embeds only the rest', async () => {
    const batches = [];
    const { index, renewed } = await outdated(async (texts) => {
      if (batches.push(texts.length) === 3) throw new Error('killed');
    });
    await expect(index.add(NEWS)).rejects.toThrow('killed');
    expect([await renewed(), await index.count()]).toEqual([200, { documents: 301, passages: 301 }]);
    expect(await index.add(NEWS)).toHaveProperty('upgraded');
    expect([await renewed(), batches]).toEqual([300, [1, 200, 100, 100]]);
  });

  test('a writer that is killed midway leaves an index that answers, and that the next update finishes', async () => {
    const { index, renewed, path } = await outdated();
    const program = ['--import', 'tsx', '--input-type=module', '--eval', DOOMED, path];
    expect(spawnSync(process.execPath, program, { cwd: ROOT }).signal).toBe('SIGKILL');
    expect([await renewed(), await index.count()]).toEqual([200, { documents: 301, passages: 301 }]);
    const { evidence } = await index.search('Port', { maxResults: 301 });
    expect(evidence.map(({ text }) => text)).toEqual(expect.arrayContaining(PAGES.map(({ text }) => text)));
    expect(await index.add(NEWS)).toHaveProperty('upgraded');
    expect(await renewed()).toBe(300);
  });

  test("a document that another writer removes meanwhile doesn't come back", async () => {
    const { index } = await outdated(async (texts, store) => {
      if (texts.length > 1) await store.remove([PAGES[0].id]);
    });
    await index.add(NEWS);
    expect(await index.get(PAGES[0].id)).toBeUndefined();
  });

  test('a new index has nothing to upgrade', async () => {
    const index = closing(await openIndex({ path: await kind.freshLocation(), embedder: hashing }));
    for (const documents of [NEWS, PAGES]) expect(await index.add(documents)).not.toHaveProperty('upgraded');
  });
});

test("the release's own index is upgraded with its documents intact", async () => {
  const path = join(folderWith(), 'index.db');
  copyFileSync(join(ROOT, 'test/fixtures/format-1/index.db'), path);
  const index = closing(await openIndex({ path, reranker: false }));
  const before = await index.get('vpn.pdf');
  expect(await index.add(NEWS)).toMatchObject({ upgraded: 2 });
  expect(await index.get('vpn.pdf')).toEqual(before);
  const passages = await closing(await openStore(path, 'default')).passagesOf('vpn.pdf');
  expect(passages.map(({ searchText }) => searchText.split('\n')[0])).toEqual(['vpn', 'vpn']);
});
