import { type Context, Hono } from 'hono';
import { GroundwireError } from '../../core/errors.ts';
import type { Queue } from '../queue.ts';
import type { ReadBody, Requests } from '../schemas/body.ts';
import type { AskRequest } from '../schemas/requests.ts';
import type { Service } from '../service.ts';
import { eventResponse } from './events.ts';
import { bytesOf, type Env, type Observers, report } from './exchange.ts';

interface RoutesOptions {
  readonly service: Service;
  readonly readBody: ReadBody;
  readonly queue: Queue;
  readonly maxBodyBytes: number;
  readonly observers: Observers;
}

/** One row in, one result out. */
export function apiRoutes({ service, readBody, queue, maxBodyBytes, observers }: RoutesOptions): Hono<Env> {
  const inTurn = <T>(
    { var: { signal } }: Context<Env>,
    work: (call: { signal: AbortSignal }) => Promise<T>,
  ): Promise<T> => queue.run(signal, () => work({ signal }));

  /** Keeps the body's `id`, so that an error can echo it. */
  async function requestOf<Kind extends keyof Requests>(c: Context<Env>, kind: Kind): Promise<Requests[Kind]> {
    const body = await readBody(kind, await bytesOf(c, maxBodyBytes), c.var.signal);
    c.set('id', body.id);
    if ('fault' in body) throw new GroundwireError('INVALID_INPUT', body.fault);
    return body.request;
  }

  /** Counts a result by its outcome, and gives it the request's id. */
  function rowOf(c: Context<Env>, result: object, outcome: string): object {
    observers.metrics.outcomes.inc({ route: c.req.path, outcome });
    return { id: c.var.id, ...result };
  }

  function stream(c: Context<Env>, request: AskRequest): Promise<Response> {
    return eventResponse(
      (send) =>
        inTurn(c, (call) =>
          service.stream(request, call, (event) =>
            send(event.type === 'result' ? { ...event, result: rowOf(c, event.result, event.result.status) } : event),
          ),
        ),
      (error) => ({ type: 'error', ...report(error, c, observers) }),
    );
  }

  return new Hono<Env>()
    .post('/v1/verify', async (c) => {
      const request = await requestOf(c, 'verify');
      const result = await inTurn(c, (call) => service.verify(request, call));
      return c.json(rowOf(c, result, result.verdict));
    })
    .post('/v1/search', async (c) => {
      const request = await requestOf(c, 'search');
      const result = await inTurn(c, (call) => service.search(request, call));
      return c.json(rowOf(c, result, result.hasEvidence ? 'evidence' : 'no-evidence'));
    })
    .post('/v1/ask', async (c) => {
      const request = await requestOf(c, 'ask');
      if (request.stream) return stream(c, request);
      const result = await inTurn(c, (call) => service.ask(request, call));
      return c.json(rowOf(c, result, result.status));
    })
    .post('/playground/key', (c) => c.json({}))
    .post('/playground/gate', async (c) => {
      const request = await requestOf(c, 'search');
      return c.json(await inTurn(c, (call) => service.gateView(request, call)));
    });
}
