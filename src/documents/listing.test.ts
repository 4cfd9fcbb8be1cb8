import { execFileSync } from 'node:child_process';
import { readdir, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { fileWith, folderWith } from './fixtures.ts';
import { type ListOptions, listFiles } from './listing.ts';

// Permissions don't stop root, so the test of an unreadable folder has the refusal injected.
vi.mock('node:fs/promises', { spy: true });

async function idsIn(folder: string, options?: ListOptions): Promise<string[]> {
  return (await listFiles(folder, options)).files.map(({ id }) => id);
}

const named = (...names: string[]): Record<string, string> => Object.fromEntries(names.map((name) => [name, 'text']));

test('lists by path, without hidden, binary and installed files', async () => {
  const folder = await folderWith({
    ...named('b.md', 'a/z.txt', 'a.md', 'LICENSE', '.env', '.git/x.md', 'node_modules/p/x.md', '~$b.docx', 'logo.svg'),
    'index.db': Buffer.from('SQLite format 3\0'),
    NOTES: Buffer.from('\uFEFFsaved by Notepad', 'utf16le'),
  });
  expect(await idsIn(folder)).toEqual(['LICENSE', 'NOTES', 'a.md', 'a/z.txt', 'b.md']);
});

test('a single file has its base name as id', async () => {
  const path = await fileWith('deep/café.md', 'four');
  expect((await listFiles(path)).files).toEqual([{ id: 'café.md', path, size: 4, modifiedMs: expect.any(Number) }]);
});

test('the nearest .gitignore decides, relative to its own folder', async () => {
  const folder = await folderWith({
    '.gitignore': '*.log\r\nbuild/\r\n',
    'a/.gitignore': '!keep.log\n/draft.md\n',
    ...named('x.log', 'build/x.md', 'draft.md', 'a/keep.log', 'a/x.log', 'a/draft.md', 'a/b/draft.md'),
  });
  expect(await idsIn(folder)).toEqual(['a/b/draft.md', 'a/keep.log', 'draft.md']);
});

test('include narrows the list and exclude wins over it', async () => {
  const folder = await folderWith(named('a.md', 'a.txt', 'docs/b.txt', 'old/c.md', 'x/old/d.md'));
  expect(await idsIn(folder, { include: ['*.md', 'docs'], exclude: ['./old'] })).toEqual([
    'a.md',
    'docs/b.txt',
    'x/old/d.md',
  ]);
});

test('follows links once, skips pipes, and reports links that lead nowhere', async () => {
  const parent = await folderWith(named('root/z/a.md', 'shared/b.md', 'private.md'));
  const folder = join(parent, 'root');
  const links = { alias: 'z', 'z/loop': '..', up: '..', more: '../shared', drive: '../unmounted', self: 'self' };
  for (const [name, target] of Object.entries(links)) await symlink(target, join(folder, name));
  execFileSync('mkfifo', [join(folder, 'pipe.md')]);

  const { files, problems } = await listFiles(folder);
  expect(files.map(({ id }) => id)).toEqual(['more/b.md', 'z/a.md']);
  expect(problems.map(({ file }) => file)).toEqual(['drive', 'self']);
  await expect(listFiles(join(folder, 'pipe.md'))).rejects.toThrow('is a pipe');
});

test('an unreadable subfolder is a problem, and the rest is listed', async () => {
  const folder = await folderWith(named('locked/a.md', 'open/b.md'));
  vi.mocked(readdir)
    .mockResolvedValueOnce((await readdir(folder, { withFileTypes: true })) as never)
    .mockRejectedValueOnce(Object.assign(new Error('scandir'), { code: 'EACCES' }));
  expect(await listFiles(folder)).toMatchObject({
    files: [{ id: 'open/b.md' }],
    problems: [{ file: 'locked', code: 'UNREADABLE_FILE', message: 'permission denied' }],
  });
});

test('an oversized file is a problem that names the option and the flag', async () => {
  const folder = await folderWith({ 'big.md': '12345', 'small.md': '1234' });
  const message = expect.stringMatching(/limits\.maxFileBytes.*--max-file-bytes/);
  expect(await listFiles(folder, { limits: { maxFileBytes: 4 } })).toMatchObject({
    files: [{ id: 'small.md' }],
    problems: [{ file: 'big.md', code: 'LIMIT_EXCEEDED', message }],
  });
});

test('a missing path throws', async () => {
  const path = join(await folderWith({}), 'typo');
  await expect(listFiles(path)).rejects.toMatchObject({
    code: 'SOURCE_NOT_FOUND',
    message: `${path}: no such file or folder`,
  });
});
