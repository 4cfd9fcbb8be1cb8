import { once } from 'node:events';
import { createServer, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import type { Hono } from 'hono';
import { GroundwireError, messageOf, systemCodeOf } from '../../core/errors.ts';
import { demand, demandCount } from '../../core/validate.ts';
import { Queue, type QueueOptions } from '../queue.ts';
import { validateAccess } from './access.ts';
import { type AppOptions, createApp, type Phase } from './app.ts';
import type { Env } from './exchange.ts';

export interface ListenOptions extends AppOptions, QueueOptions {
  /** 0 takes a free one. */
  readonly port: number;
}

export interface HttpServer {
  readonly url: string;
  /** Until this is called, the server is alive but not ready, and requests wait in its queue. */
  ready(): void;
  /** Takes no more requests, and finishes those that it has. Once `impatience` is aborted, it cancels them instead. */
  stop(impatience: AbortSignal): Promise<void>;
}

/** Longer than the minute for which load balancers keep an idle connection, or they would reuse a closed one. */
const KEEP_ALIVE_MS = 75_000;

type ServerOptions = Omit<ListenOptions, 'service' | 'readBody'>;

export function listen(options: ListenOptions): Promise<HttpServer> {
  return listenWith(options, (queue, phase) => createApp(options, queue, phase));
}

export async function listenWith(
  options: ServerOptions,
  appOf: (queue: Queue, phase: () => Phase) => Hono<Env>,
): Promise<HttpServer> {
  validate(options);
  let phase: Phase = 'starting';
  const queue = new Queue(options);
  const app = appOf(queue, () => phase);
  const server = createServer(
    { keepAliveTimeout: KEEP_ALIVE_MS },
    // The global Request and Response stay Node's own, for the LLM providers and the model downloads.
    getRequestListener(app.fetch, { overrideGlobalObjects: false }),
  );

  const responses = new Set<ServerResponse>();
  const hangUpIfDone = (): void => {
    if (phase === 'stopping' && responses.size === 0) server.closeAllConnections();
  };
  server.on('request', (_, response) => {
    responses.add(response);
    response.once('close', () => {
      responses.delete(response);
      hangUpIfDone();
    });
  });

  return {
    url: await bind(server, options),
    ready() {
      if (phase === 'starting') phase = 'ready';
      queue.start();
    },
    async stop(impatience) {
      const hangUp = (): void => server.closeAllConnections();
      const closed = once(server.close(), 'close');
      // Requests that are waiting for models which will never load can't be finished.
      if (phase === 'starting' || impatience.aborted) hangUp();
      phase = 'stopping';
      impatience.addEventListener('abort', hangUp);
      hangUpIfDone();
      await closed;
      // Cancelled work runs on to the end of a model's batch, and still needs its index.
      await queue.onIdle();
    },
  };
}

function validate(options: ServerOptions): void {
  const { port } = options;
  demand(Number.isInteger(port) && port >= 0 && port <= 65_535, '--port', 'a whole number from 0 to 65535', port);
  demandCount('--concurrency', options.concurrency, 1);
  demandCount('--max-queue', options.maxQueue, 0);
  demandCount('--max-body-bytes', options.maxBodyBytes, 1);
  validateAccess(options);
}

async function bind(server: Server, { host, port }: ServerOptions): Promise<string> {
  try {
    await once(server.listen(port, host), 'listening');
  } catch (cause) {
    const isTaken = systemCodeOf(cause) === 'EADDRINUSE';
    const reason = isTaken ? 'it is in use' : messageOf(cause);
    const message = `Can't listen on port ${port} of ${host}: ${reason}. Choose another with ${isTaken ? '--port' : '--port or --host'}.`;
    throw new GroundwireError('INVALID_OPTION', message, { cause });
  }
  const bound = server.address() as AddressInfo;
  return `http://${bound.family === 'IPv6' ? `[${bound.address}]` : bound.address}:${bound.port}`;
}
