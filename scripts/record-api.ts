// Writes the public API of the built package to public-api.md. With --check, fails if that would change the file.
import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { Command } from 'commander';
import manifest from '../package.json' with { type: 'json' };
import { openApiDocument } from '../src/server/http/openapi.ts';
import { describeDeclarations } from './checks/declarations.ts';
import { describeCommand, describeOpenApi } from './checks/public-api.ts';

const RECORD = 'public-api.md';

/** The declaration file beside each script that an entry point may resolve to. */
function entriesOf(target: unknown, name: string): [string, string][] {
  if (typeof target !== 'string') return Object.values(target as object).flatMap((inner) => entriesOf(inner, name));
  if (target.endsWith('.cjs')) return [[`${name}, required`, target.replace(/\.cjs$/, '.d.cts')]];
  return target.endsWith('.js') ? [[name, target.replace(/\.js$/, '.d.ts')]] : [];
}

/** The command runs as it is imported, so it is caught where it would read its arguments. */
async function builtProgram(): Promise<Command> {
  const caught: Command[] = [];
  Command.prototype.parseAsync = async function (this: Command) {
    caught.push(this);
    return this;
  };
  await import(pathToFileURL(manifest.bin.groundwire).href);
  return caught[0]!;
}

const entries = Object.entries(manifest.exports).flatMap(([path, target]) =>
  entriesOf(target, manifest.name + path.slice(1)),
);
const { paths, components } = JSON.parse(JSON.stringify(openApiDocument({ hasKey: true })));
const fenced = (lines: readonly string[]): string => ['```text', ...lines, '```'].join('\n');
const record = `${[
  '# The public API',
  'Written by `npm run api`, and compared by CI. A line that is changed or removed here may break a user.',
  '## Library',
  describeDeclarations(new Map(entries)),
  '## Commands',
  fenced(describeCommand(await builtProgram())),
  '## HTTP',
  fenced([...describeOpenApi(paths), ...describeOpenApi(components.schemas)]),
].join('\n\n')}\n`;

if (!process.argv.includes('--check')) writeFileSync(RECORD, record);
else if (readFileSync(RECORD, 'utf8') === record) console.log(`The public API is as ${RECORD} records it.`);
else {
  spawnSync('diff', ['-u', RECORD, '-'], { input: record, stdio: ['pipe', 'inherit', 'inherit'] });
  console.error(`The public API differs from ${RECORD}. If that is meant and breaks no user, run: npm run api`);
  process.exitCode = 1;
}
