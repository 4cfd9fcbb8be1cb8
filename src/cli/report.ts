// --report: one HTML file, whose path is checked before the work starts.
import { randomUUID } from 'node:crypto';
import { open, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { basename, dirname, join, sep } from 'node:path';
import type { Command } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { GroundwireError, messageOf, systemCodeOf } from '../core/errors.ts';
import { demand } from '../core/validate.ts';
import type { Contents, RenderReport } from '../report/contents.ts';
import { isPostgresUrl } from '../store/open-store.ts';
import { publicUrlOf } from '../store/postgres/url.ts';
import { printError, warn } from './terminal.ts';

export interface ReportFlags {
  readonly report?: string;
  /** Another file that the command writes. */
  readonly out?: string;
}

export interface Report {
  write<Kind extends keyof Contents>(kind: Kind, contents: Contents[Kind]): Promise<void>;
}

const SIGNATURE = '<meta name="generator" content="groundwire ';

export function addReportFlag(command: Command): Command {
  return command.optionsGroup('Output:').option('--report <file.html>', 'also write a page with plots, for a browser');
}

/** The report that the flags ask for, if any. `subject` is the file or source that the command runs on. */
export async function reportOf(flags: ReportFlags, command: string, subject?: string): Promise<Report | undefined> {
  const { report: path, out } = flags;
  if (path === undefined) return undefined;
  demand(/\.html?$/i.test(path), '--report', 'a file name that ends in .html', path);
  const cannotWrite = (cause: unknown): never => {
    const reason = systemCodeOf(cause) === 'ENOENT' ? "its folder doesn't exist" : messageOf(cause);
    throw new GroundwireError('WRITE_FAILED', `Can't write the report ${path}: ${reason}.`, { cause });
  };
  const target = await locate(path).catch(cannotWrite);
  const [input, output] = await Promise.all([subject, out].map((other) => other && locate(other).catch(() => other)));
  demand(target !== input && target !== output, '--report', "a file that the command doesn't otherwise use", path);
  if (!(await isReplaceable(target).catch(cannotWrite)))
    cannotWrite('something other than a report is there already. Choose another name, or remove it');
  if (input && target.startsWith(input + sep))
    warn([`${path} lies inside the source, whose next run will read it as a document unless it is excluded.`]);

  const temporary = join(dirname(target), `.groundwire-${randomUUID()}.tmp`);
  await writeFile(temporary, '', { flag: 'wx' }).catch(cannotWrite);
  await rm(temporary);

  const shown = subject && isPostgresUrl(subject) ? publicUrlOf(subject) : subject;
  return {
    async write(kind, contents) {
      // Built apart from the rest, so that its libraries and the DOM's types stay out of the Node code.
      const { renderReport }: { renderReport: RenderReport } = await import(import.meta.resolve('#pages/report.js'));
      const html = renderReport(kind, contents, { command, subject: shown, version: manifest.version });
      await writeFile(temporary, html, { flag: 'wx' })
        .then(() => rename(temporary, target))
        .catch((error: unknown) => rm(temporary, { force: true }).then(() => cannotWrite(error)));
      printError(`wrote ${path}`);
    },
  };
}

/** Follows links, also for a file that isn't there yet. */
function locate(path: string): Promise<string> {
  return realpath(path).catch(async () => join(await realpath(dirname(path)), basename(path)));
}

/** Only an empty file or an earlier report is replaced, so that no input, nor any document of a source, can be lost. */
async function isReplaceable(path: string): Promise<boolean> {
  const found = await stat(path).catch((error: unknown) =>
    systemCodeOf(error) === 'ENOENT' ? undefined : Promise.reject(error),
  );
  if (!found?.isFile()) return found === undefined;
  const file = await open(path);
  const { buffer } = await file.read(Buffer.alloc(200)).finally(() => file.close());
  return found.size === 0 || buffer.includes(SIGNATURE);
}
