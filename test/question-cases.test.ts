// Questions as people type them, asked of small folders with the default models and no LLM.
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { openSibling } from '../src/collection/open-index.ts';
import { fingerprint } from '../src/core/hash.ts';
import { rerankingOnce } from '../src/gate/score.ts';
import { createPipeline, createReranker, openIndex } from '../src/index.ts';

const lines = readFileSync(new URL('fixtures/questions.jsonl', import.meta.url), 'utf8');
const rows = lines
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));

// Calibrating is the cost. So each set of documents is a collection of one index, which embeds the bank once.
const root = mkdtempSync(join(tmpdir(), 'groundwire-cases-'));
const first = await openIndex({ path: join(root, 'index.db'), reranker: rerankingOnce(createReranker()) });
const indexes = new Map();

async function indexOf(documents) {
  const name = fingerprint(documents).slice(0, 8);
  if (indexes.has(name)) return indexes.get(name);
  for (const [path, text] of Object.entries(documents)) {
    mkdirSync(dirname(join(root, name, path)), { recursive: true });
    writeFileSync(join(root, name, path), text);
  }
  const index = await openSibling(first, name);
  indexes.set(name, index);
  await index.sync(join(root, name));
  return index;
}

afterAll(async () => {
  for (const index of [first, ...indexes.values()]) await index.close();
  rmSync(root, { recursive: true });
});

test.each(rows)('$id', async (row) => {
  const { status, answer } = await createPipeline({ index: await indexOf(row.documents) }).ask(row.question);
  expect(status, answer ?? '').toBe(row.expect === 'refused' ? 'no-evidence' : 'answered');
  for (const words of row.contains ?? []) expect(answer).toContain(words);
  if (row.lacks) expect(answer).not.toContain(row.lacks);
  if (row.maxLength) expect(answer.length).toBeLessThanOrEqual(row.maxLength);
});
