// One pool for each URL, whatever the number of collections open on it: a server allows 100 connections by default.
import pg from 'pg';
import { demandCount } from '../../core/validate.ts';

const CONNECTIONS = 10;
const CONNECT_TIMEOUT_MS = 15_000;

const pools = new Map<string, { readonly pool: pg.Pool; users: number }>();

export interface PoolLease {
  readonly pool: pg.Pool;
  /** To be called once. The last user's call closes the connections. */
  release(): Promise<void>;
}

export function leasePool(url: string): PoolLease {
  const shared = pools.get(url) ?? { pool: createPool(url), users: 0 };
  pools.set(url, shared);
  shared.users++;
  return {
    pool: shared.pool,
    async release() {
      if (--shared.users > 0) return;
      pools.delete(url);
      await shared.pool.end();
    },
  };
}

function createPool(url: string): pg.Pool {
  const max = Number(new URLSearchParams(url.split('?')[1]).get('connection_limit') ?? CONNECTIONS);
  demandCount("The URL's connection_limit", max, 1);
  // The pool has already dropped the idle connection that failed, and opens another when asked.
  return new pg.Pool({ Client: clientFor(url), max, allowExitOnIdle: true }).on('error', () => {});
}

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
