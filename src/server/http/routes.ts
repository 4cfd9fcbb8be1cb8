import { type Context, Hono } from 'hono';
import type { Queue } from '../queue.ts';
import { type AskRequest, askRequest, parseRequest, searchRequest, verifyRequest } from '../schemas/requests.ts';
import type { Service } from '../service.ts';
import { eventResponse } from './events.ts';
import { bodyOf, type Env, type Observers, report } from './exchange.ts';

interface RoutesOptions {
  readonly service: Service;
  readonly queue: Queue;
  readonly maxBodyBytes: number;
  readonly observers: Observers;
}

/** One row in, one result out. */
export function apiRoutes({ service, queue, maxBodyBytes, observers }: RoutesOptions): Hono<Env> {
  const inTurn = <T>(
    { var: { signal } }: Context<Env>,
    work: (call: { signal: AbortSignal }) => Promise<T>,
  ): Promise<T> => queue.run(signal, () => work({ signal }));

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
      const request = parseRequest(verifyRequest, await bodyOf(c, maxBodyBytes));
      const result = await inTurn(c, (call) => service.verify(request, call));
      return c.json(rowOf(c, result, result.verdict));
    })
    .post('/v1/search', async (c) => {
      const request = parseRequest(searchRequest, await bodyOf(c, maxBodyBytes));
      const result = await inTurn(c, (call) => service.search(request, call));
      return c.json(rowOf(c, result, result.hasEvidence ? 'evidence' : 'no-evidence'));
    })
    .post('/v1/ask', async (c) => {
      const request = parseRequest(askRequest, await bodyOf(c, maxBodyBytes));
      if (request.stream) return stream(c, request);
      const result = await inTurn(c, (call) => service.ask(request, call));
      return c.json(rowOf(c, result, result.status));
    })
    .post('/playground/key', (c) => c.json({}))
    .post('/playground/gate', async (c) => {
      const request = parseRequest(searchRequest, await bodyOf(c, maxBodyBytes));
      return c.json(await inTurn(c, (call) => service.gateView(request, call)));
    });
}
