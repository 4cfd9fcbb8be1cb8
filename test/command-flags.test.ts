// No flag destroys a file or is ignored in silence.
import { copyFileSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createVerifier, openIndex } from '../src/index.ts';
import { folderWith, groundwire, jsonLines } from './support/command.ts';

const LEAVE = 'Staff get 28 days of annual leave.';

async function workplace() {
  const rows = Array.from({ length: 60 }, (_, i) => ({
    answer: `Team ${i} gets ${i % 2 ? 99 : 28} days of leave.`,
    context: `Team ${i} gets 28 days of leave.`,
    label: i % 2,
  }));
  const cwd = folderWith({
    'leave.md': LEAVE,
    'empty.md': '',
    'rows.jsonl': jsonLines(rows),
    'package.json': '{ "name": "app" }',
    'config.json': JSON.stringify(createVerifier({ method: 'lexical' }).config),
  });
  const index = await openIndex({ path: join(cwd, 'kb.db'), embedder: 'hashing', reranker: false });
  await index.add([LEAVE]);
  await index.close();
  const env = { GROUNDWIRE_CACHE: folderWith(), HF_HUB_OFFLINE: '1' };
  return { cwd, run: (line) => groundwire(line.split(' '), { cwd, env }) };
}

test('an output replaces only a file of its own kind', async () => {
  const { cwd, run } = await workplace();
  symlinkSync('rows.jsonl', join(cwd, 'link.json'));
  copyFileSync(join(cwd, 'kb.db'), join(cwd, 'kb.html'));
  const contents = () => readdirSync(cwd).map((name) => [name, readFileSync(join(cwd, name), 'base64')]);
  const before = contents();
  const calibrate = 'calibrate rows.jsonl --method lexical';
  for (const [line, message] of [
    [`${calibrate} --out kb.db`, 'something other than a verifier config'],
    [`${calibrate} --out package.json`, 'something other than a verifier config'],
    [`${calibrate} --out link.json`, "doesn't otherwise use"],
    [`${calibrate} --config config.json --out config.json`, "doesn't otherwise use"],
    [`${calibrate} --out new.json --report kb.html`, 'something other than a report'],
    ['index empty.md --out empty.md', "doesn't otherwise use"],
    ['index leave.md --out rows.jsonl', 'rows.jsonl'],
  ]) {
    expect(await run(line)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  }
  expect(contents()).toEqual(before);
  expect((await run(`${calibrate} --out config.json`)).status).toBe(0);
});

test.each([
  ['search kb.db leave --include *.md', 2, '--include is for reading a folder'],
  ['mcp kb.db --exclude *.md', 2, '--exclude is for reading a folder'],
  ['ask kb.db leave --temperature 0.5', 2, '--temperature is for an LLM: give --llm too.'],
  ['calibrate kb.db --sigma 3 --max-miss-rate 0.1', 2, '--max-miss-rate is for calibrating the verifier'],
  ['calibrate rows.jsonl --out new.json --collection a', 2, '--collection is for calibrating the gate'],
  ['demo --guard --sigma 3', 2, '--sigma is for the demo of the gate'],
  ['search kb.db leave --reranker off --gate off --sigma 3', 0, 'warning: --sigma does nothing with --gate off.'],
  ['mcp --method lexical --where team=hr', 0, 'warning: --where does nothing without a source.'],
  ['search kb.db rows.jsonl --reranker off --gate off', 0, 'the file rows.jsonl is not read'],
  ['verify --method lexical --answer 28 --context leave.md', 3, 'the file leave.md is not read'],
])('%s exits %i and says why', async (line, status, message) => {
  const { run } = await workplace();
  expect(await run(line)).toMatchObject({ status, stderr: expect.stringContaining(message) });
});
