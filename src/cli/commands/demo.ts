import type { Command } from 'commander';
import type { Generator } from '../../core/models.ts';
import { runAnswerDemo, runGateDemo } from '../../evaluate/demo.ts';
import type { Strictness } from '../../gate/sigma.ts';
import { compareGuards } from '../../guard/compare-guards.ts';
import { makeGuardTrial } from '../../guard/synthetic.ts';
import type { AskResult } from '../../pipeline/ask.ts';
import { addModelFlags, addStrictnessFlags, indexOptionsOf, type SourceFlags } from '../flags.ts';
import { flagsOf, refuseFlags } from '../idle-flags.ts';
import { addLlmFlags, generatorOf, type LlmFlags } from '../llm-flags.ts';
import { indent, percent, table } from '../render/format.ts';
import { renderPiece } from '../render/search.ts';
import { addReportFlag, type ReportFlags, reportOf } from '../report.ts';
import { plantedLeverageOf } from '../report-contents.ts';
import { excerpt, onProgress, print, printJson, styled } from '../terminal.ts';

interface Flags extends Omit<SourceFlags, 'guard'>, Strictness, LlmFlags, ReportFlags {
  readonly guard?: boolean;
}

export function addDemoCommand(program: Command): void {
  const command = program
    .command('demo')
    .description('see the gate, or the guard, at work on a small corpus')
    .option('--guard', 'show the guard, on vectors with a planted artifact');
  addReportFlag(command).option('--json', 'print one JSON object a line');
  addLlmFlags(addModelFlags(addStrictnessFlags(command))).action(async ({ guard, ...flags }: Flags) => {
    const forGate = ['--embedder', ...[addModelFlags, addStrictnessFlags, addLlmFlags].flatMap(flagsOf)];
    if (guard) refuseFlags(flags, forGate, 'the demo of the gate, without --guard');
    if (!flags.llm) refuseFlags(flags, ['--on-ungrounded'], "an LLM's answers: give --llm too");
    const generator = generatorOf(flags);
    await (guard ? showGuard(flags) : showGate(flags));
    if (generator) await showAnswers(generator, flags);
  });
}

async function showAnswers(generator: Generator, flags: Omit<Flags, 'guard'>): Promise<void> {
  const { sigma, falseAlarmRate, onUngrounded } = flags;
  const options = { ...indexOptionsOf(flags), sigma, falseAlarmRate };
  const shown = (method: string, { status, answer, verification }: AskResult): string => {
    const text = renderPiece({ text: answer ?? '', start: 0, claims: verification?.claims ?? [] });
    return indent(`${styled('dim', `${method} (${status})`)}${text && `\n${indent(text)}`}`);
  };
  for await (const row of runAnswerDemo(options, { generator }, { onUngrounded, onProgress })) {
    const title = `${styled('bold', row.question)}${row.answerable ? '' : ' (unanswerable)'}`;
    if (flags.json) printJson(row);
    else print(['', title, shown('Plain top-k', row.topK), shown('Gated', row.gated)].join('\n'));
  }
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
