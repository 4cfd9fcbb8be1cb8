// Checks the order of the imports in src/, or in the folder named. Tests may import anything.
import { readdirSync, readFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { violationsIn } from './checks/import-order.ts';

const folder = process.argv[2] ?? 'src';
const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' })
  .filter((path) => /(?<!\.test)\.tsx?$/.test(path))
  .sort();
const violations = violationsIn(
  new Map(paths.map((path) => [path.replaceAll(sep, '/'), readFileSync(join(folder, path), 'utf8')])),
);
for (const violation of violations) console.error(violation);
console.log(`Import order: ${violations.length} violations in ${paths.length} files.`);
if (violations.length > 0 || paths.length === 0) process.exitCode = 1;
