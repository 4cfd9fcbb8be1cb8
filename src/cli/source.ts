import type { Index } from '../collection/open-index.ts';
import { isIndex, openSource } from '../collection/open-source.ts';
import type { Problem } from '../documents/problems.ts';
import { indexOptionsOf, type SourceFlags } from './flags.ts';
import { refuseFlags } from './idle-flags.ts';
import { onProgress, warn } from './terminal.ts';

const PROBLEMS_SHOWN = 20;

/** Opens a command's SOURCE for as long as `use` takes. */
export async function withSource(
  source: string,
  flags: SourceFlags,
  use: (index: Index) => Promise<void>,
): Promise<void> {
  refusePatternsOnIndex(source, flags);
  const { index, problems } = await openSource(source, indexOptionsOf(flags), {
    include: flags.include,
    exclude: flags.exclude,
    onProgress,
  });
  try {
    warnOfProblems(problems.slice(0, PROBLEMS_SHOWN));
    if (problems.length > PROBLEMS_SHOWN)
      warn([`${problems.length - PROBLEMS_SHOWN} more were left out; \`groundwire index\` names them all.`]);
    await use(index);
  } finally {
    await index.close();
  }
}

export function refusePatternsOnIndex(source: string, flags: SourceFlags): void {
  const use = 'reading a folder, and this source is an index. Give it to `groundwire index`, or filter with --where';
  if (isIndex(source)) refuseFlags(flags, ['--include', '--exclude'], use);
}

export function warnOfProblems(problems: readonly Problem[]): void {
  const partOf = ({ line, pages }: Problem): string => (line ? 'a row of ' : pages ? 'part of ' : '');
  warn(
    problems.map(
      (problem) => `${problem.isGuess ? '' : `left out ${partOf(problem)}`}${problem.file}: ${problem.message}`,
    ),
  );
}
