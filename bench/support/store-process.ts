// Opens an index in a fresh process for bench/store.ts. It updates the index from a folder, or else searches it.
import { existsSync, readFileSync } from 'node:fs';
import { openIndex } from '../../src/collection/open-index.ts';
import { quantile } from '../../src/math/statistics.ts';

export interface Job {
  readonly path: string;
  readonly folder?: string;
  readonly vectors?: readonly number[][];
}

export interface Measurement {
  /** From the call of openIndex to the first result. */
  readonly seconds: number;
  /** From the start of the process, so with the time that tsx takes to load the sources. */
  readonly processSeconds: number;
  readonly megabytes: number;
  /** The median of the later searches. */
  readonly milliseconds: number | null;
  readonly embedded: number | null;
}

/** On Linux, resourceUsage() starts from the parent's peak. */
function peakMegabytes(): number {
  const status = existsSync('/proc/self/status') ? readFileSync('/proc/self/status', 'utf8') : '';
  return Math.round((Number(/VmHWM:\s*(\d+)/.exec(status)?.[1] ?? process.resourceUsage().maxRSS) * 1024) / 1e6);
}

const { path, folder, vectors: [first, ...later] = [] }: Job = JSON.parse(readFileSync(0, 'utf8'));
const start = performance.now();
const index = await openIndex({ path, reranker: false });
const changes = folder ? await index.sync(folder) : undefined;
if (first) await index.search({ vector: first });
const end = performance.now();

const times: number[] = [];
for (const vector of later) {
  const before = performance.now();
  await index.search({ vector });
  times.push(performance.now() - before);
}
await index.close();
const measurement: Measurement = {
  seconds: (end - start) / 1000,
  processSeconds: end / 1000,
  megabytes: peakMegabytes(),
  milliseconds: times.length > 0 ? quantile(times, 0.5) : null,
  embedded: changes?.embedded ?? null,
};
console.log(JSON.stringify(measurement));
