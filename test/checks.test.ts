// CI's checks must be able to fail.
import { join } from 'node:path';
import { Command, Option } from 'commander';
import { expect, test } from 'vitest';
import { describeDeclarations } from '../scripts/checks/declarations.ts';
import { violationsIn } from '../scripts/checks/import-order.ts';
import { describeCommand, describeOpenApi } from '../scripts/checks/public-api.ts';
import { folderWith, node } from './support/command.ts';

const violations = (files) => violationsIn(new Map(Object.entries(files)));

test('imports may point up or along a row, and a stage may name any type', () => {
  const files = {
    'gate/a.ts': "import '../math/a.ts'; import type { B } from '../store/a.ts'; job.process({ fetch: 1 }); // process",
    'math/a.ts': "import 'ml-matrix'; import '../text/a.ts';",
    'store/a.ts': "import 'node:fs';",
    'index.ts': "export * from './cli/a.ts';",
  };
  expect(violations(files)).toEqual([]);
});

test.each([
  [{ 'core/a.ts': "import type { A } from '../math/a.ts';" }, /later row/],
  [{ 'pipeline/a.tsx': "await import('../cli/a.ts');" }, /later row/],
  [{ 'text/a.ts': "export { a } from '../index.ts';" }, /later row/],
  [{ 'gate/a.ts': "type A = import('../verify/a.ts').A;" }, /another stage/],
  [{ 'cli/a.ts': "import '../../test/a.ts';" }, /outside src/],
  [{ 'extra/a.ts': '' }, /no row/],
  [{ 'guard/a.ts': "import { readFile } from 'fs/promises';" }, /uses fs\/promises/],
  [{ 'guard/a.ts': 'const { HOME } = process.env;' }, /uses process/],
  [
    { 'answer/a.ts': "import '../models/a.ts';", 'models/a.ts': 'fetch(url);' },
    /answer\/a.ts → models\/a.ts uses fetch/,
  ],
  [{ 'cli/a.ts': "import './b.ts';", 'cli/b.ts': "import './a.ts';" }, /cycle: cli\/a.ts → cli\/b.ts → cli\/a.ts/],
  [{ 'math/a.ts': "import '../text/a.ts';", 'text/b.ts': "import '../math/b.ts';" }, /cycle: math → text → math/],
])('%j is out of order', (files, message) => {
  expect(violations(files)).toEqual([expect.stringMatching(message)]);
});

test('a violation fails the script', async () => {
  const folder = folderWith({ 'core/a.ts': "import '../cli/a.ts';" });
  const result = await node(['--import', 'tsx', 'scripts/check-imports.ts', folder]);
  expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining('later row') });
});

test('the record follows a type that is only reached, and ignores comments and what is not reached', () => {
  const recordOf = (shared) => {
    const folder = folderWith({
      'index.d.ts':
        "import { a as Options } from './shared.js';\ndeclare function run(options: Options): void;\nexport { run };",
      'shared.d.ts': `interface Options { inner: Inner }\n${shared}\nexport { Options as a };`,
    });
    return describeDeclarations(new Map([['package', join(folder, 'index.d.ts')]]));
  };
  const record = recordOf('interface Inner { size?: number }');
  expect(record).toMatch(/- run\n.*size\?: number/s);
  expect(recordOf('type Unused = 1;\n/** Why. */ interface Inner { size?: number }')).toBe(record);
  expect(recordOf('interface Inner { size: number }')).not.toBe(record);
});

test("the record holds a command's arguments, flags and choices, and a schema's fields", () => {
  const program = new Command('tool');
  program
    .command('ask')
    .argument('<source>')
    .addOption(new Option('--gate <gate>', 'prose').choices(['on', 'off']));
  expect(describeCommand(program)).toEqual(['tool', 'tool ask <source>', 'tool ask --gate <gate> (on, off)']);
  const schema = { description: 'Prose.', required: ['description'], properties: { description: { type: 'string' } } };
  expect(describeOpenApi({ Row: schema })).toEqual(['Row: required ["description"]', 'Row.description: type "string"']);
});
