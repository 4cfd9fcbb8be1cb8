import { mkdirSync, readFileSync } from 'node:fs';
import { deserialize, serialize } from 'node:v8';
import Database from 'better-sqlite3';
import { fingerprint } from '../../src/core/hash.ts';
import type { Marker } from '../../src/core/marker.ts';
import type { Embedder, Entailer, Reader, Reranker } from '../../src/core/models.ts';
import { cachePath } from '../../src/models/cache.ts';
import { recordOf } from '../../src/models/hub/catalog.ts';
import { packageFile } from '../../src/models/package-file.ts';

mkdirSync(cachePath(), { recursive: true });
const database = new Database(cachePath('benchmark-outputs.db'), { timeout: 60_000 });
database.pragma('journal_mode = WAL');
database.pragma('synchronous = OFF');
database.exec('CREATE TABLE IF NOT EXISTS outputs (key TEXT PRIMARY KEY, value BLOB NOT NULL)');
const select = database.prepare<[string], Buffer>('SELECT value FROM outputs WHERE key = ?').pluck();
const insert = database.prepare('INSERT OR REPLACE INTO outputs VALUES (?, ?)');

/** Computes only the outputs that aren't on disk yet, saving as it goes, so a second run takes seconds. */
export async function remembered<Input, Output>(
  model: string,
  inputs: readonly Input[],
  compute: (missing: Input[]) => Promise<Output[]>,
): Promise<Output[]> {
  const keys = inputs.map((input) => fingerprint([model, withoutBlankLines(input)]));
  const missing = [...new Map(keys.map((key, i) => [key, inputs[i]!]))].filter(([key]) => !select.get(key));
  for (let start = 0; start < missing.length; start += 256) {
    const part = missing.slice(start, start + 256);
    const outputs = await compute(part.map(([, input]) => input));
    database.transaction(() => part.map(([key], i) => insert.run(key, serialize(outputs[i]))))();
  }
  return keys.map((key) => deserialize(select.get(key)!) as Output);
}

/** The tokenizers don't tell one line break from two. */
function withoutBlankLines(input: unknown): unknown {
  return JSON.parse(JSON.stringify(input).replaceAll('\\n\\n', '\\n'));
}

export function cachedEmbedder(model: Embedder): Embedder {
  return {
    id: model.id,
    embed: (texts, options) => remembered(`${model.id} ${options.kind}`, texts, (rest) => model.embed(rest, options)),
  };
}

export function cachedReranker(model: Reranker): Reranker {
  return { id: model.id, rerank: (pairs) => remembered(model.id, pairs, (rest) => model.rerank(rest)) };
}

export function cachedEntailer(model: Entailer): Entailer {
  return { id: model.id, entail: (pairs) => remembered(model.id, pairs, (rest) => model.entail(rest)) };
}

/** Its outputs go by its adapter's contents, which change with each training. */
export function cachedMarker(model: Marker): Marker {
  let key: string | undefined;
  return {
    id: model.id,
    mark(pairs) {
      const { adapter, precisions } = recordOf(model.id)!;
      key ??= fingerprint([precisions, readFileSync(packageFile(`#adapters/${adapter!.file}`), 'base64')]);
      return remembered(`${model.id} ${key}`, pairs, (rest) => model.mark(rest));
    },
  };
}

export function cachedReader(model: Reader): Reader {
  return { id: model.id, read: (pairs) => remembered(model.id, pairs, (rest) => model.read(rest)) };
}
