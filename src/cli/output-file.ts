// A file that a flag names for writing. It is checked before the work starts, and appears whole or not at all.
import { randomUUID } from 'node:crypto';
import { open, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { GroundwireError, messageOf, systemCodeOf } from '../core/errors.ts';
import { demand } from '../core/validate.ts';

interface Output {
  readonly flag: string;
  /** What is written, as a noun: "report". */
  readonly kind: string;
  /** The other files that the command reads or writes. */
  readonly others: readonly (string | undefined)[];
  /** Whether a file that begins with this text is of the same kind. */
  isEarlier(head: string): boolean;
}

export interface OutputFile {
  /** With links followed. */
  readonly target: string;
  write(text: string): Promise<void>;
}

/** Enough for the whole of a config. */
const HEAD_BYTES = 2 ** 16;

export async function outputFile(path: string, { flag, kind, others, isEarlier }: Output): Promise<OutputFile> {
  const cannotWrite = (cause: unknown): never => {
    const reason = systemCodeOf(cause) === 'ENOENT' ? "its folder doesn't exist" : messageOf(cause);
    throw new GroundwireError('WRITE_FAILED', `Can't write the ${kind} ${path}: ${reason}.`, { cause });
  };
  const target = await locate(path).catch(cannotWrite);
  await demandUnused(flag, path, others);
  if (!(await isReplaceable(target, isEarlier).catch(cannotWrite)))
    cannotWrite(`something other than a ${kind} is there already. Choose another name, or remove it`);

  const temporary = join(dirname(target), `.groundwire-${randomUUID()}.tmp`);
  await writeFile(temporary, '', { flag: 'wx' }).catch(cannotWrite);
  await rm(temporary);
  return {
    target,
    write: (text) =>
      writeFile(temporary, text, { flag: 'wx' })
        .then(() => rename(temporary, target))
        .catch((error: unknown) => rm(temporary, { force: true }).then(() => cannotWrite(error))),
  };
}

export async function demandUnused(flag: string, path: string, others: Output['others']): Promise<void> {
  const [target, ...used] = await Promise.all([path, ...others].map((one) => one && locate(one).catch(() => one)));
  demand(!used.includes(target), flag, "a file that the command doesn't otherwise use", path);
}

/** Follows links, also for a file that isn't there yet. */
export function locate(path: string): Promise<string> {
  return realpath(path).catch(async () => join(await realpath(dirname(path)), basename(path)));
}

/** Only an empty file or an earlier output is replaced, so that no index, input or document can be lost. */
async function isReplaceable(path: string, isEarlier: Output['isEarlier']): Promise<boolean> {
  const found = await stat(path).catch((error: unknown) =>
    systemCodeOf(error) === 'ENOENT' ? undefined : Promise.reject(error),
  );
  if (!found?.isFile()) return found === undefined;
  const file = await open(path);
  const { buffer, bytesRead } = await file.read(Buffer.alloc(HEAD_BYTES)).finally(() => file.close());
  return found.size === 0 || isEarlier(buffer.toString('utf8', 0, bytesRead));
}
