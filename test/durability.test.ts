// Real processes that are killed, or that write at once. bench/durability.ts kills many more.
import { describe, expect, onTestFinished, test } from 'vitest';
import { seededRandom } from '../src/math/random.ts';
import { startServer } from './support/postgres.ts';
import { closing, hasPostgres, storeKinds } from './support/postgres-or-file.ts';
import { DOCUMENTS, documentsOf, openWriterIndex, PASSAGES_EACH, versionsIn } from './support/writer-corpus.ts';
import { killAndRecover, restartAndRecover, startWriter } from './support/writer-process.ts';

describe.each(storeKinds('the tests with killed and concurrent writers'))('$name', ({ freshLocation }) => {
  test('a killed writer loses nothing committed, and the next embeds only the rest', async () => {
    const location = await freshLocation();
    const random = seededRandom(1);
    let version = 0;
    for (const afterCommit of [false, true, true])
      ({ version } = await killAndRecover(location, version, { milliseconds: 100 * random(), afterCommit }));
    expect(new Set(await versionsIn(location))).toEqual(new Set([version]));
  });

  test('a reader sees whole documents throughout an update', async () => {
    const location = await freshLocation();
    const reader = closing(await openWriterIndex(location));
    await reader.add(documentsOf(1));
    const writer = await startWriter({ location, first: 2 });
    onTestFinished(() => void writer.process.kill());
    await writer.proceed();
    const seen = new Set<unknown>();
    while (seen.size < 3) {
      expect(writer.process.exitCode).toBeNull();
      expect(await reader.count()).toEqual({ documents: DOCUMENTS, passages: DOCUMENTS * PASSAGES_EACH });
      for (const { documentId, text, metadata } of (await reader.search('Part 1', { gate: 'off' })).evidence) {
        expect(text).toContain(`${documentId}v${metadata!.version} `);
        seen.add(metadata!.version);
      }
      await new Promise((resolve) => setTimeout(resolve, 20));
    }
    writer.process.kill();
    await writer.ended;
  });

  test('writers that make the index at once all finish, and exit without closing it', async () => {
    const location = await freshLocation();
    const prefixes = ['page', 'page', 'note'];
    const writers = await Promise.all(prefixes.map((prefix) => startWriter({ location, prefix, first: 1, last: 2 })));
    await Promise.all(writers.map((writer) => writer.proceed()));
    expect(await Promise.all(writers.map(({ ended }) => ended))).toEqual([0, 0, 0]);
    for (const prefix of new Set(prefixes))
      expect(await versionsIn(location, prefix)).toEqual(Array(DOCUMENTS).fill(2));
  });
});

test.runIf(hasPostgres('the test of a database restart', 'GROUNDWIRE_TEST_POSTGRES_RESTART'))(
  'a database restart during an update loses nothing committed, and an open handle works again',
  async () => {
    await using server = await startServer();
    const { version } = await restartAndRecover(server, 0);
    expect(new Set(await versionsIn(server.url))).toEqual(new Set([version]));
  },
);
