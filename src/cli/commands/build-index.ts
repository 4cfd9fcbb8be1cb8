import { type Command, Option } from 'commander';
import { collectionOf, openIndex } from '../../collection/open-index.ts';
import { isIndex, locateSource } from '../../collection/open-source.ts';
import { prepareGate } from '../../collection/search/calibrate-index.ts';
import { demand } from '../../core/validate.ts';
import type { Strictness } from '../../gate/sigma.ts';
import type { VetoSettings } from '../../gate/veto.ts';
import {
  addCommonFlags,
  addSourceFlags,
  addStrictnessFlags,
  indexOptionsOf,
  questionsIn,
  type SourceFlags,
} from '../flags.ts';
import { demandUnused } from '../output-file.ts';
import { counted } from '../render/format.ts';
import { warnOfProblems } from '../source.ts';
import { EXIT, onProgress, print, printJson } from '../terminal.ts';

interface Flags extends SourceFlags, Strictness, VetoSettings {
  readonly out: string;
  readonly replace?: boolean;
  readonly undoRepair?: boolean;
}

export function addIndexCommand(program: Command): void {
  const command = program
    .command('index')
    .description('build or update a lasting index')
    .argument('<source>', 'a folder or a file')
    .requiredOption('--out <target>', 'an index file or a postgres:// URL')
    .option('--replace', 'let this source take the place of the one that the index was built from')
    .optionsGroup('Guard:')
    .addOption(new Option('--guard <guard>', 'off keeps boilerplate in what is searched').choices(['repair', 'off']))
    .option('--guard-sample <file>', 'real questions; the repair that they call for is stored')
    .addOption(new Option('--undo-repair', 'forget the stored repair').conflicts('guardSample'));
  addCommonFlags(addSourceFlags(addStrictnessFlags(command))).action(build);
}

async function build(source: string, flags: Flags): Promise<void> {
  const { include, exclude, replace, sigma, falseAlarmRate, answerability } = flags;
  demand(!isIndex(source), 'The source', 'a folder or a file of documents', 'an index');
  await locateSource(source);
  // The store refuses any other file that isn't an index, unless it is empty.
  await demandUnused('--out', flags.out, [source, flags.guardSample]);
  const sample = flags.undoRepair ? null : await questionsIn(flags.guardSample, flags);
  const removeBoilerplate = flags.guard && flags.guard === 'repair';
  const options = { ...indexOptionsOf(flags), path: flags.out, removeBoilerplate, sigma, falseAlarmRate };
  const index = await openIndex(options);
  try {
    const { problems, ...changes } = await index.sync(source, { include, exclude, replace, onProgress });
    warnOfProblems(problems);
    const repair = sample === undefined ? null : await index.repair(sample, { onProgress });
    await prepareGate(collectionOf(index), { sigma, falseAlarmRate, answerability, onProgress });

    const { documents, passages } = await index.count();
    if (problems.some(({ line }) => line)) process.exitCode = EXIT.error;
    if (flags.json) return printJson({ documents, passages, ...changes, problems, repair });
    const lost = problems.filter(({ isGuess }) => !isGuess).length;
    const leftOut = lost > 0 ? `, ${lost} left out` : '';
    print(`The index holds ${counted(documents, 'document')} in ${counted(passages, 'passage')}.`);
    print(
      `${changes.added} added, ${changes.updated} updated, ${changes.removed} removed${leftOut}; ${counted(changes.embedded, 'passage')} embedded.`,
    );
    if (changes.upgraded)
      print(`Upgraded the passages of ${counted(changes.upgraded, 'document')} from an earlier version.`);
    if (flags.undoRepair) print('No repair is stored now.');
    else if (repair?.directions)
      print(`Stored a repair that removes ${counted(repair.directions, 'direction')}. --undo-repair forgets it.`);
    else if (repair) print('The sample shows no artifact, so nothing was repaired.');
  } finally {
    await index.close();
  }
}
