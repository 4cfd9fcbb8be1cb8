// Collections and filters as a user of openIndex meets them.
import { describe, expect, test } from 'vitest';
import { closing, storeKinds } from '../../test/support/postgres-or-file.ts';
import { type Index, openIndex } from '../collection/open-index.ts';
import type { SearchOptions } from '../collection/search/plan.ts';
import type { SearchResult } from '../collection/search/result.ts';
import { makeGuardTrial } from '../guard/synthetic.ts';
import { randomIndex, seededRandom } from '../math/random.ts';

const LEAVE = 'Employees accrue twenty days of paid vacation leave.';
const MERGER = 'The confidential merger with Zenith Robotics closes in March.';
const NOTICE =
  'Internal use only. Do not forward. This page belongs to Example Holdings and may not be copied without written consent.';

const random = seededRandom(1);
const sentence = (): string =>
  `The ${Array.from({ length: 9 }, () => randomIndex(random, 36 ** 5).toString(36)).join(' ')}.`;
const filler = (count: number, prefix: string): { id: string; text: string }[] =>
  Array.from({ length: count }, (_, n) => ({ id: `${prefix} ${n}`, text: sentence() }));
const shown = ({ evidence, nearestMisses }: SearchResult): string[] =>
  [...evidence, ...nearestMisses].map(({ documentId }) => documentId);

async function open(path: string, collection: string): Promise<Index> {
  return closing(await openIndex({ path, collection, embedder: 'hashing:256', reranker: false }));
}

describe.each(storeKinds('the tests of collections and filters'))('$name', ({ freshLocation }) => {
  async function tenants(): Promise<[red: Index, blue: Index]> {
    const path = await freshLocation();
    return [await open(path, 'red'), await open(path, 'blue')];
  }

  test('an id names a different document in each collection', async () => {
    const [red, blue] = await tenants();
    await red.add([{ id: 'a', text: MERGER }]);
    expect(await blue.get('a')).toBeUndefined();
    expect(await blue.add([{ id: 'a', text: LEAVE }])).toMatchObject({ added: 1, updated: 0 });
    await blue.remove(['a']);
    expect(await red.get('a')).toMatchObject({ text: MERGER });
  });

  test("another collection's text is no duplicate, no evidence and no nearest miss", async () => {
    const [red, blue] = await tenants();
    await red.add([{ id: 'red merger', text: MERGER }, { id: 'red leave', text: LEAVE }, ...filler(20, 'red')]);
    // Embedding less would tell one tenant what another holds.
    expect(await blue.add([{ id: 'blue leave', text: LEAVE }, ...filler(20, 'blue')])).toMatchObject({ embedded: 21 });

    expect((await blue.search(LEAVE)).evidence[0]).toMatchObject({ documentId: 'blue leave' });
    expect((await blue.audit()).duplicates).toEqual([]);
    expect((await red.search(MERGER)).hasEvidence).toBe(true);
    const refused = await blue.search(MERGER);
    expect(refused.hasEvidence).toBe(false);
    expect(shown(refused).map((id) => id.split(' ')[0])).toEqual(['blue', 'blue', 'blue']);
  });

  test("one collection's boilerplate is ordinary text in another", async () => {
    const [red, blue] = await tenants();
    await red.add(filler(30, 'red').map(({ id, text }) => ({ id, text: `${text}\n\n${NOTICE}` })));
    await blue.add([{ id: 'notice', text: `${LEAVE}\n\n${NOTICE}` }, ...filler(20, 'blue')]);
    expect((await red.audit()).boilerplate).toHaveLength(1);
    expect((await blue.audit()).boilerplate).toEqual([]);
    expect((await blue.search(`${LEAVE} ${NOTICE}`)).evidence[0]!.similarity).toBeCloseTo(1, 4);
  });

  test('a repair holds for every handle on its collection, and no other', async () => {
    const path = await freshLocation();
    const [red, again, blue] = [await open(path, 'red'), await open(path, 'red'), await open(path, 'blue')];
    const { passages, questions } = makeGuardTrial({ passages: 600, questions: 100 });
    for (const index of [red, blue]) await index.add(passages.map(({ vector }, n) => ({ id: `${n}`, vector })));
    const ask = (index: Index): Promise<SearchResult> =>
      index.search({ vector: questions[0]!.vector }, { gate: 'off' });
    const before = await ask(blue);

    expect(await red.repair(questions.map(({ vector }) => ({ vector })))).toEqual({ directions: 1 });
    expect((await ask(again)).guard).toBe('repair');
    expect(shown(await ask(again))).not.toEqual(shown(before));
    expect(await ask(blue)).toEqual(before);
  });

  test('a calibration holds for every handle on its collection, and no other', async () => {
    const path = await freshLocation();
    const [red, again, blue] = [await open(path, 'red'), await open(path, 'red'), await open(path, 'blue')];
    for (const index of [red, blue]) await index.add([{ id: 'leave', text: LEAVE }, ...filler(30, 'page')]);
    const questions = ['How many days of vacation leave?', 'Who won the World Cup?', 'paid work'];
    const verdicts = (index: Index) => Promise.all(questions.map((question) => index.search(question)));
    const before = await verdicts(blue);
    expect(before.slice(0, 2).map(({ hasEvidence }) => hasEvidence)).toEqual([true, false]);
    expect(await verdicts(again)).toEqual(await verdicts(red));

    await red.calibrate({ offTopic: Array.from({ length: 50 }, sentence), sigma: 1.5 });
    await red.add(filler(30, 'more'));
    expect((await verdicts(again))[0]).toMatchObject({ calibration: 'own', sigma: 1.5 });
    expect(await verdicts(again)).toEqual(await verdicts(red));
    expect(await verdicts(blue)).toEqual(before);
  });

  test('nothing outside a filter is shown, by any gate or guard', async () => {
    const index = await open(await freshLocation(), 'default');
    const tagged = (team: string) => (document: { id: string; text: string }) => ({ ...document, metadata: { team } });
    await index.add([
      ...[{ id: 'board merger', text: MERGER }, { id: 'board leave', text: LEAVE }, ...filler(80, 'board')].map(
        tagged('board'),
      ),
      ...[{ id: 'staff leave', text: LEAVE }, ...filler(20, 'staff')].map(tagged('staff')),
      { id: 'untagged', text: `${MERGER} ${LEAVE}` },
    ]);
    const settings: SearchOptions[] = [
      {},
      { gate: 'off', maxResults: 50 },
      { gate: 'noise-floor', minResults: 3 },
      { guard: 'filter' },
    ];
    for (const setting of settings) {
      for (const question of [MERGER, LEAVE]) {
        const ids = shown(await index.search(question, { ...setting, where: { team: 'staff' } }));
        expect(new Set(ids.map((id) => id.split(' ')[0]))).toEqual(new Set(['staff']));
      }
    }
    expect((await index.search(LEAVE, { where: { team: 'staff' } })).evidence[0]!.documentId).toBe('staff leave');
    expect(shown(await index.search(MERGER, { where: { team: 'nobody' } }))).toEqual([]);
    expect(await index.count({ where: { team: 'staff' } })).toEqual({ documents: 21, passages: 21 });
  });
});
