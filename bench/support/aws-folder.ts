import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { cachePath } from '../../src/models/cache.ts';
import { corpusRows, queryRows, some } from './retrieval.ts';

/** A folder with every AWS page that a question is about, and others up to 300. */
export function awsFolder(): string {
  const folder = cachePath('benchmark-aws-300');
  const needed = new Set(queryRows('aws-docs').flatMap(({ relevant }) => relevant));
  const pages = corpusRows('aws-docs');
  const others = some(
    pages.filter(({ id }) => !needed.has(id)),
    300 - needed.size,
  );
  for (const { id, text } of [...pages.filter((page) => needed.has(page.id)), ...others]) {
    mkdirSync(dirname(join(folder, id)), { recursive: true });
    if (!existsSync(join(folder, id))) writeFileSync(join(folder, id), text);
  }
  return folder;
}
