// What only PostgreSQL has: a graph, a server, roles and passwords. store.test.ts has the rest.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { TLSSocket } from 'node:tls';
import { inspect } from 'node:util';
import pg from 'pg';
import { describe, expect, onTestFinished, test } from 'vitest';
import { folderWith } from '../../../test/support/command.ts';
import { runSql } from '../../../test/support/postgres.ts';
import { closing, freshDatabase, hasPostgres } from '../../../test/support/postgres-or-file.ts';
import type { GroundwireError } from '../../core/errors.ts';
import { makeGuardTrial } from '../../guard/synthetic.ts';
import { normalise } from '../../math/vectors.ts';
import { openStore } from '../open-store.ts';
import type { NearestQuery, NewDocument, Store } from '../store.ts';
import { publicUrlOf } from './url.ts';
import { GRAPH_FROM } from './vectors.ts';

function documentOf(n: number, vector: ArrayLike<number>, text = 'tea'): NewDocument {
  const passages = [{ start: 0, end: text.length, searchText: text, vector: Float32Array.from(vector) }];
  const metadata = { thousandth: n % 1000, most: n % 20 > 0 };
  return { id: `${n}`, text, metadata, hash: '', origin: null, hasOwnVector: true, passages };
}

/** The error that opening gives, after checking that it is one line and that no part of it holds `secret`. */
async function refusalOf(url: string, secret = new URL(url).password): Promise<GroundwireError> {
  const error: GroundwireError = await openStore(url, 'default').then(
    () => expect.unreachable(),
    (thrown) => thrown,
  );
  expect(error.message).not.toContain('\n');
  if (secret) expect(inspect(error, { depth: null, showHidden: true })).not.toContain(secret);
  return error;
}

