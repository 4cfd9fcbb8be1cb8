import pg from 'pg';
import { GroundwireError, messageOf, systemCodeOf } from '../../core/errors.ts';
import { publicUrlOf } from './url.ts';

/** Runs a statement and gives its rows. Several statements may be given at once if they have no values. */
export type Sql = <Row>(statement: string, values?: readonly unknown[]) => Promise<Row[]>;

const CONNECTIONS = 10;
const CONNECT_TIMEOUT_MS = 15_000;
// SQLSTATE codes: https://www.postgresql.org/docs/current/errcodes-appendix.html
const DISK_FULL = '53100';
const NOT_ALLOWED = ['25006', '42501'];

/** A pool of connections, whose errors are GroundwireErrors that hold no password. */
export class PostgresConnection {
  /** The URL as it may be shown. */
  readonly name: string;
  readonly #pool: pg.Pool;
  readonly #running = new Set<Promise<unknown>>();
  #searchPath = '';
  #closed: Promise<void> | undefined;

  constructor(url: string) {
    this.name = publicUrlOf(url);
    this.#pool = new pg.Pool({ Client: clientFor(url), max: CONNECTIONS, allowExitOnIdle: true });
    // The pool has already dropped the idle connection that failed, and opens another when asked.
    this.#pool.on('error', () => {});
  }

  /** From now on, transactions find tables, types and operators in these schemas. */
  useSchemas(...schemas: readonly string[]): void {
    this.#searchPath = `SET LOCAL search_path = ${schemas.map(pg.escapeIdentifier).join()};`;
  }

  /** One statement that changes nothing, in one round trip. It must name its schema. */
  select<Row>(statement: string, values: readonly unknown[]): Promise<Row[]> {
    return this.#session(statement, values, async (_, rows) => rows as Row[]);
  }

  /** Runs on one snapshot of the database. */
  read<T>(work: (sql: Sql) => Promise<T>): Promise<T> {
    return this.#transaction('REPEATABLE READ READ ONLY', work);
  }

  write<T>(work: (sql: Sql) => Promise<T>): Promise<T> {
    return this.#transaction('READ COMMITTED', work);
  }

  /** Lets calls that have begun finish: the pool would leave those that wait for a connection unanswered. */
  close(): Promise<void> {
    this.#closed ??= Promise.allSettled(this.#running).then(() => this.#pool.end());
    return this.#closed;
  }

  #transaction<T>(mode: string, work: (sql: Sql) => Promise<T>): Promise<T> {
    // Settings last for the transaction only, so a pooler may share the connection. JIT costs more than it saves here.
    const begin = `BEGIN ISOLATION LEVEL ${mode}; SET LOCAL jit = off; ${this.#searchPath}`;
    return this.#session(begin, [], async (sql) => {
      const result = await work(sql);
      await sql('COMMIT');
      return result;
    });
  }

  async #session<T>(first: string, values: readonly unknown[], rest: Continuation<T>): Promise<T> {
    if (this.#closed) throw new GroundwireError('STORE_FAILED', `Can't use the index ${this.name}: it was closed.`);
    const running = this.#attempt(first, values, rest, CONNECTIONS);
    this.#running.add(running);
    try {
      return await running;
    } finally {
      this.#running.delete(running);
    }
  }

  /** A pooled connection may have died unnoticed, as in a restart. Its first statement tells, and is safe to repeat. */
  async #attempt<T>(first: string, values: readonly unknown[], rest: Continuation<T>, retries: number): Promise<T> {
    const client = await this.#connect();
    const sql: Sql = async (statement, given = []) => (await client.query(statement, [...given])).rows;
    let hasBegun = false;
    try {
      const rows = await sql(first, values);
      hasBegun = true;
      const result = await rest(sql, rows);
      client.release();
      return result;
    } catch (error) {
      // Closing the connection also rolls its transaction back.
      client.release(true);
      if (!hasBegun && retries > 0 && isDisconnection(error)) return this.#attempt(first, values, rest, retries - 1);
      throw this.#explain(error);
    }
  }

  async #connect(): Promise<pg.PoolClient> {
    try {
      return await this.#pool.connect();
    } catch (error) {
      const cause = harmless(error);
      const message = `Can't connect to ${this.name}: ${cause.message}. Check the URL, and that the server is running.`;
      throw new GroundwireError('STORE_FAILED', message, { cause });
    }
  }

  #explain(error: unknown): GroundwireError {
    if (error instanceof GroundwireError) return error;
    const cause = harmless(error);
    if (cause.code === DISK_FULL) {
      const message = `There is no room to write the index ${this.name}: ${cause.message}. What it held is intact.`;
      return new GroundwireError('WRITE_FAILED', message, { cause });
    }
    const code = NOT_ALLOWED.includes(cause.code ?? '') ? 'WRITE_FAILED' : 'STORE_FAILED';
    return new GroundwireError(code, `Can't use the index ${this.name}: ${cause.message}.`, { cause });
  }
}

type Continuation<T> = (sql: Sql, rows: unknown[]) => Promise<T>;

/** Configured here and not on the pool, where the timeout would also end the wait for a busy connection. */
function clientFor(connectionString: string): typeof pg.Client {
  return class extends pg.Client {
    constructor() {
      super({
        connectionString,
        connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
        fallback_application_name: 'groundwire',
        keepAlive: true,
      });
      this.setTypeParser(pg.types.builtins.INT8, Number);
      // A lost connection fails its statement too, which is where it is reported.
      this.on('error', () => {});
    }
  };
}

function isDisconnection(error: unknown): boolean {
  return !(error instanceof pg.DatabaseError) || /^(?:08|57P)/.test(error.code ?? '');
}

/** Just the message and code, because the driver's errors may refer to the client, which knows the password. */
function harmless(error: unknown): Error & { readonly code: string | undefined } {
  // A host with several addresses fails with an error for each.
  const first: unknown = error instanceof AggregateError ? error.errors[0] : error;
  return Object.assign(new Error(messageOf(first)), { code: systemCodeOf(first) });
}
