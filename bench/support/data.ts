import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** The folder that holds `data/` and `reference/`, which are not part of this repository. */
const root = process.env.GROUNDWIRE_SHARED ?? fileURLToPath(new URL('../../../shared', import.meta.url));

export function sharedPath(file: string): string {
  return join(root, file);
}

export function readShared<Row>(file: string): Row[] {
  const path = sharedPath(file);
  if (!existsSync(path)) throw new Error(`${path} is missing. Set GROUNDWIRE_SHARED: see docs/benchmarks.md.`);
  const lines = readFileSync(path, 'utf8').split('\n');
  return lines.filter(Boolean).map((line) => JSON.parse(line) as Row);
}
