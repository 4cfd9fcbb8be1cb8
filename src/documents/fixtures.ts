import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { type FileContents, listFiles, type ReadOptions, readDocuments } from './source.ts';

type Content = string | Uint8Array;

/** For tests: makes a folder that is removed when the test ends. */
export async function folderWith(files: Readonly<Record<string, Content>>): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), 'groundwire-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), content);
  }
  return folder;
}

export async function fileWith(name: string, content: Content): Promise<string> {
  return join(await folderWith({ [name]: content }), name);
}

export async function read(name: string, content: Content, options?: ReadOptions): Promise<FileContents> {
  const { files } = await listFiles(await fileWith(name, content));
  return readDocuments(files[0]!, options);
}
