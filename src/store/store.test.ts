import { describe, expect, test } from 'vitest';
import { closing, storeKinds } from '../../test/support/postgres-or-file.ts';
import { applyRepair } from '../guard/repair.ts';
import { randomDirection } from '../guard/synthetic.ts';
import { seededRandom } from '../math/random.ts';
import { cosine, normalise } from '../math/vectors.ts';
import { openStore } from './open-store.ts';
import type { NewDocument, Store, Where } from './store.ts';

const random = seededRandom(1);
const EAST = Float32Array.of(1, 0, 0);

/** A document with a passage for each line. */
function documentOf(id: string, text: string, rest: Partial<NewDocument> = {}, vector = EAST): NewDocument {
  const passages = [...text.matchAll(/.+/g)].map(({ 0: searchText, index }) => ({
    start: index,
    end: index + searchText.length,
    searchText,
    vector,
  }));
  return { id, text, hash: 'hash', origin: null, hasOwnVector: false, passages, ...rest };
}

async function ownersOf(store: Store, ids: readonly number[]): Promise<string[]> {
  const owners = new Map((await store.passages(ids)).map(({ id, documentId }) => [id, documentId]));
  return ids.map((id) => owners.get(id)!);
}

async function matches(store: Store, text: string, count = 10, where?: Where): Promise<string[]> {
  return ownersOf(store, (await store.matching([text], { count, where }))[0]!);
}

