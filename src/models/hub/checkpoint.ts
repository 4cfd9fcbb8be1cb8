import { existsSync } from 'node:fs';
import { readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import type { CallOptions } from '../../core/call.ts';
import { GroundwireError, messageOf, systemCodeOf } from '../../core/errors.ts';
import { fingerprint } from '../../core/hash.ts';
import { cachePath, withLock } from '../cache.ts';
import { readArchitecture } from '../graph/architecture.ts';
import { commitOf, copyLocal, download, HttpError } from './download.ts';
import { latestSnapshot, snapshotOf } from './hf-home.ts';
import { PINS } from './pins.ts';

export interface Checkpoint {
  readonly name: string;
  /** Holds config.json, the tokenizer and the weights. */
  readonly folder: string;
  /** The model's own folder in the cache, for what is built from it. */
  readonly cache: string;
}

const HUB_NAME = /^\w[\w.-]*(\/\w[\w.-]*)?$/;
const OPTIONAL_FILES = [
  'tokenizer_config.json',
  'modules.json',
  'sentence_bert_config.json',
  'config_sentence_transformers.json',
  '1_Pooling/config.json',
];
const HINTS: Readonly<Record<number, string>> = {
  401: 'check the name; a private or gated model needs HF_TOKEN, or `hf auth login`',
  403: "if the model is gated, accept its terms on its page with the token's account",
  404: 'check the name, and HF_TOKEN if it is private',
  429: "the hub's rate limit was reached: try again in five minutes, or set HF_TOKEN for a higher one",
};

interface FindOptions extends CallOptions {
  /** Sees a download's small files, and may refuse the model before its weights are fetched. */
  readonly vet?: (staged: Checkpoint) => Promise<unknown>;
}

/** A folder wins over a hub name only when it holds a checkpoint. */
export function isFolder(name: string): boolean {
  return !HUB_NAME.test(name) || existsSync(join(name, 'config.json'));
}

export function cacheFolderOf(name: string): string {
  return cachePath('models', isFolder(name) ? `.folder-${fingerprint(resolve(name))}` : name.replace('/', '--'));
}

/** Finds a model by folder or Hugging Face name. Uses the network only when the cache lacks it. */
export async function findCheckpoint(name: string, options: FindOptions = {}): Promise<Checkpoint> {
  const cache = cacheFolderOf(name);
  if (isFolder(name)) {
    if (existsSync(join(name, 'config.json'))) return { name, folder: resolve(name), cache };
    throw new GroundwireError(
      'MODEL_UNAVAILABLE',
      `"${name}" is neither a model name nor a folder with a config.json.`,
    );
  }
  const folder = join(cache, PINS[name]?.revision ?? 'main');
  if (!existsSync(folder)) {
    // Read where it lies, since it may lack files that a later download would bring.
    const snapshot = isOffline() && !PINS[name] ? await latestSnapshot(name) : undefined;
    if (snapshot) return { name, folder: snapshot, cache };
    await withLock(cache, options.signal, async () => {
      if (!existsSync(folder)) await fetchCheckpoint(name, cache, folder, options);
    });
  }
  return { name, folder, cache };
}

async function fetchCheckpoint(name: string, cache: string, folder: string, options: FindOptions): Promise<void> {
  const base = `${(process.env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '')}/${name}/resolve`;
  const pin = PINS[name];
  try {
    if (!pin) demandNetwork();
    const revision = pin?.revision ?? (await commitOf(`${base}/main/config.json`, options)) ?? 'main';
    // Named by revision, so that a resumed download never mixes two.
    const staging = join(cache, `incomplete-${revision}`);
    const get = async (file: string): Promise<void> => {
      if (existsSync(join(staging, file))) return;
      const settings = { ...options, task: `Downloading ${name}`, sha256: pin?.files[file] };
      if (await copyLocal(join(snapshotOf(name, revision), file), join(staging, file), settings.sha256)) return;
      demandNetwork();
      await download(`${base}/${revision}/${file}`, join(staging, file), settings);
    };
    if (pin) for (const file of Object.keys(pin.files)) await get(file);
    else await fetchUnpinned({ name, folder: staging, cache }, get, options);
    await writeFile(join(staging, 'revision'), revision);
    await rename(staging, folder);
  } catch (error) {
    options.signal?.throwIfAborted();
    if (!(error instanceof GroundwireError)) throw unavailable(name, error);
    if (error.code === 'MODEL_UNSUPPORTED') await rm(cache, { recursive: true, force: true });
    throw error;
  }
}

async function fetchUnpinned(
  staged: Checkpoint,
  get: (file: string) => Promise<void>,
  { vet }: FindOptions,
): Promise<void> {
  const found = (file: string): Promise<boolean> =>
    get(file).then(
      () => true,
      (error: unknown) => (error instanceof HttpError && error.status === 404 ? false : Promise.reject(error)),
    );
  await get('config.json');
  // Refuse another architecture before its weights are downloaded.
  readArchitecture(staged.name, await readCheckpointJson(staged, 'config.json'));
  for (const file of OPTIONAL_FILES) await found(file);
  await vet?.(staged);
  if (!(await found('tokenizer.json'))) for (const file of ['vocab.txt', 'vocab.json', 'merges.txt']) await found(file);
  if (!(await found('model.safetensors'))) {
    throw new GroundwireError('MODEL_UNSUPPORTED', `${staged.name} has no model.safetensors, the only format read.`);
  }
}

function isOffline(): boolean {
  return /^(1|true|yes|on)$/i.test(process.env.HF_HUB_OFFLINE ?? '');
}

function demandNetwork(): void {
  if (isOffline()) throw new Error('HF_HUB_OFFLINE is set');
}

function unavailable(name: string, cause: unknown): GroundwireError {
  const detail = systemCodeOf(cause instanceof Error ? cause.cause : undefined) ?? messageOf(cause);
  const hint = cause instanceof HttpError ? HINTS[cause.status] : undefined;
  const message =
    `The model ${name} is needed, isn't cached, and can't be downloaded (${detail}${hint ? `; ${hint}` : ''}). ` +
    `Copy the files of https://huggingface.co/${name} into a folder and give that folder in place of the name ` +
    '(--embedder, --reranker, --entailer or --reader), or point GROUNDWIRE_CACHE at a cache filled by ' +
    '`groundwire models fetch`.';
  return new GroundwireError('MODEL_UNAVAILABLE', message, { cause });
}

/** One of a checkpoint's JSON files, or undefined when it has none of that name. */
export async function readCheckpointJson<T>(checkpoint: Checkpoint, file: string): Promise<T | undefined> {
  try {
    return JSON.parse((await readFile(join(checkpoint.folder, file), 'utf8')).replace(/^\uFEFF/, '')) as T;
  } catch (cause) {
    if (systemCodeOf(cause) === 'ENOENT') return undefined;
    const message = `Can't read ${file} of ${checkpoint.name}: ${messageOf(cause)}`;
    throw new GroundwireError('MODEL_UNSUPPORTED', message, { cause });
  }
}
