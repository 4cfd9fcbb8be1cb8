import type { Stats } from 'node:fs';
import { open, readdir, readFile, realpath, stat } from 'node:fs/promises';
import { basename, join, sep } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { checkLimit, type Limits } from '../core/limits.ts';
import { decodeText, isBinary, SNIFFED_BYTES } from './encoding.ts';
import { kindOf } from './kinds.ts';
import { errorAtPath, type Problem, problemOf, unreadable } from './problems.ts';

export interface SourceFile {
  /** The path below the folder, with forward slashes; the base name for a single file. */
  readonly id: string;
  readonly path: string;
  readonly size: number;
  /** Also moves when a copy keeps the old time of modification. */
  readonly modifiedMs: number;
}

export interface ListOptions {
  /** Patterns as in .gitignore. When given, only files that match one are listed. */
  readonly include?: readonly string[];
  readonly exclude?: readonly string[];
  readonly limits?: Partial<Limits>;
  readonly signal?: AbortSignal;
}

export interface Listing {
  readonly files: SourceFile[];
  /**
   * What exists but could not be listed. An update should keep the documents of a file whose id is a problem's `file`,
   * or begins with it and a slash.
   */
  readonly problems: Problem[];
}

interface Entry {
  readonly id: string;
  readonly path: string;
  readonly realPath: string;
  /** The .gitignore files above the entry, nearest first, each with the id prefix of its folder. */
  readonly gitignores: readonly { readonly prefix: string; readonly rules: Ignore }[];
}

/** Hidden files, Office's lock files, editors' backups, and what package managers and archivers leave. */
const SKIPPED_NAME = /^\.|^~\$|~$|^(?:node_modules|__MACOSX|package-lock\.json|pnpm-lock\.yaml|desktop\.ini)$/;

/** Lists the readable files of a folder, or one file, sorted by id. */
export async function listFiles(path: string, options: ListOptions = {}): Promise<Listing> {
  try {
    const stats = await stat(path);
    if (stats.isDirectory()) return await walk(path, options);
    if (!stats.isFile()) throw unreadable('it is a pipe or a device; save its content to a file first');
    return { files: [sourceFileOf(basename(path), path, stats)], problems: [] };
  } catch (error) {
    options.signal?.throwIfAborted();
    throw errorAtPath(path, error);
  }
}

async function walk(root: string, { include = [], exclude = [], limits, signal }: ListOptions): Promise<Listing> {
  const realRoot = await realpath(root);
  const [included, excluded] = [compilePatterns(include), compilePatterns(exclude)];
  const files: SourceFile[] = [];
  const problems: Problem[] = [];
  const links: Entry[] = [];
  const visited = new Set<string>();

  const isLeftOut = (entry: Entry, isFolder: boolean): boolean => {
    const id = isFolder ? `${entry.id}/` : entry.id;
    if (excluded.ignores(id) || isGitIgnored(id, entry)) return true;
    return !isFolder && include.length > 0 && !included.ignores(id);
  };

  async function visitFolder(folder: Entry): Promise<void> {
    visited.add(folder.realPath);
    const prefix = folder.id && `${folder.id}/`;
    const children = (await readdir(folder.path, { withFileTypes: true })).sort((a, b) => compare(a.name, b.name));
    const gitignores = [...folder.gitignores];
    if (children.some((child) => child.name === '.gitignore' && child.isFile())) {
      const patterns = decodeText(await readFile(join(folder.path, '.gitignore')));
      gitignores.unshift({ prefix, rules: ignore({ ignorecase: false }).add(patterns) });
    }
    for (const child of children.filter(({ name }) => !SKIPPED_NAME.test(name))) {
      const { name } = child;
      const entry = {
        id: prefix + name,
        path: join(folder.path, name),
        realPath: join(folder.realPath, name),
        gitignores,
      };
      if (child.isSymbolicLink()) links.push(entry);
      else if (!isLeftOut(entry, child.isDirectory())) await visit(entry);
    }
  }

  async function visit(entry: Entry): Promise<void> {
    signal?.throwIfAborted();
    if (visited.has(entry.realPath)) return;
    try {
      const stats = await stat(entry.path);
      if (stats.isDirectory()) return await visitFolder(entry);
      if (!stats.isFile() || !(await isDocument(entry.path))) return;
      checkLimit('maxFileBytes', stats.size, 'the file', limits);
      visited.add(entry.realPath);
      files.push(sourceFileOf(entry.id, entry.path, stats));
    } catch (error) {
      signal?.throwIfAborted();
      problems.push(problemOf(entry.id, error));
    }
  }

  async function follow(link: Entry): Promise<void> {
    try {
      const [realPath, stats] = await Promise.all([realpath(link.path), stat(link.path)]);
      const leadsAboveRoot = realRoot.startsWith(join(realPath, sep));
      if (!leadsAboveRoot && !isLeftOut(link, stats.isDirectory())) await visit({ ...link, realPath });
    } catch (error) {
      signal?.throwIfAborted();
      // A dangling link may lead to a drive that isn't mounted, so it doesn't count as deleted.
      if (!isLeftOut(link, true)) problems.push(problemOf(link.id, error));
    }
  }

  await visitFolder({ id: '', path: root, realPath: realRoot, gitignores: [] });
  // Links come last, so that a file which can be reached in two ways is listed under its own name.
  for (const link of links) await follow(link);
  return {
    files: files.sort((a, b) => compare(a.id, b.id)),
    problems: problems.sort((a, b) => compare(a.file, b.file)),
  };
}

function compilePatterns(patterns: readonly string[]): Ignore {
  // People write ./drafts, which matches nothing in a .gitignore.
  return ignore().add(patterns.map((pattern) => pattern.replace(/^\.\//, '/')));
}

function isGitIgnored(id: string, { gitignores }: Entry): boolean {
  for (const { prefix, rules } of gitignores) {
    const { ignored, unignored } = rules.test(id.slice(prefix.length));
    if (ignored || unignored) return ignored;
  }
  return false;
}

async function isDocument(path: string): Promise<boolean> {
  const kind = kindOf(path);
  if (kind) return kind !== 'asset';
  const handle = await open(path);
  try {
    const { buffer, bytesRead } = await handle.read(Buffer.alloc(SNIFFED_BYTES));
    return !isBinary(buffer.subarray(0, bytesRead));
  } finally {
    await handle.close();
  }
}

function sourceFileOf(id: string, path: string, stats: Stats): SourceFile {
  return { id, path, size: stats.size, modifiedMs: Math.max(stats.mtimeMs, stats.ctimeMs) };
}

/** By code unit, so that the order is the same in every locale. */
function compare(a: string, b: string): number {
  return Number(a > b) - Number(a < b);
}