describe.each(storeKinds('the store tests'))('$name', ({ freshLocation }) => {
  const open = async (location?: string, collection = 'default'): Promise<Store> =>
    closing(await openStore(location ?? (await freshLocation()), collection));

  test('a new collection is empty', async () => {
    const store = await open();
    expect(await store.census()).toEqual({ documents: 0, passages: 0, newest: 0, newer: 0 });
    expect(await store.nearest([EAST, EAST], { count: 3 })).toEqual([[], []]);
    expect(await store.matching(['tea'], { count: 3 })).toEqual([[]]);
    expect([await store.catalog(), await store.sample({ count: 3 }), await store.passagesOf('a')]).toEqual([
      [],
      [],
      [],
    ]);
    expect(await store.remove(['a'])).toBe(0);
  });

  test.each([
    ['ordinary text', 'Grüße, 世界 🌍'],
    ['NUL', 'a\0b'],
    ['lone surrogates', '\ud83d.\udc00'],
    ['what looks like an escape', '\uffff0000 \\u0000'],
    ['quotes', `'"\\{a,b}); --$1`],
    ['more than an index entry holds', Array.from({ length: 600 }, () => random()).join()],
  ])('keeps %s exactly, wherever it is', async (_, odd) => {
    const location = await freshLocation();
    const rest = { title: odd, origin: odd, metadata: { [odd]: odd, nested: [{ odd }] }, landmarks: [{ start: 0 }] };
    const { passages, ...document } = documentOf(odd, `${odd} one\ntwo ${odd}`, rest, Float32Array.of(0.1, -3e7, 1e-9));
    const collection = odd.slice(0, 100);
    const writer = await open(location, collection);
    await writer.put([{ ...document, passages }]);
    await writer.settings.set(collection, { odd });

    const store = await open(location, collection);
    expect(await store.documents([odd])).toEqual([document]);
    expect(await store.catalog()).toEqual([{ id: odd, origin: odd }]);
    expect(await store.passagesOf(odd)).toMatchObject(passages.map((passage) => ({ ...passage, documentId: odd })));
    expect(await matches(store, `two ${odd}`, 1, { [odd]: odd })).toEqual([odd]);
    expect(await store.settings.get(collection)).toEqual({ odd });
    expect(await store.remove([odd])).toBe(1);
  });

  test('tells apart names that UTF-8 would merge, and orders them by code unit', async () => {
    const location = await freshLocation();
    const ids = ['B', 'a', 'a\0', '\ud800', '\ud801', '🌍', '\ufffd'];
    const store = await open(location, '\ud800');
    await store.put(ids.toReversed().map((id) => documentOf(id, 'tea', { metadata: { id } })));
    expect((await store.catalog()).map(({ id }) => id)).toEqual(ids);
    for (const id of ids) expect(await matches(store, 'tea', 10, { id })).toEqual([id]);
    expect(await (await open(location, '\ud801')).catalog()).toEqual([]);
  });

  test('replacing and removing leave no trace, reuse no passage id, and show in other handles', async () => {
    const location = await freshLocation();
    const [writer, reader] = [await open(location), await open(location)];
    await writer.put([documentOf('a', 'apple'), documentOf('b', 'birch\nbeech', { metadata: { old: true } })]);
    const [{ newest }, revision] = [await reader.census(), await reader.revision()];
    expect((await reader.nearest([EAST], { count: 9 }))[0]).toHaveLength(3);

    await writer.put([documentOf('b', 'draft'), documentOf('b', 'cedar')]);
    expect(await reader.revision()).not.toBe(revision);
    expect(await reader.census(undefined, newest)).toMatchObject({ documents: 2, passages: 2, newer: 1 });
    expect(await matches(reader, 'birch beech draft cedar')).toEqual(['b']);
    expect((await reader.census({ old: true })).passages).toBe(0);

    expect(await writer.remove(['a', 'a', 'missing'])).toBe(1);
    expect(await matches(reader, 'apple')).toEqual([]);
    expect((await reader.nearest([EAST], { count: 9 }))[0]).toHaveLength(1);
  });

  test('a put that fails changes nothing', async () => {
    const store = await open();
    const broken = documentOf('z', '', { passages: [{ start: Number.NaN, end: 1, searchText: 'z', vector: EAST }] });
    await expect(store.put([broken])).rejects.toMatchObject({ code: 'STORE_FAILED' });
    await store.put([documentOf('a', 'apple')]);
    await expect(store.put([documentOf('a', 'avocado'), broken])).rejects.toMatchObject({ code: 'STORE_FAILED' });
    expect((await store.documents(['a', 'z'])).map(({ text }) => text)).toEqual(['apple']);
    expect(await matches(store, 'apple')).toEqual(['a']);
  });

  test.each([
    ['as stored', []],
    [
      'without two directions',
      [
        [0.6, 0.8],
        [0, 0, 1],
      ].map((start) => [...start, ...Array(8 - start.length).fill(0)]),
    ],
  ])('finds the highest cosines %s, whatever the lengths', async (_, directions: number[][]) => {
    const store = await open();
    const vectors = Array.from({ length: 200 }, (_, n) => randomDirection(random, 8).map((x) => x * 10 ** (n % 7)));
    await store.put(vectors.map((vector, n) => documentOf(`${n}`, 'text', {}, vector)));
    const question = normalise(applyRepair({ directions }, randomDirection(random, 8)));
    const expected = vectors
      .map((vector, n) => ({ id: `${n}`, similarity: cosine(question, applyRepair({ directions }, vector)) }))
      .sort((a, b) => b.similarity - a.similarity)
      .slice(0, 10);
    const found = (await store.nearest([question], { count: 10, without: directions }))[0]!;
    const ids = found.map(({ id }) => id);
    expect(await ownersOf(store, ids)).toEqual(expected.map(({ id }) => id));
    for (const [place, { similarity }] of found.entries())
      expect(similarity).toBeCloseTo(expected[place]!.similarity, 4);
  });

  test('every kind of search obeys a filter', async () => {
    const store = await open();
    await store.put([
      documentOf('a', 'tea', { metadata: { team: 'red', year: 2024, tags: ['x', 'y'] } }),
      documentOf('b', 'tea', { metadata: { team: 'blue', year: '2024', open: true } }),
      documentOf('c', 'tea', { metadata: { team: null, nested: { team: 'red' } } }),
    ]);
    const cases: [Where, string[]][] = [
      [{}, ['a', 'b', 'c']],
      [{ team: 'red' }, ['a']],
      [{ team: ['red', 'blue'] }, ['a', 'b']],
      [{ year: 2024 }, ['a', 'b']],
      [{ year: '2024', open: true }, ['b']],
      [{ tags: 'y' }, ['a']],
      [{ team: 'red', open: true }, []],
      [{ team: [] }, []],
      [{ team: 'null' }, []],
      [{ year: 'red' }, []],
    ];
    for (const [where, ids] of cases) {
      const near = (await store.nearest([EAST], { count: 9, where }))[0]!.map(({ id }) => id);
      expect(await ownersOf(store, near)).toEqual(ids);
      expect(await matches(store, 'tea', 9, where)).toEqual(ids);
      expect((await store.sample({ count: 9, where })).map(({ documentId }) => documentId)).toEqual(ids);
      expect((await store.census(where)).documents).toBe(ids.length);
    }
  });

  test("keywords rank by BM25 on the collection's own counts", async () => {
    const location = await freshLocation();
    const [store, other] = [await open(location), await open(location, 'other')];
    await other.put(Array.from({ length: 200 }, (_, n) => documentOf(`${n}`, 'Code E-4012')));
    await store.put([
      ...Array.from({ length: 30 }, (_, n) => documentOf(`${n}`, n < 10 ? 'Printer error' : 'Lunch menu')),
      documentOf('repeats', 'Printer error, printer error, printer error'),
      documentOf('long', 'E-4012 appears when the tray is left open overnight in winter'),
      documentOf('code', 'E-4012: tray open'),
    ]);
    expect(await matches(store, 'What is the printer error E4012?', 3)).toEqual(['code', 'repeats', '0']);
    expect(await matches(store, 'E-4012')).toEqual(['code', 'long']);
    expect(await store.matching(['', 'the', '"NEAR( * & !', 'zebra'], { count: 3 })).toEqual([[], [], [], []]);
  });

  test('a sample is the same each time, and drawn from everywhere', async () => {
    const store = await open();
    await store.put(Array.from({ length: 200 }, (_, n) => documentOf(n < 100 ? `early ${n}` : `late ${n}`, 'tea')));
    const sampled = await store.sample({ count: 60 });
    expect(await store.sample({ count: 60 })).toEqual(sampled);
    expect(new Set(sampled.map(({ id }) => id)).size).toBe(60);
    expect(Math.abs(sampled.filter(({ documentId }) => documentId.startsWith('late')).length - 30)).toBeLessThan(12);
  });

  test('collections share nothing but the shared settings', async () => {
    const location = await freshLocation();
    const [red, blue] = [await open(location, 'red'), await open(location, 'blue')];
    await red.put([documentOf('a', 'ruby\ngarnet'), documentOf('b', 'coral')]);
    await red.settings.set('sigma', 3);
    await red.shared.set('recipe', 'shared');
    const revision = await red.revision();
    await blue.put([documentOf('a', 'sapphire')]);

    expect(await blue.remove(['b'])).toBe(0);
    expect((await blue.passages([1, 2, 3, 4])).map(({ searchText }) => searchText)).toEqual(['sapphire']);
    expect((await blue.nearest([EAST], { count: 9 }))[0]).toHaveLength(1);
    expect(await matches(blue, 'ruby coral')).toEqual([]);
    expect([await blue.settings.get('sigma'), await blue.shared.get('recipe')]).toEqual([undefined, 'shared']);
    expect([await red.revision(), (await red.census()).passages]).toEqual([revision, 3]);
  });

  test('handles that start at once agree on one setting and lose no document', async () => {
    const location = await freshLocation();
    const stores = await Promise.all([0, 1, 2, 3].map(() => open(location)));
    const established = await Promise.all(stores.map((store, n) => store.shared.establish('first', n)));
    expect(new Set(established).size).toBe(1);
    await Promise.all(stores.map((store, n) => store.put([documentOf(`${n}`, 'tea'), documentOf('all', 'tea')])));
    expect(await stores[0]!.census()).toMatchObject({ documents: 5, passages: 5 });
    await stores[0]!.shared.set('first', undefined);
    expect(await stores[1]!.shared.get('first')).toBeUndefined();
  });

  test('a closed store says so, and may be closed again', async () => {
    const store = await open();
    await store.close();
    await expect(store.revision()).rejects.toMatchObject({ code: 'STORE_FAILED' });
  });
});
