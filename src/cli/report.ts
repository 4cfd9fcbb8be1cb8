// --report: one HTML file.

import { sep } from 'node:path';
import type { Command } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { demand } from '../core/validate.ts';
import type { Contents, RenderReport } from '../report/contents.ts';
import { isPostgresUrl } from '../store/open-store.ts';
import { publicUrlOf } from '../store/postgres/url.ts';
import { locate, outputFile } from './output-file.ts';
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
  const isEarlier = (head: string): boolean => head.slice(0, 200).includes(SIGNATURE);
  const { target, write } = await outputFile(path, {
    flag: '--report',
    kind: 'report',
    others: [subject, out],
    isEarlier,
  });
  const input = subject && (await locate(subject).catch(() => subject));
  if (input && target.startsWith(input + sep))
    warn([`${path} lies inside the source, whose next run will read it as a document unless it is excluded.`]);

  const shown = subject && isPostgresUrl(subject) ? publicUrlOf(subject) : subject;
  return {
    async write(kind, contents) {
      // Built apart from the rest, so that its libraries and the DOM's types stay out of the Node code.
      const { renderReport }: { renderReport: RenderReport } = await import(import.meta.resolve('#pages/report.js'));
      const html = renderReport(kind, contents, { command, subject: shown, version: manifest.version });
      await write(html);
      printError(`wrote ${path}`);
    },
  };
}
