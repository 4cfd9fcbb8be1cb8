// Databases for tests and benchmarks, on the server that GROUNDWIRE_TEST_POSTGRES names.
import { execFile, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import pg from 'pg';

export interface Database extends AsyncDisposable {
  readonly url: string;
}

export interface Server extends Database {
  /** Stops the server as a crash would, and starts it again. */
  restart(): Promise<void>;
}

export async function runSql<Row>(url: string, statement: string): Promise<Row[]> {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query(statement)).rows;
  } finally {
    await client.end();
  }
}

/** An empty database, dropped on disposal. */
export async function createDatabase(): Promise<Database> {
  const server = process.env.GROUNDWIRE_TEST_POSTGRES;
  if (!server) throw new Error('GROUNDWIRE_TEST_POSTGRES is not set. Put .ci/postgres before the command.');
  const name = `groundwire_${randomUUID().replaceAll('-', '')}`;
  await runSql(server, `CREATE DATABASE ${name}`);
  return {
    url: Object.assign(new URL(server), { pathname: name }).href,
    [Symbol.asyncDispose]: async () => void (await runSql(server, `DROP DATABASE ${name} WITH (FORCE)`)),
  };
}

/** A server of the caller's own, since a restart of the shared one would fail whatever else is running. */
export async function startServer(): Promise<Server> {
  const script = fileURLToPath(new URL('../../.ci/postgres', import.meta.url));
  // It lives until its input closes, so it also ends when this process dies.
  const announce = 'echo "$GROUNDWIRE_TEST_POSTGRES"; echo "$GROUNDWIRE_TEST_POSTGRES_RESTART"; exec cat';
  const child = spawn(script, ['sh', '-c', announce], { stdio: ['pipe', 'pipe', 'inherit'] });
  const ended = once(child, 'exit');
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const [url, restart] = [(await lines.next()).value, (await lines.next()).value];
  if (!restart) throw new Error(`${script} didn't start a server.`);
  return {
    url,
    restart: async () => void (await promisify(execFile)(restart)),
    async [Symbol.asyncDispose]() {
      child.stdin.end();
      await ended;
    },
  };
}
