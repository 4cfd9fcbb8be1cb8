import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test, vi } from 'vitest';
import { folderWith } from '../../documents/fixtures.ts';
import * as source from '../../documents/source.ts';
import { createHashingEmbedder } from '../../models/hashing-embedder.ts';
import { placeIn } from '../../text/format.ts';
import { openIndex } from '../open-index.ts';

vi.mock('../../documents/source.ts', { spy: true });

const FLAT = { id: 'flat', rerank: async (pairs) => pairs.map(() => 0) };

async function indexed(files) {
  const folder = await folderWith(files);
  const index = await openIndex({ embedder: createHashingEmbedder(), reranker: FLAT, gate: 'off' });
  onTestFinished(() => index.close());
  await index.sync(folder);
  const found = async (where) => {
    const { evidence } = await index.search('fee', { maxResults: 20, where });
    return evidence.map(({ documentId, text }) => `${documentId}: ${text.split('\n').at(-1)}`).sort();
  };
  const update = async (name, content) => {
    await (content === undefined ? rm(join(folder, name)) : writeFile(join(folder, name), content));
    return index.sync(folder);
  };
  return { found, update, sync: () => index.sync(folder) };
}

test('a file that shares an id with another still forgets its deleted rows, and takes the id once it is free', async () => {
  const { found, update } = await indexed({ 'a.csv': 'id,text\nx,Tea', 'b.csv': 'id,text\nx,Milk\ny,Jam\nz,Rye' });
  expect(await update('b.csv', 'id,text\nx,Milk\nz,Rye')).toMatchObject({
    removed: 1,
    problems: [{ file: 'b.csv', message: expect.stringContaining('already used in a.csv') }],
  });
  expect(await found()).toEqual(['x: Tea', 'z: Rye']);
  await update('a.csv', undefined);
  expect(await found()).toEqual(['x: Milk', 'z: Rye']);
});

const CSV = 'id,text\nw,Egg\nx,Tea\ny,Jam\nz,Rye';
const LINES = [
  '{"id":"w","text":"Egg"}',
  '{"id":"x","text":"Tea"}',
  '{"id":"y","text":"Jam"}',
  '{"id":"z","text":"Rye"}',
];

test.each([
  ['an open quote', 'c.csv', CSV, 'id,text\nx,Tea\ny,"Plum jam\nz,Rye'],
  ['too many cells', 'c.csv', CSV, 'id,text\nx,Tea\ny,Jam, plum\nz,Rye'],
  ['a moved id', 'c.csv', CSV, 'text,id\nTea,x\nJam, plum,y\nRye,z'],
  ['no text', 'c.csv', CSV, 'id,text\nx,Tea\ny,\nz,Rye'],
  ['a cut line', 'c.jsonl', LINES.join('\n'), [LINES[1], '{"id":"y","text":"Pl', LINES[3]].join('\n')],
  ['its id lost', 'c.jsonl', LINES.join('\n'), [LINES[1], LINES[3], '{"text":"Pl'].join('\n')],
])('a row with %s keeps its document, while a deleted row goes', async (_, name, before, after) => {
  const { found, update } = await indexed({ [name]: before });
  expect(await update(name, after)).toMatchObject({ removed: 1, problems: [{ line: expect.any(Number) }] });
  expect(await found()).toEqual(['x: Tea', 'y: Jam', 'z: Rye']);
  await update(name, `${after}\n`);
  expect(await found()).toEqual(['x: Tea', 'y: Jam', 'z: Rye']);
});

test('a broken row goes once it is deleted, also when rows have no ids', async () => {
  const { found, update } = await indexed({ 'c.csv': 'text,team\nTea,a\nJam,b' });
  await update('c.csv', 'text,team\nTea,a\n"Jam,b');
  expect(await found()).toEqual(['c.csv#1: Tea', 'c.csv#2: Jam']);
  await update('c.csv', 'text,team\nTea,a');
  expect(await found()).toEqual(['c.csv#1: Tea']);
});

test.each([30, 47])('a list cut after %i characters keeps the rows that followed', async (length) => {
  const list = `[${LINES.join()}]`;
  const { update } = await indexed({ 'c.json': list });
  expect(await update('c.json', list.slice(0, length))).toMatchObject({ removed: 0, problems: [{ line: 1 }] });
});

test('a filter tells apart figures that front matter writes differently', async () => {
  const tenants = ['007', '7', '1.10', '1.1', '1e3', '1000', '0x10', '16', '9007199254740993', '9007199254740992'];
  const page = (tenant) => `---\ntenant: ${tenant}\n---\nFee ${tenant}`;
  const { found } = await indexed(Object.fromEntries(tenants.map((tenant) => [`${tenant}.md`, page(tenant)])));
  for (const tenant of tenants) expect(await found({ tenant })).toEqual([`${tenant}.md: Fee ${tenant}`]);
  expect(await found({ tenant: 7 })).toEqual(['7.md: Fee 7']);
});

test('an unchanged file is read again only when the way of reading has changed', async () => {
  const older = vi.spyOn(source, 'READING_VERSION', 'get').mockReturnValue(1);
  vi.mocked(source.readDocuments).mockResolvedValueOnce({ documents: [{ id: 'a.md', text: '$5040' }], problems: [] });
  const { found, sync } = await indexed({ 'a.md': '$40' });
  expect(await sync()).toMatchObject({ updated: 0 });
  older.mockRestore();
  expect(await sync()).toMatchObject({ updated: 1 });
  expect(await found()).toEqual(['a.md: $40']);
});

test('evidence from a workbook or a deck names its sheet and row, or its slide', async () => {
  const index = await openIndex({ embedder: createHashingEmbedder(), reranker: FLAT, gate: 'off' });
  onTestFinished(() => index.close());
  await index.sync(fileURLToPath(new URL('../../../test/fixtures/libreoffice', import.meta.url)), {
    include: ['*.xlsx', '*.pptx'],
  });
  const { evidence } = await index.search('York discounts', { maxResults: 20 });
  const placeOf = (word) => placeIn(evidence.find(({ text }) => text.includes(word)));
  expect([placeOf('York'), placeOf('Discounts')]).toEqual([', sheet Rates, row 7', ', slide 1']);
});
