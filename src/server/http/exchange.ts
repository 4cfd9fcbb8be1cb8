// What every route shares: the life of one request, its body, and how its error is told.
import type { HttpBindings } from '@hono/node-server';
import type { Context, MiddlewareHandler } from 'hono';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { type ErrorCode, GroundwireError } from '../../core/errors.ts';
import { type Failure, failureOf, traceOf } from '../failure.ts';
import type { Metrics } from './metrics.ts';

export interface Env {
  readonly Bindings: HttpBindings;
  readonly Variables: {
    /** Aborted when the client leaves. */
    readonly signal: AbortSignal;
    readonly id: string | number | undefined;
  };
}

export interface Observers {
  readonly metrics: Metrics;
  readonly log: (message: string) => void;
}

const ROUTES = ['/v1/verify', '/v1/search', '/v1/ask', '/health', '/ready', '/metrics', '/openapi.json'];
const CLIENT_LEFT = 499;
const STATUSES: Partial<Record<ErrorCode, ContentfulStatusCode>> = {
  INVALID_INPUT: 400,
  INVALID_OPTION: 400,
  UNAUTHORIZED: 401,
  FORBIDDEN: 403,
  NOT_FOUND: 404,
  LIMIT_EXCEEDED: 413,
  SERVER_BUSY: 503,
};
const HEADERS: Partial<Record<ErrorCode, Record<string, string>>> = {
  UNAUTHORIZED: { 'WWW-Authenticate': 'Bearer' },
  SERVER_BUSY: { 'Retry-After': '1' },
};

/** A path is users' text too, unless it is one of ours. */
function routeOf({ req }: Context): string {
  return ROUTES.includes(req.path) ? req.path : 'other';
}

/** Gives a request its signal, and counts it when its last byte has gone or its client has. */
export function track({ requests, duration }: Metrics): MiddlewareHandler<Env> {
  return (c, next) => {
    const { outgoing } = c.env;
    const route = routeOf(c);
    const stopTimer = duration.startTimer({ route });
    const client = new AbortController();
    c.set('signal', client.signal);
    outgoing.once('close', () => {
      if (!outgoing.writableFinished) client.abort();
      requests.inc({ route, status: outgoing.writableFinished ? outgoing.statusCode : CLIENT_LEFT });
      stopTimer();
    });
    return next();
  };
}

export async function bytesOf(c: Context<Env>, maxBytes: number): Promise<Uint8Array> {
  const checkSize = (bytes: number): void => {
    if (bytes <= maxBytes) return;
    const message = `The body has more than ${maxBytes.toLocaleString('en-US')} bytes; raise --max-body-bytes to allow it.`;
    throw new GroundwireError('LIMIT_EXCEEDED', message);
  };
  checkSize(Number(c.req.header('content-length') ?? 0));
  // Hono's own limit fails on a chunked body unless the global Request is replaced.
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of c.env.incoming.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
      size += chunk.length;
      checkSize(size);
      chunks.push(chunk);
    }
  } catch (error) {
    throw error instanceof GroundwireError ? error : new GroundwireError('INVALID_INPUT', 'The body was cut short.');
  }
  return Buffer.concat(chunks);
}

/** Counts an error, logs it if it is the server's fault, and gives the row that reports it. */
export function report(
  error: unknown,
  c: Context<Env>,
  { metrics, log }: Observers,
): { readonly id?: string | number; readonly error: Failure } {
  const failure = failureOf(error);
  if (!c.var.signal.aborted) {
    metrics.errors.inc({ code: failure.code });
    if (!STATUSES[failure.code]) log(`${routeOf(c)} failed: ${traceOf(error)}`);
  }
  return { id: c.var.id, error: failure };
}

export function errorResponse(error: unknown, c: Context<Env>, observers: Observers): Response {
  const row = report(error, c, observers);
  return c.json(row, STATUSES[row.error.code] ?? 500, HEADERS[row.error.code]);
}
