// The layout of docs/architecture.md, as rules.
import { posix } from 'node:path';
import ts from 'typescript';

/** A folder imports from rows above it or from its own. Files directly in src/ are entry points, below them all. */
const ROWS: readonly (readonly string[])[] = [
  ['core'],
  ['math', 'text'],
  ['models'],
  ['documents', 'store'],
  ['guard', 'gate', 'conversation', 'answer', 'verify'],
  ['collection'],
  ['pipeline'],
  ['evaluate'],
  ['report', 'integrations'],
  ['server', 'cli'],
  ['.'],
];
const STAGES = ROWS[4]!;
/** All that a stage may load, itself or through another module. Add a package only if it does no input or output. */
const PURE_PACKAGES = ['jsonc-parser', 'ml-matrix', 'node:crypto', 'stemmer', 'zod'];
const IMPURE_GLOBALS = ['process', 'fetch', 'WebSocket', 'require', 'globalThis', 'global'];

interface Import {
  /** A path below src/, or a package's name. */
  readonly target: string;
  readonly isPackage: boolean;
  readonly isTypeOnly: boolean;
}

interface Module {
  readonly imports: readonly Import[];
  /** Its uses of `IMPURE_GLOBALS`. */
  readonly globals: readonly string[];
}

/** What is wrong with a tree, given as the text of each file under its path below src/. */
export function violationsIn(files: ReadonlyMap<string, string>): string[] {
  const modules = new Map([...files].map(([path, text]) => [path, readModule(path, text)]));
  const local = (path: string): Import[] => modules.get(path)?.imports.filter(({ isPackage }) => !isPackage) ?? [];
  // Types are erased, so only the other imports load anything.
  const loaded = (path: string): string[] => local(path).flatMap((one) => (one.isTypeOnly ? [] : one.target));
  const paths = [...files.keys()];
  const neighbours = (folder: string): string[] =>
    paths
      .filter((path) => folderOf(path) === folder)
      .flatMap((path) => local(path).map(({ target }) => folderOf(target)))
      .filter((other) => other !== folder && rowOf(other) === rowOf(folder));
  return [
    ...paths.flatMap((path) => outOfOrder(path, local(path))),
    ...impurities(modules, loaded),
    ...cyclesIn(paths, loaded),
    ...cyclesIn(ROWS.flat(), neighbours),
  ];
}

function folderOf(path: string): string {
  return path.includes('/') ? path.split('/')[0]! : '.';
}

function rowOf(folder: string): number {
  return ROWS.findIndex((row) => row.includes(folder));
}

function outOfOrder(path: string, imports: readonly Import[]): string[] {
  const folder = folderOf(path);
  if (rowOf(folder) < 0) return [`${path} is in a folder that has no row`];
  return imports.flatMap(({ target }) => {
    const other = folderOf(target);
    if (other === folder || target === '../package.json') return [];
    if (other === '..') return `${path} imports ${target}, which is outside src/`;
    if (STAGES.includes(folder) && STAGES.includes(other)) return `${path} imports ${target}, of another stage`;
    return rowOf(other) > rowOf(folder) ? `${path} imports ${target}, of a later row` : [];
  });
}

function impurities(modules: ReadonlyMap<string, Module>, loaded: (path: string) => string[]): string[] {
  const stages = [...modules.keys()].filter((path) => STAGES.includes(folderOf(path)));
  // A map's iterator also visits what is added meanwhile.
  const chains = new Map(stages.map((path) => [path, path]));
  const found: string[] = [];
  for (const [path, chain] of chains) {
    const { imports = [], globals = [] } = modules.get(path) ?? {};
    const packages = imports.flatMap(({ target, isPackage, isTypeOnly }) => (isPackage && !isTypeOnly ? target : []));
    for (const name of [...packages.filter((one) => !PURE_PACKAGES.includes(one)), ...globals])
      found.push(`${chain} uses ${name}, and a stage may touch no file, socket or environment variable`);
    for (const target of loaded(path)) if (!chains.has(target)) chains.set(target, `${chain} → ${target}`);
  }
  return found;
}

function cyclesIn(nodes: readonly string[], next: (node: string) => string[]): string[] {
  const cycles: string[] = [];
  const cleared = new Set<string>();
  const visit = (node: string, trail: readonly string[]): void => {
    if (trail.includes(node)) cycles.push(`a cycle: ${[...trail.slice(trail.indexOf(node)), node].join(' → ')}`);
    else if (!cleared.has(node)) {
      for (const other of new Set(next(node))) visit(other, [...trail, node]);
      cleared.add(node);
    }
  };
  for (const node of nodes) visit(node, []);
  return cycles;
}

function readModule(path: string, text: string): Module {
  const imports: Import[] = [];
  const globals = new Set<string>();
  const add = (specifier: ts.Node, isTypeOnly: boolean): void => {
    const name = ts.isStringLiteralLike(specifier) ? specifier.text : 'a computed import';
    const isPackage = !name.startsWith('.');
    imports.push({ target: isPackage ? name : posix.join(posix.dirname(path), name), isPackage, isTypeOnly });
  };
  const visit = (node: ts.Node): void => {
    if (ts.isImportDeclaration(node))
      add(node.moduleSpecifier, node.importClause?.phaseModifier === ts.SyntaxKind.TypeKeyword);
    else if (ts.isExportDeclaration(node) && node.moduleSpecifier) add(node.moduleSpecifier, node.isTypeOnly);
    else if (ts.isImportTypeNode(node) && ts.isLiteralTypeNode(node.argument)) add(node.argument.literal, true);
    else if (ts.isCallExpression(node) && node.expression.kind === ts.SyntaxKind.ImportKeyword)
      add(node.arguments[0]!, false);
    else if (ts.isIdentifier(node) && IMPURE_GLOBALS.includes(node.text) && !isMemberName(node)) globals.add(node.text);
    ts.forEachChild(node, visit);
  };
  visit(ts.createSourceFile(path, text, ts.ScriptTarget.Latest, true));
  return { imports, globals: [...globals] };
}

/** `job.process` and `{ fetch: 1 }` are not the globals; `{ process }` is. */
function isMemberName(node: ts.Identifier): boolean {
  return (node.parent as ts.NamedDeclaration).name === node && !ts.isShorthandPropertyAssignment(node.parent);
}
