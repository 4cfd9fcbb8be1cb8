import { Counter, Gauge, Histogram, Registry } from 'prom-client';
import type { Queue } from '../queue.ts';

/** Every label's values come from a fixed list, never from a request. */
export interface Metrics {
  readonly registry: Registry;
  readonly requests: Counter<'route' | 'status'>;
  readonly duration: Histogram<'route'>;
  readonly outcomes: Counter<'route' | 'outcome'>;
  readonly errors: Counter<'code'>;
}

export function createMetrics(queue: Queue, isReady: () => boolean): Metrics {
  const registry = new Registry();
  const registers = [registry];
  const gauge = (name: string, help: string, read: () => number): Gauge =>
    new Gauge({
      name,
      help,
      registers,
      collect() {
        this.set(read());
      },
    });
  gauge('groundwire_ready', '1 once the models are loaded, until the server begins to stop.', () => Number(isReady()));
  gauge('groundwire_requests_running', 'Requests being worked on.', () => queue.pending);
  gauge('groundwire_requests_waiting', 'Requests in the queue.', () => queue.size);
  gauge('process_resident_memory_bytes', 'Resident memory.', () => process.memoryUsage.rss());
  gauge('nodejs_heap_size_used_bytes', "The main thread's heap in use.", () => process.memoryUsage().heapUsed);
  return {
    registry,
    requests: new Counter({
      name: 'groundwire_requests_total',
      help: 'Requests by HTTP status. 499 is one whose client left.',
      labelNames: ['route', 'status'],
      registers,
    }),
    duration: new Histogram({
      name: 'groundwire_request_duration_seconds',
      help: 'From arrival to the last byte, with the wait in the queue.',
      labelNames: ['route'],
      buckets: [0.005, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 120],
      registers,
    }),
    outcomes: new Counter({
      name: 'groundwire_results_total',
      help: "Results by a verification's verdict, a search's evidence or an answer's status.",
      labelNames: ['route', 'outcome'],
      registers,
    }),
    errors: new Counter({
      name: 'groundwire_errors_total',
      help: 'Errors by code, with those that ended a stream.',
      labelNames: ['code'],
      registers,
    }),
  };
}
