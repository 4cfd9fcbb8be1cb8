import type { Command } from 'commander';
import { examineCollection } from '../../collection/audit.ts';
import { collectionOf } from '../../collection/open-index.ts';
import { leverageProfileOf } from '../../guard/leverage-profile.ts';
import { addCommonFlags, addSourceFlags, questionsIn, type SourceFlags } from '../flags.ts';
import { renderAudit } from '../render/audit.ts';
import { addReportFlag, type ReportFlags, reportOf } from '../report.ts';
import { withSource } from '../source.ts';
import { onProgress, print, printJson } from '../terminal.ts';

export function addAuditCommand(program: Command): void {
  const command = program
    .command('audit')
    .description('report boilerplate, artifacts, duplicates and the noise floor')
    .argument('<source>', 'a folder, a file, an index file or a postgres:// URL')
    .option('--guard-sample <file>', 'real questions, which tell an artifact from a topic');
  addCommonFlags(addReportFlag(addSourceFlags(command))).action(
    async (source: string, flags: SourceFlags & ReportFlags) => {
      const report = await reportOf(flags, 'audit', source);
      const guardSample = await questionsIn(flags.guardSample, flags);
      await withSource(source, flags, async (index) => {
        const { audit, vectors, members } = await examineCollection(collectionOf(index), { guardSample, onProgress });
        if (flags.json) printJson(audit);
        else print(renderAudit(audit));
        await report?.write('audit', { audit, leverage: leverageProfileOf(vectors, members) });
      });
    },
  );
}
