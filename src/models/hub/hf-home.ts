// What Hugging Face's own tools keep on this machine. It is only read.
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';

function inHome(name: string): string {
  const { HF_HOME, XDG_CACHE_HOME } = process.env;
  return join(HF_HOME || join(XDG_CACHE_HOME || join(homedir(), '.cache'), 'huggingface'), name);
}

/** That of `hf auth login`. */
export function savedToken(): Promise<string | undefined> {
  return lineIn(process.env.HF_TOKEN_PATH || inHome('token'));
}

/** The folder for a commit's files, of which it may hold any or none. */
export function snapshotOf(name: string, commit: string): string {
  return join(repositoryOf(name), 'snapshots', commit);
}

/** The folder of the commit last seen on the main branch, if it holds a model. */
export async function latestSnapshot(name: string): Promise<string | undefined> {
  const commit = await lineIn(join(repositoryOf(name), 'refs', 'main'));
  const folder = commit && snapshotOf(name, commit);
  return folder && existsSync(join(folder, 'model.safetensors')) ? folder : undefined;
}

function repositoryOf(name: string): string {
  return join(process.env.HF_HUB_CACHE || inHome('hub'), `models--${name.replace('/', '--')}`);
}

async function lineIn(path: string): Promise<string | undefined> {
  return (await readFile(path, 'utf8').catch(() => undefined))?.trim();
}
