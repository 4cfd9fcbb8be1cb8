import type { Command } from 'commander';
import type { Strictness } from '../../gate/sigma.ts';
import { compareGuards } from '../../guard/compare-guards.ts';
import { makeGuardTrial } from '../../guard/synthetic.ts';
import { runGateDemo } from '../../pipeline/demo.ts';
import { addModelFlags, addStrictnessFlags, indexOptionsOf, type SourceFlags } from '../flags.ts';
import { percent, table } from '../render/format.ts';
import { addReportFlag, type ReportFlags, reportOf } from '../report.ts';
import { plantedLeverageOf } from '../report-contents.ts';
import { excerpt, onProgress, print, printJson } from '../terminal.ts';

interface Flags extends Omit<SourceFlags, 'guard'>, Strictness, ReportFlags {
  readonly guard?: boolean;
}

export function addDemoCommand(program: Command): void {
  const command = program
    .command('demo')
    .description('see the gate, or the guard, at work on a small corpus')
    .option('--guard', 'show the guard, on vectors with a planted artifact');
  addReportFlag(command).option('--json', 'print one JSON object a line');
  addModelFlags(addStrictnessFlags(command)).action(({ guard, ...flags }: Flags) =>
    guard ? showGuard(flags) : showGate(flags),
  );
}

async function showGate(flags: Omit<Flags, 'guard'>): Promise<void> {
  const { sigma, falseAlarmRate } = flags;
  const report = await reportOf(flags, 'demo');
  const demo = await runGateDemo({ ...indexOptionsOf(flags), sigma, falseAlarmRate }, { onProgress });
  await report?.write('gateDemo', demo);
  const { documents, questions, scores } = demo;
  if (flags.json) return scores.forEach(printJson);
  const methods = scores.map(({ method }) => method);
  print(`${documents} documents on physics and cooking. Passages passed on for each question:\n`);
  print(
    table(
      ['Question', 'Answerable', ...methods],
      questions.map(({ text, answerable, passages }) => [
        excerpt(text, 60),
        answerable ? 'yes' : 'no',
        ...passages.map(String),
      ]),
    ),
  );
  print('');
  print(
    table(
      ['Method', 'Precision@3', 'Recall@3', 'Unanswerable given context', 'Passages passed on'],
      scores.map((row) => [
        row.method,
        row.precisionAt3.toFixed(2),
        row.recallAt3.toFixed(2),
        percent(row.unanswerableGivenContext),
        row.passagesPassedOn.toFixed(1),
      ]),
    ),
  );
}

async function showGuard({ json, ...flags }: Omit<Flags, 'guard'>): Promise<void> {
  const report = await reportOf(flags, 'demo --guard');
  const trial = makeGuardTrial();
  const scores = compareGuards(trial);
  await report?.write('guardDemo', { scores, leverage: plantedLeverageOf(trial) });
  if (json) {
    scores.forEach(printJson);
    return;
  }
  const marked = trial.passages.filter(({ hasArtifact }) => hasArtifact).length;
  print(
    `${trial.passages.length} made-up passages. ${marked} of them, and all ${trial.questions.length} questions, are shifted along one meaningless direction.\n`,
  );
  print(
    table(
      ['Corpus', 'Top-1', 'Precision@5', 'Shifted passages in the top 10', 'Corpus out of reach'],
      scores.map((row) => [
        row.method,
        row.top1.toFixed(3),
        row.precisionAt5.toFixed(3),
        percent(row.artifactsInTop10),
        percent(row.shareFiltered ?? 0),
      ]),
    ),
  );
}
