// CI's checks must be able to fail.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command, Option } from 'commander';
import { expect, test } from 'vitest';
import { describeDeclarations } from '../scripts/checks/declarations.ts';
import { describeCommand, describeOpenApi } from '../scripts/checks/public-api.ts';
import { folderWith, node, ROOT } from './support/command.ts';

const tool = (path, args, cwd) => node([join(ROOT, 'node_modules', path), ...args], { cwd });

test('each rule of the import order can fail, and allows what it should', async () => {
  const imports = {
    // Up or along a row, and a stage may name any type.
    'gate/fine.ts': "import '../math/leaf.ts'; import 'node:crypto'; import type { A } from '../store/leaf.ts';",
    'store/leaf.ts': "import 'node:fs'; import '../documents/leaf.ts';",
    'index.ts': "export * from './cli/leaf.ts';",
    'core/type.ts': "import type { A } from '../documents/leaf.ts';",
    'pipeline/lazy.tsx': "await import('../cli/leaf.ts');",
    'answer/stage.ts': "type A = import('../verify/leaf.ts').A;",
    'cli/outside.ts': "import '../../other.ts';",
    'extra/lost.ts': "import '../cli/leaf.ts';",
    'guard/file.ts': "import { readFile } from 'node:fs/promises';",
    'guard/model.ts': "import '../models/leaf.ts';",
    'cli/a.ts': "import './b.ts';",
    'cli/b.ts': "import type { A } from './a.ts';",
    'math/a.ts': "import '../text/leaf.ts';",
    'text/b.ts': "import type { A } from '../math/leaf.ts';",
  };
  const leaves = 'math text models documents verify cli'.split(' ').map((name) => [`${name}/leaf.ts`, '']);
  const files = [...leaves, ...Object.entries(imports)].map(([path, text]) => [`src/${path}`, text]);
  const cwd = folderWith({ ...Object.fromEntries(files), 'other.ts': '' });
  const config = join(ROOT, '.dependency-cruiser.js');
  const { status, stdout } = await tool('.bin/depcruise', ['--config', config, 'src'], cwd);
  expect(Array.from(stdout.matchAll(/error (\S+): src\/(\S+)/g), ([, rule, from]) => `${rule} ${from}`).sort()).toEqual(
    [
      'another-stage answer/stage.ts',
      'circle-of-files cli/a.ts',
      'circle-of-folders math',
      'circle-of-folders text',
      'folder-without-row extra/lost.ts',
      'impure-stage guard/file.ts',
      'impure-stage guard/model.ts',
      'later-row core/type.ts',
      'later-row pipeline/lazy.tsx',
      'outside-src cli/outside.ts',
    ],
  );
  expect(status).not.toBe(0);
});

test('a stage may not use the globals that reach outside, and the command may', async () => {
  const code = 'export const home = process.env.HOME;\n';
  const config = readFileSync(join(ROOT, 'biome.json'));
  const cwd = folderWith({ 'biome.json': config, '.gitignore': 'dist', 'src/gate/a.ts': code, 'src/cli/a.ts': code });
  const { status, stderr } = await tool('.bin/biome', ['lint', '--colors=off', 'src'], cwd);
  expect([status, stderr.match(/^src\S+ \S+/gm)]).toEqual([1, ['src/gate/a.ts:1:21 lint/style/noRestrictedGlobals']]);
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
