// The package as it runs where an optional dependency was left out, or doesn't load.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { node, ROOT } from './support/command.ts';

const asUrl = (source) => `data:text/javascript,${encodeURIComponent(source)}`;
const ABSENT = 'a-package-that-is-not-installed';

/** Runs a program in which imports of the package `name` get `instead`. */
function run(name, instead, program, ...flags) {
  const hook = `export const resolve = (asked, context, next) =>
    next(asked === ${JSON.stringify(name)} ? ${JSON.stringify(instead)} : asked, context)`;
  const register = `import { register } from 'node:module'; register(${JSON.stringify(asUrl(hook))})`;
  return node([...flags, '--import', asUrl(register), '--input-type=module', '--eval', program]);
}

test('an install survives the failure of every script that downloads or compiles', () => {
  const { packages } = JSON.parse(readFileSync(join(ROOT, 'package-lock.json'), 'utf8'));
  const fatal = Object.entries(packages).filter(([, one]) => one.hasInstallScript && !one.optional && !one.dev);
  // This one's only prints advice.
  expect(fatal.map(([path]) => path)).toEqual(['node_modules/protobufjs']);
});

test('without better-sqlite3, verifying works, and an index says what to install', async () => {
  const { rows } = await run(
    'better-sqlite3',
    ABSENT,
    `import { createVerifier, openIndex } from 'groundwire';
    const { verdict } = await createVerifier({ method: 'lexical' }).verify({ answer: 'Tea is hot.', context: 'Tea is hot.' });
    const { code, message } = await openIndex({ embedder: 'hashing' }).catch((error) => error);
    console.log(JSON.stringify({ verdict, code, message }));`,
  );
  const message = expect.stringContaining('npm install better-sqlite3');
  expect(rows()).toEqual([{ verdict: 'grounded', code: 'STORE_FAILED', message }]);
});

test.each([
  ['is left out', ABSENT, true],
  ['has no binary for the system', asUrl("throw Object.assign(new Error(), { code: 'MODULE_NOT_FOUND' })"), false],
])('where onnxruntime-node %s, reinstalling is advised only if it can help', async (_, instead, helps) => {
  const program = `import '${pathToFileURL(join(ROOT, 'src/models/runtime/onnx-runtime.ts'))}'`;
  const { status, stderr } = await run('onnxruntime-node', instead, program, '--import', 'tsx');
  expect([status, stderr]).toEqual([0, expect.stringContaining('models run on WebAssembly')]);
  expect(stderr.includes('reinstall')).toBe(helps);
});
