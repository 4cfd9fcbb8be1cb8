import { cpSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { folderWith, ROOT } from './command.ts';

/** A user's project with these files, in which the built package is installed beside this repository's packages. */
export function consumerWith(files) {
  const entries = Object.entries({ 'package.json': '{}', ...files });
  const parent = folderWith(Object.fromEntries(entries.map(([name, content]) => [join('app', name), content])));
  symlinkSync(join(ROOT, 'node_modules'), join(parent, 'node_modules'));
  for (const name of ['commonjs', 'dist', 'package.json']) {
    cpSync(join(ROOT, name), join(parent, 'app/node_modules/groundwire', name), { recursive: true });
  }
  return join(parent, 'app');
}