describe('without a server', () => {
  test('a URL is shown without its user, password and parameters', () => {
    expect(publicUrlOf('postgresql://me:p@ss@db.test:5433/docs?password=x')).toBe('postgres://db.test:5433/docs');
    expect(publicUrlOf('postgres://me:pass@[::1]/docs')).toBe('postgres://[::1]/docs');
  });

  test.each([
    'postgres://me:12/hunter2@db.test/docs',
    'postgres://me:12#hunter2@db.test/docs',
    'postgres://me:p@hunter2?x@db.test/docs',
    'postgres://me:hunter2/docs',
    'postgres://db.test/docs&password=hunter2',
  ])('%s is refused without being shown', (url) => {
    expect(() => publicUrlOf(url)).toThrow(/^The PostgreSQL URL can't be read(?!.*hunter2)/);
  });

  test('the driver is loaded by the first URL, and not before', () => {
    const program = `
      import { createRequire } from 'node:module';
      import { openStore } from '${new URL('../open-store.ts', import.meta.url)}';
      const isLoaded = () => Object.keys(createRequire(import.meta.url).cache).some((path) => path.includes('pg-pool'));
      await openStore(undefined, 'default');
      const before = isLoaded();
      await openStore('postgres://unreadable:url', 'default').catch(() => {});
      console.log(JSON.stringify([before, isLoaded()]));`;
    const output = execFileSync(process.execPath, ['--import', 'tsx', '--input-type=module', '--eval', program]);
    expect(JSON.parse(String(output))).toEqual([false, true]);
  });

  test('a refused connection names the server', async () => {
    const listener = createServer().listen(0, '127.0.0.1');
    await once(listener, 'listening');
    const { port } = listener.address() as AddressInfo;
    await once(listener.close(), 'close');
    const { message } = await refusalOf(`postgres://me:hunter2@127.0.0.1:${port}/docs`);
    expect(message).toContain(`Can't connect to postgres://127.0.0.1:${port}/docs: connect ECONNREFUSED`);
  });

  test('a certificate of an unknown authority gets advice that works', async () => {
    const pem = join(folderWith(), 'server.pem');
    const recipe = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost -keyout - -out -';
    writeFileSync(pem, execFileSync('openssl', recipe.split(' '), { stdio: 'pipe' }));
    // It agrees to TLS, and hangs up on whatever comes through.
    const listener = createServer((socket) =>
      socket.once('data', () => {
        socket.write('S');
        const secure = new TLSSocket(socket, { isServer: true, key: readFileSync(pem), cert: readFileSync(pem) });
        secure.on('error', () => {}).once('data', () => secure.end());
      }),
    ).listen(0, 'localhost');
    await once(listener, 'listening');
    onTestFinished(() => void listener.close());
    const url = `postgres://me:hunter2@localhost:${(listener.address() as AddressInfo).port}/docs?sslmode=require`;
    expect((await refusalOf(url)).message).toContain('add sslrootcert=FILE');
    expect((await refusalOf(`${url}&sslrootcert=${pem}`)).message).toContain('Connection terminated');
  });
});

describe.runIf(hasPostgres('the tests of HNSW search, roles and set-up'))('with a server', () => {
  /** A database, and its URL for a new role that has been granted nothing. */
  async function databaseWithRole(): Promise<{ url: string; role: string; roleUrl: string }> {
    const server = process.env.GROUNDWIRE_TEST_POSTGRES!;
    const role = `groundwire_${process.pid}_${Date.now()}`;
    await runSql(server, `CREATE ROLE ${role} LOGIN PASSWORD 'hunter2'`);
    onTestFinished(async () => void (await runSql(server, `DROP ROLE ${role}`)));
    const url = await freshDatabase();
    return { url, role, roleUrl: Object.assign(new URL(url), { username: role, password: 'hunter2' }).href };
  }

  test('a large collection gets a graph, and finds what SQLite finds', async () => {
    const { url, role, roleUrl } = await databaseWithRole();
    const trial = makeGuardTrial({ passages: GRAPH_FROM + 1000, questions: 20, dimensions: 16, markedShare: 0 });
    const documents = trial.passages.map(({ vector }, n) =>
      documentOf(n, vector, `tea ${'cup '.repeat(n % 3)} ${'pot '.repeat(n % 7 < 3 ? 1 : 0)} word${n % 499}`),
    );
    const questions = trial.questions.map(({ clean }) => normalise(clean!));
    const [store, exact] = [closing(await openStore(url, 'large')), closing(await openStore(undefined, 'large'))];
    for (const each of [store, exact]) await each.put(documents);
    const recall = async (searched: Store, query: NearestQuery): Promise<number> => {
      const [found, best] = [await searched.nearest(questions, query), await exact.nearest(questions, query)];
      const hits = best.flatMap((list, n) => list.map(({ id }) => found[n]!.some((near) => near.id === id)));
      return hits.filter(Boolean).length / hits.length;
    };
    const graphs = () => runSql(url, `SELECT FROM pg_indexes WHERE indexdef LIKE '%USING hnsw%'`);

    await runSql(
      url,
      `GRANT USAGE ON SCHEMA groundwire TO ${role}; GRANT SELECT ON ALL TABLES IN SCHEMA groundwire TO ${role}`,
    );
    const reader = closing(await openStore(roleUrl, 'large'));
    expect(await recall(reader, { count: 10 })).toBe(1);
    await expect(reader.settings.set('sigma', 3)).rejects.toMatchObject({ code: 'WRITE_FAILED' });
    expect(await graphs()).toHaveLength(0);

    // While a writer keeps the graph from being built, a search scans.
    const writer = new pg.Client(url);
    await writer.connect();
    await writer.query('BEGIN; LOCK TABLE groundwire.passages_1 IN ROW EXCLUSIVE MODE');
    const held = await openStore(url, 'large');
    expect(await recall(held, { count: 10 })).toBe(1);
    await held.close();
    expect(await graphs()).toHaveLength(0);
    await writer.end();

    const brief = await openStore(url, 'large');
    await brief.nearest(questions.slice(0, 1), { count: 1 });
    await brief.close();
    expect(await graphs()).toHaveLength(1);
    expect(await recall(store, { count: 10 })).toBeGreaterThan(0.95);
    expect(await recall(store, { count: 10, where: { most: true } })).toBeGreaterThan(0.95);
    expect(await recall(store, { count: 6, where: { thousandth: 7 } })).toBe(1);
    expect(await recall(store, { count: 1500 })).toBeGreaterThan(0.95);
    const texts = ['word7 cup pot', 'pot tea', 'word12 word13 tea'];
    for (const query of [{ count: 5 }, { count: 6, where: { thousandth: 7 } }])
      expect(await store.matching(texts, query)).toEqual(await exact.matching(texts, query));

    const small = closing(await openStore(url, 'small'));
    await small.put(documents.slice(0, 12));
    expect((await small.nearest(questions, { count: 10 })).map(({ length }) => length)).toEqual(Array(20).fill(10));
    await store.put([documentOf(-1, questions[0]!)]);
    expect((await store.nearest(questions, { count: 1 }))[0]![0]!.similarity).toBeCloseTo(1, 5);

    // A connection reports its statistics as it ends.
    await Promise.all([store.close(), small.close()]);
    const walks = `SELECT FROM pg_stat_user_indexes WHERE indexrelname LIKE 'graph%' AND idx_scan >= 80`;
    await expect.poll(() => runSql(url, walks), { timeout: 60_000 }).toHaveLength(1);
  });

  test('vectors too long for a graph are still searched', async () => {
    const store = closing(await openStore(await freshDatabase(), 'default'));
    const axis = (n: number): Float32Array => new Float32Array(4096).fill(1, n, n + 1);
    await store.put(Array.from({ length: GRAPH_FROM }, (_, n) => documentOf(n, axis(Math.min(n, 9)))));
    expect(await store.nearest([axis(4)], { count: 1 })).toEqual([[{ id: 5, similarity: 1 }]]);
  });

  test('a passage with more words than a tsvector holds is stored', async () => {
    const store = closing(await openStore(await freshDatabase(), 'default'));
    const text = Array.from({ length: 30_000 }, (_, n) => `${'x'.repeat(40)}${n}`).join(' ');
    await store.put([documentOf(0, [1], `tea ${text}`)]);
    expect(await store.matching(['tea'], { count: 1 })).toEqual([[1]]);
  });

  test('a wrong password is refused without being shown', async () => {
    const url = Object.assign(new URL(await freshDatabase()), { password: 'hunter2' }).href;
    expect((await refusalOf(url)).message).toContain('password authentication failed');
  });

  test('a role needs pgvector installed for it, in any schema, and a schema of its own', async () => {
    const { url, role, roleUrl } = await databaseWithRole();
    expect((await refusalOf(roleUrl)).message).toMatch(/needs pgvector: .*CREATE EXTENSION vector/);
    await runSql(
      url,
      `CREATE SCHEMA "Add-ons"; CREATE EXTENSION vector SCHEMA "Add-ons"; GRANT USAGE ON SCHEMA "Add-ons" TO ${role};
       CREATE SCHEMA groundwire AUTHORIZATION ${role}`,
    );
    const store = closing(await openStore(roleUrl, 'default'));
    await store.put([documentOf(0, [2, 0])]);
    expect(await store.nearest([Float32Array.of(1, 0)], { count: 1 })).toEqual([[{ id: 1, similarity: 1 }]]);
  });

  test("another program's schema is refused untouched", async () => {
    const url = await freshDatabase();
    await runSql(url, 'CREATE SCHEMA groundwire; CREATE TABLE groundwire.settings (volts integer)');
    const relations = () => runSql(url, 'SELECT oid FROM pg_class UNION SELECT oid FROM pg_extension ORDER BY oid');
    const before = await relations();
    expect((await refusalOf(url)).message).toContain('is not a groundwire index');
    expect(await relations()).toEqual(before);
  });

  test('a newer format is refused', async () => {
    const url = await freshDatabase();
    await (await openStore(url, 'default')).close();
    await runSql(url, 'UPDATE groundwire.index_format SET version = 99');
    expect((await refusalOf(url)).message).toMatch(/has format 99.*upgrade groundwire/);
  });

  test('a handle outlives its connections', async () => {
    const url = await freshDatabase();
    const store = closing(await openStore(url, 'default'));
    await Promise.all([0, 1, 2].map((n) => store.put([documentOf(n, [1])])));
    const others = 'pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()';
    expect((await runSql(url, `SELECT pg_terminate_backend(pid, 60000) FROM ${others}`)).length).toBeGreaterThan(0);
    expect((await store.census()).documents).toBe(3);
  });

  test("collections share a URL's connections, up to its connection_limit, until the last one closes", async () => {
    const { url, role, roleUrl } = await databaseWithRole();
    await runSql(url, `CREATE EXTENSION vector; CREATE SCHEMA groundwire AUTHORIZATION ${role}`);
    await runSql(url, `ALTER ROLE ${role} CONNECTION LIMIT 3`);
    const stores = await Promise.all([...'abcd'].map((name) => openStore(`${roleUrl}?connection_limit=3`, name)));
    for (const store of stores) {
      expect(await Promise.all(Array.from({ length: 8 }, () => store.revision()))).toEqual(Array(8).fill(0));
      if (store === stores[0]) expect((await refusalOf(roleUrl)).message).toContain('a lower connection_limit');
      await store.close();
    }
    await expect(stores[0]!.revision()).rejects.toThrow('it was closed');
    await expect.poll(() => runSql(url, `SELECT FROM pg_stat_activity WHERE usename = '${role}'`)).toEqual([]);
    expect((await refusalOf(`${roleUrl}?connection_limit=none`)).message).toContain('connection_limit must be');
  });

  test('closing lets waiting calls finish', async () => {
    const store = await openStore(await freshDatabase(), 'default');
    const calls = Array.from({ length: 30 }, () => store.revision());
    await store.close();
    expect(await Promise.all(calls)).toEqual(Array(30).fill(0));
  });
});
