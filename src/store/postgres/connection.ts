import pg from 'pg';
import { GroundwireError, messageOf, systemCodeOf } from '../../core/errors.ts';
import { leasePool, type PoolLease } from './pool.ts';
import { publicUrlOf } from './url.ts';

/** Runs a statement and gives its rows. Several statements may be given at once if they have no values. */
export type Sql = <Row>(statement: string, values?: readonly unknown[]) => Promise<Row[]>;

// SQLSTATE codes: https://www.postgresql.org/docs/current/errcodes-appendix.html
const DISK_FULL = '53100';
const NOT_ALLOWED = ['25006', '42501'];
const TOO_MANY_CONNECTIONS = '53300';
const UNKNOWN_AUTHORITY = /SELF_SIGNED_CERT|^UNABLE_TO_(?:VERIFY_LEAF|GET_ISSUER)/;

/** A handle on a pool of connections, whose errors are GroundwireErrors that hold no password. */
export class PostgresConnection {
  /** The URL as it may be shown. */
  readonly name: string;
  readonly #lease: PoolLease;
  readonly #running = new Set<Promise<unknown>>();
  #searchPath = '';
  #closed: Promise<void> | undefined;

  constructor(url: string) {
    this.name = publicUrlOf(url);
    this.#lease = leasePool(url);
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
    this.#closed ??= Promise.allSettled(this.#running).then(() => this.#lease.release());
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
    const running = this.#attempt(first, values, rest, this.#lease.pool.options.max);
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
      return await this.#lease.pool.connect();
    } catch (error) {
      const cause = harmless(error);
      const message = `Can't connect to ${this.name}: ${cause.message}. ${adviceFor(cause.code)}`;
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

function adviceFor(code = ''): string {
  if (code === TOO_MANY_CONNECTIONS) return 'Add a lower connection_limit to the URL, or use a pooler.';
  return UNKNOWN_AUTHORITY.test(code)
    ? "Unlike psql, the driver checks the certificate under sslmode=require too. Download your host's CA certificate, and add sslrootcert=FILE to the URL."
    : 'Check the URL, and that the server is running.';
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
