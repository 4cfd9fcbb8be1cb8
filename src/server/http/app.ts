import { Hono } from 'hono';
import { GroundwireError } from '../../core/errors.ts';
import type { Queue } from '../queue.ts';
import type { ReadBody } from '../schemas/body.ts';
import type { Service } from '../service.ts';
import { type AccessOptions, checkHost, checkKey, checkOrigin } from './access.ts';
import { type Env, errorResponse, report, track } from './exchange.ts';
import { createMetrics } from './metrics.ts';
import { openApiDocument } from './openapi.ts';
import { page } from './page.ts';
import { apiRoutes } from './routes.ts';

export type Phase = 'starting' | 'ready' | 'stopping';

export interface AppOptions extends AccessOptions {
  readonly service: Service;
  readonly readBody: ReadBody;
  readonly maxBodyBytes: number;
  readonly log: (message: string) => void;
}

export function createApp(options: AppOptions, queue: Queue, phase: () => Phase): Hono<Env> {
  const metrics = createMetrics(queue, () => phase() === 'ready');
  const observers = { metrics, log: options.log };
  const app = new Hono<Env>();
  app.use(track(metrics), checkHost(options), checkOrigin(options));

  // These need no key.
  app.get('/health', (c) => c.json({ status: 'ok' }));
  app.get('/ready', (c) => c.json({ status: phase() }, phase() === 'ready' ? 200 : 503));
  app.route(
    '/',
    page('playground', { 'has-source': options.service.hasSource, 'needs-key': options.apiKey !== undefined }),
  );

  app.use(checkKey(options));
  app.get('/openapi.json', (c) => c.json(openApiDocument({ hasKey: options.apiKey !== undefined })));
  app.get('/metrics', async (c) =>
    c.body(await metrics.registry.metrics(), 200, { 'Content-Type': metrics.registry.contentType }),
  );

  app.post('*', (_, next) => {
    if (phase() === 'stopping') throw new GroundwireError('SERVER_BUSY', 'The server is stopping. Try again shortly.');
    return next();
  });
  app.route('/', apiRoutes({ ...options, queue, observers }));

  const noRoute = 'There is no such route. POST to /v1/verify, /v1/search or /v1/ask; /openapi.json describes them.';
  app.notFound((c) => {
    const route = app.routes.find(({ path }) => path === c.req.path && !path.includes('*'));
    if (!route) return errorResponse(new GroundwireError('NOT_FOUND', noRoute), c, observers);
    const wrongMethod = new GroundwireError(
      'INVALID_INPUT',
      `${route.path} takes ${route.method}, not ${c.req.method}.`,
    );
    return c.json(report(wrongMethod, c, observers), 405, {
      Allow: route.method === 'GET' ? 'GET, HEAD' : route.method,
    });
  });
  app.onError((error, c) => errorResponse(error, c, observers));
  return app;
}
