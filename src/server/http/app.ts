import { type Context, Hono } from 'hono';
import type { ZodType } from 'zod';
import { GroundwireError } from '../../core/errors.ts';
import type { Queue } from '../queue.ts';
import { askRequest, parseRequest, searchRequest, verifyRequest } from '../schemas/requests.ts';
import type { Service } from '../service.ts';
import { type AccessOptions, checkHost, checkKey, checkOrigin } from './access.ts';
import { bodyOf, type Env, errorResponse, track } from './exchange.ts';
import { createMetrics } from './metrics.ts';
import { openApiDocument } from './openapi.ts';
import { playground } from './playground.ts';

export type Phase = 'starting' | 'ready' | 'stopping';

export interface AppOptions extends AccessOptions {
  readonly service: Service;
  readonly maxBodyBytes: number;
  readonly log: (message: string) => void;
}

export function createApp(options: AppOptions, queue: Queue, phase: () => Phase): Hono<Env> {
  const { service, maxBodyBytes, log } = options;
  const metrics = createMetrics(queue, () => phase() === 'ready');
  const observers = { metrics, log };
  const app = new Hono<Env>();
  app.use(track(metrics), checkHost(options), checkOrigin(options));

  // These need no key.
  app.get('/health', (c) => c.json({ status: 'ok' }));
  app.get('/ready', (c) => c.json({ status: phase() }, phase() === 'ready' ? 200 : 503));
  app.route('/', playground(options));

  app.use(checkKey(options));
  app.get('/openapi.json', (c) => c.json(openApiDocument({ hasKey: options.apiKey !== undefined })));
  app.get('/metrics', async (c) =>
    c.body(await metrics.registry.metrics(), 200, { 'Content-Type': metrics.registry.contentType }),
  );

  async function read<Row>(c: Context<Env>, schema: ZodType<Row>): Promise<Row> {
    if (phase() === 'stopping') throw new GroundwireError('SERVER_BUSY', 'The server is stopping. Try again shortly.');
    return parseRequest(schema, await bodyOf(c, maxBodyBytes));
  }

  async function respond<Result>(
    c: Context<Env>,
    work: (call: { signal: AbortSignal }) => Promise<Result>,
    outcomeOf: (result: Result) => string,
  ): Promise<Response> {
    const { signal, id } = c.var;
    const result = await queue.run(signal, () => work({ signal }));
    metrics.outcomes.inc({ route: c.req.path, outcome: outcomeOf(result) });
    return c.json({ id, ...result });
  }

  app.post('/v1/verify', async (c) => {
    const request = await read(c, verifyRequest);
    return respond(
      c,
      (call) => service.verify(request, call),
      ({ verdict }) => verdict,
    );
  });
  app.post('/v1/search', async (c) => {
    const request = await read(c, searchRequest);
    return respond(
      c,
      (call) => service.search(request, call),
      ({ hasEvidence }) => (hasEvidence ? 'evidence' : 'no-evidence'),
    );
  });
  app.post('/v1/ask', async (c) => {
    const request = await read(c, askRequest);
    return respond(
      c,
      (call) => service.ask(request, call),
      ({ status }) => status,
    );
  });
  app.post('/playground/gate', async (c) => {
    const request = await read(c, searchRequest);
    const { signal } = c.var;
    return c.json(await queue.run(signal, () => service.gateView(request, { signal })));
  });

  const noRoute = 'There is no such route. POST to /v1/verify, /v1/search or /v1/ask; /openapi.json describes them.';
  app.notFound((c) => errorResponse(new GroundwireError('NOT_FOUND', noRoute), c, observers));
  app.onError((error, c) => errorResponse(error, c, observers));
  return app;
}
