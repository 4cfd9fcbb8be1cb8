// The page of `groundwire review`, and its routes.
import { Hono } from 'hono';
import { z } from 'zod';
import { GroundwireError } from '../../core/errors.ts';
import { givenLabel } from '../../evaluate/review/label-file.ts';
import type { Review } from '../../evaluate/review/review.ts';
import type { VerifierCalibration } from '../../verify/verify.ts';
import { parseBodyWith } from '../schemas/body.ts';
import { checkHost, checkKey, checkOrigin } from './access.ts';
import { bytesOf, type Env, errorResponse, track } from './exchange.ts';
import { type HttpServer, listenWith } from './listen.ts';
import { createMetrics } from './metrics.ts';
import { page } from './page.ts';

interface ReviewServerOptions {
  readonly review: Review;
  readonly port: number;
  readonly apiKey?: string;
  /** Calibrates on the labels so far, and saves the config at `path`. */
  finish(signal: AbortSignal): Promise<VerifierCalibration & { readonly path: string }>;
  readonly log: (message: string) => void;
}

const FIXED = { host: '127.0.0.1', concurrency: 1, maxQueue: 8, maxBodyBytes: 1024 };
const ELSEWHERE = 'Only its own page may call a review. Open the address that `groundwire review` printed.';
const labelRequest = z.object({ key: z.string(), label: givenLabel });

export async function listenForReview({ review, finish, log, ...rest }: ReviewServerOptions): Promise<HttpServer> {
  const options = { ...rest, ...FIXED, log };
  const server = await listenWith(options, (queue) => {
    const observers = { metrics: createMetrics(queue, () => true), log };
    return (
      new Hono<Env>()
        .use(track(observers.metrics), checkHost(options), checkOrigin(options))
        .route('/', page('review', { 'needs-key': options.apiKey !== undefined }))
        .use(checkKey(options))
        .post('/review/key', (c) => c.json({}))
        .post('/review/state', (c) => c.json(review.state()))
        .post('/review/label', async (c) => {
          const body = parseBodyWith(labelRequest, await bytesOf(c, options.maxBodyBytes));
          if ('fault' in body) throw new GroundwireError('INVALID_INPUT', body.fault);
          const { key, label } = body.request;
          await queue.run(c.var.signal, () => review.label(key, label));
          return c.json(review.state());
        })
        .post('/review/finish', async (c) => c.json(await queue.run(c.var.signal, () => finish(c.var.signal))))
        // The checks name flags of `serve` that would let others in, and a review has none.
        .onError((error, c) => {
          const isForbidden = error instanceof GroundwireError && error.code === 'FORBIDDEN';
          return errorResponse(isForbidden ? new GroundwireError('FORBIDDEN', ELSEWHERE) : error, c, observers);
        })
    );
  });
  server.ready();
  return server;
}
