import type { Command } from 'commander';
import { addCommonFlags, addSourceFlags, questionsIn, type SourceFlags } from '../flags.ts';
import { renderAudit } from '../render/audit.ts';
import { withSource } from '../source.ts';
import { onProgress, print, printJson } from '../terminal.ts';

export function addAuditCommand(program: Command): void {
  const command = program
    .command('audit')
    .description('report boilerplate, artifacts, duplicates and the noise floor')
    .argument('<source>', 'a folder, a file, an index file or a postgres:// URL')
    .option('--guard-sample <file>', 'real questions, which tell an artifact from a topic');
  addCommonFlags(addSourceFlags(command)).action(async (source: string, flags: SourceFlags) => {
    const guardSample = await questionsIn(flags.guardSample, flags);
    await withSource(source, flags, async (index) => {
      const audit = await index.audit({ guardSample, onProgress });
      if (flags.json) printJson(audit);
      else print(renderAudit(audit));
    });
  });
}
