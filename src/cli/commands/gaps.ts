import type { Command } from 'commander';
import { demandCount, demandShare } from '../../core/validate.ts';
import { findGaps, type Gap, SIMILARITY } from '../../evaluate/find-gaps.ts';
import { sum } from '../../math/statistics.ts';
import { embedderFrom } from '../../models/resolve.ts';
import { addCommonFlags, addEmbedderFlags, indexOptionsOf, number, type SourceFlags } from '../flags.ts';
import { logRowsIn } from '../log-rows.ts';
import { counted, indent } from '../render/format.ts';
import { excerpt, onProgress, print, printJson, styled } from '../terminal.ts';

interface Flags extends SourceFlags {
  readonly top?: number;
  readonly similarity: number;
}

const SHOWN = 20;

export function addGapsCommand(program: Command): void {
  const command = program
    .command('gaps')
    .description("group a log's refused and unbacked questions by meaning: what to write next")
    .argument('<log>', 'a file that --log or createLog wrote, or - for standard input')
    .optionsGroup('Gaps:')
    .option('--top <n>', `how many to show (default ${SHOWN}; with --json, all)`, number)
    .option('--similarity <cosine>', 'higher makes narrower gaps; set it for another embedder', number, SIMILARITY);
  addCommonFlags(addEmbedderFlags(command)).action(async (path: string, flags: Flags) => {
    const { top, similarity } = flags;
    demandCount('--top', top, 1);
    demandShare('--similarity', similarity);
    const embedder = embedderFrom(indexOptionsOf(flags).embedder);
    const log = await logRowsIn(path, flags);
    const gaps = await findGaps(log, embedder, { similarity, onProgress });
    if (flags.json) gaps.slice(0, top).forEach(printJson);
    else print(renderGaps(gaps, log.filter(({ question }) => question.trim()).length, top ?? SHOWN));
  });
}

function renderGaps(gaps: readonly Gap[], asked: number, shown: number): string {
  if (asked === 0) return 'The log has no questions, so it shows no gaps.';
  const failed = sum(gaps.map(({ count }) => count)).toLocaleString('en-US');
  return [
    `Refused or not backed: ${failed} of ${counted(asked, 'question')}, in ${counted(gaps.length, 'gap')}.`,
    ...gaps.slice(0, shown).map(renderGap),
    ...(gaps.length > shown ? [`And ${gaps.length - shown} more; --top shows them.`] : []),
  ].join('\n\n');
}

function renderGap({ question, count, refused, unbacked, examples, nearest }: Gap, place: number): string {
  const outcomes = [refused > 0 && `${refused} refused`, unbacked > 0 && `${unbacked} not backed`].filter(Boolean);
  const details = [
    `Asked ${counted(count, 'time')}: ${outcomes.join(', ')}`,
    ...examples.map((example) => `${styled('dim', 'Also:')} ${excerpt(example, 160)}`),
    ...(nearest === null ? [] : [`${styled('dim', 'Nearest page:')} ${excerpt(nearest, 200)}`]),
  ];
  return `${place + 1}. ${styled('bold', excerpt(question, 160))}\n${indent(details.join('\n'), 3)}`;
}
